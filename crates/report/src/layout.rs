//! Two coordinates for each vector, by Barnes-Hut t-SNE.

use bhtsne::{Neighbor, tSNE};
use ndarray::{Array2, ArrayView2, Axis};
use nettention_nearest::Near;
use nettention_random::stream;
use nettention_tensor::kernel::{normalise_rows, product};
use nettention_tensor::linalg::leading_eigen;
use rand::Rng;

use crate::Error;

/// The neighbours that t-SNE keeps close: three times its perplexity.
pub const NEIGHBOURS: usize = 60;
pub const EPOCHS: usize = 400;
const EXAGGERATED_EPOCHS: usize = 100;
const THETA: f32 = 0.7;
/// Fewer points stay at their principal components.
const FEWEST: usize = 10;
/// Up to this many points are moved apart until each can be seen and named.
const MOST_PARTED: usize = 300;
const PARTING_ROUNDS: usize = 60;

/// `[rows, 2]`, at any scale. `near` holds each row's nearest rows.
pub fn lay_out(
    vectors: Array2<f32>,
    near: ArrayView2<Near>,
    seed: u64,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<Array2<f32>, Error> {
    let start = principal_components(vectors, seed)?;
    let rows = start.nrows();
    if rows < FEWEST {
        return Ok(parted(start));
    }
    let neighbour = |near: &Near| Neighbor {
        index: near.node as usize,
        distance: (2.0 - 2.0 * near.similarity).max(0.0).sqrt(),
    };
    let neighbours: Vec<Vec<_>> =
        near.rows().into_iter().map(|row| row.iter().map(neighbour).collect()).collect();
    let points = vec![(); rows];
    let fit = || {
        let mut tsne: tSNE<f32, ()> = tSNE::new(&points);
        tsne.perplexity((near.ncols() / 3) as f32)
            .epochs(EPOCHS)
            .stop_lying_epoch(EXAGGERATED_EPOCHS)
            .momentum_switch_epoch(EXAGGERATED_EPOCHS)
            .learning_rate((rows as f32 / 12.0).max(10.0))
            .initial_embedding(start.iter().map(|value| 1e-4 * value).collect::<Vec<f32>>())
            .epoch_callback(|epoch, _| progress(epoch + 1, EPOCHS))
            .barnes_hut_with_neighbors(THETA, &neighbours);
        tsne.embedding()
    };
    // bhtsne's sums depend on how its threads share the work, and t-SNE magnifies the last bit.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().map_err(failure)?;
    Array2::from_shape_vec((rows, 2), pool.install(fit)).map(parted).map_err(failure)
}

/// Pushes apart the points of a small map that are nearer than a third of their spacing on a square grid.
fn parted(mut points: Array2<f32>) -> Array2<f32> {
    let rows = points.nrows();
    if rows > MOST_PARTED {
        return points;
    }
    let pairs = || (0..rows).flat_map(|a| (0..a).map(move |b| (a, b)));
    let offset = |points: &Array2<f32>, a, b| [0, 1].map(|axis| points[[a, axis]] - points[[b, axis]]);
    let width = pairs().map(|(a, b)| offset(&points, a, b)).fold(0.0, |most, [x, y]| x.hypot(y).max(most));
    let least = width / ((rows as f32).sqrt() - 1.0).max(1.0) / 3.0;
    for (a, b) in (0..PARTING_ROUNDS).flat_map(|_| pairs()) {
        let [x, y] = offset(&points, a, b);
        if x * x + y * y < least * least {
            let (lack, angle) = (least - x.hypot(y), y.atan2(x));
            for (axis, share) in [angle.cos(), angle.sin()].into_iter().enumerate() {
                points[[a, axis]] += share * lack / 2.0;
                points[[b, axis]] -= share * lack / 2.0;
            }
        }
    }
    points
}

/// The two leading components of the unit rows at unit spread, with a little noise to part equal rows.
fn principal_components(mut vectors: Array2<f32>, seed: u64) -> Result<Array2<f32>, Error> {
    let mut rng = stream(seed, "map start", 0);
    let mut points = Array2::from_shape_simple_fn((vectors.nrows(), 2), || rng.gen_range(-0.02..0.02));
    normalise_rows(&mut vectors);
    let Some(mean) = vectors.mean_axis(Axis(0)).filter(|mean| !mean.is_empty()) else { return Ok(points) };
    vectors -= &mean;
    let covariance = |block: ArrayView2<f32>| product(vectors.t(), product(vectors.view(), block).view());
    let axes = leading_eigen(vectors.ncols(), 2, 4, seed, covariance).map_err(failure)?;
    for (mut coordinate, axis) in points.columns_mut().into_iter().zip(axes.vectors.columns()) {
        let spread = (axes.values[0] / vectors.nrows() as f32).max(1e-12).sqrt();
        coordinate.scaled_add(spread.recip(), &vectors.dot(&axis));
    }
    Ok(points)
}

fn failure(reason: impl ToString) -> Error {
    Error::Layout(reason.to_string())
}
