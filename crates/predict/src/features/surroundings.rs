//! All that a node's features and guesses need from other nodes.

use ndarray::{Array2, ArrayView2};

use crate::Error;

/// One process reads these off its graph. A shard gets them from the other shards, so each call must be made by all
/// shards alike, in the same order, and within [`Self::kept`].
pub(crate) trait Surroundings: Sync {
    /// For each relation and matrix, every node's mean of its neighbours' rows.
    fn means(&self, asks: &[(usize, ArrayView2<f32>)]) -> Result<Vec<Array2<f32>>, Error>;

    /// For each column its largest value among a node's neighbours, then its smallest; zeros for a node without any.
    fn extremes(&self, values: ArrayView2<f32>) -> Result<Array2<f32>, Error>;

    /// Sums over these nodes, as sums over all.
    fn total(&self, sums: Array2<f32>) -> Result<Array2<f32>, Error>;

    /// The result of `make`, which a shard keeps so that it need not ask again.
    fn kept(&self, make: &dyn Fn() -> Result<Array2<f32>, Error>) -> Result<Array2<f32>, Error>;

    fn mean(&self, relation: usize, values: ArrayView2<f32>) -> Result<Array2<f32>, Error> {
        Ok(self.means(&[(relation, values)])?.remove(0))
    }
}
