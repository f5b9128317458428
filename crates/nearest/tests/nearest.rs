//! The crate as its users call it.

use ndarray::{Array2, array};
use nettention_nearest::{Error, Pool, approximate_nearest, nearest};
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

#[test]
fn a_pool_gives_the_allowed_members_of_highest_product() {
    let mut rows = Array2::from_elem((50, 1), -1.0);
    [(3, 0.2), (17, 0.9), (18, 0.5), (40, 0.5), (49, 0.7)]
        .iter()
        .for_each(|&(at, value)| rows[[at, 0]] = value);
    let pool = Pool::whole(rows.view());
    let products = pool.products(array![[1.0]].view());
    let best = |count| pool.best(products.as_slice().unwrap(), count, |node| node != 49);
    assert!(best(3).iter().map(|near| near.node).eq([17, 18, 40]));
    assert_eq!((best(0).len(), best(99).len()), (0, 49));
}

#[test]
fn nearest_goes_by_direction_at_any_scale() {
    let vectors = array![[3.0, 0.0], [-1.0, 0.0], [3e30, 4e30], [0.0, 0.0], [4e-30, 3e-30]];
    let found = nearest(vectors.view(), 0, 9).unwrap();
    let found: Vec<_> = found.iter().map(|near| (near.node, (near.similarity * 100.0).round())).collect();
    assert_eq!(found, [(4, 80.0), (2, 60.0), (3, 0.0), (1, -100.0)]);
    assert_eq!(nearest(vectors.view(), 0, 1).unwrap().len(), 1);
    assert!(matches!(nearest(vectors.view(), 3, 1), Err(Error::ZeroVector)));
    assert!(matches!(nearest(vectors.view(), 5, 1), Err(Error::Node { .. })));
    assert!(matches!(nearest(array![[1.0], [f32::NAN]].view(), 0, 1), Err(Error::NotFinite { row: 1 })));
}

#[test]
fn approximate_search_finds_nearly_all_true_neighbours_at_any_thread_count() {
    let vectors = clustered(12_000, 40, 0.6);
    let lists = on_threads(1, || approximate_nearest(vectors.view(), 10, 100).unwrap());
    assert_eq!(lists, on_threads(3, || approximate_nearest(vectors.view(), 10, 100).unwrap()));
    let hits = |row: u32| {
        let exact = nearest(vectors.view(), row, 10).unwrap();
        lists
            .row(row as usize)
            .iter()
            .filter(|near| exact.iter().any(|other| other.node == near.node))
            .count()
    };
    assert!((0..100).map(hits).sum::<usize>() >= 970);
}

#[test]
fn every_list_is_full_whatever_the_rows() {
    for (rows, value) in [(0, 1.0), (1, 1.0), (3, 0.0), (7000, 1.0)] {
        let lists = approximate_nearest(Array2::from_elem((rows, 2), value).view(), 5, 100).unwrap();
        assert_eq!(lists.dim(), (rows, rows.saturating_sub(1).min(5)));
        assert!(
            lists
                .indexed_iter()
                .all(|((row, _), near)| near.node as usize != row && (near.node as usize) < rows)
        );
    }
}
