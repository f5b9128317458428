//! The crate as its users call it.

mod labels;
mod links;
mod nearest;
mod targets;

use ndarray::Array2;
use nettention_random::stream;
use rand::Rng;

/// Row `i` lies around the `i % clusters`-th of some random points.
fn clustered(rows: usize, clusters: usize, noise: f32) -> Array2<f32> {
    let mut rng = stream(100, "clusters", 0);
    let centres = Array2::from_shape_simple_fn((clusters, 16), || rng.gen_range(-1.0..1.0));
    Array2::from_shape_fn((rows, 16), |(row, at)| {
        centres[[row % clusters, at]] + rng.gen_range(-noise..noise)
    })
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
