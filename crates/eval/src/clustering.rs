use std::ops::ControlFlow;

use ndarray::ArrayView2;

use crate::classifier::checked_classes;
use crate::k_means::KMeans;
use crate::protocol::scored_nodes;
use crate::{Error, metrics};

/// The [NMI](metrics::nmi) between the labels and k-means clusters of the labelled nodes' unit rows, with k the
/// number of classes. It keeps the tightest of five k-means++ starts.
///
/// ```
/// let vectors = nettention_eval::ndarray::array![[1.0, 0.0], [0.9, 0.1], [0.0, 1.0], [0.1, 0.9]];
/// assert_eq!(nettention_eval::clustering(vectors.view(), &[0, 0, 1, 1].map(Some), 0)?, 1.0);
/// # Ok::<(), nettention_eval::Error>(())
/// ```
///
/// # Errors
/// As for [`classification`](crate::classification).
pub fn clustering(vectors: ArrayView2<f32>, labels: &[Option<usize>], seed: u64) -> Result<f64, Error> {
    let nmi = clustering_while(vectors, labels, seed, &|| ControlFlow::Continue(()))?;
    Ok(nmi.expect("nothing stops it"))
}

/// [`clustering`] that asks `go_on` after each step of k-means, and gives `None` if that breaks.
pub(crate) fn clustering_while(
    vectors: ArrayView2<f32>,
    labels: &[Option<usize>],
    seed: u64,
    go_on: &(dyn Fn() -> ControlFlow<()> + Sync),
) -> Result<Option<f64>, Error> {
    let (unit, labels) = scored_nodes(vectors, labels, seed)?;
    let centres = KMeans::new(checked_classes(&labels)?.len()).fit(unit.view(), seed, go_on);
    centres.map(|centres| metrics::nmi(&labels, &centres.owners(unit.view()))).transpose()
}
