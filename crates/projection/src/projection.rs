//! Attribute rows projected onto their leading singular vectors.

use ndarray::{Array2, ArrayView2};
use nettention_graph::{Attributes, Sparse};
use nettention_store::{Damaged, Stored};
use nettention_tensor::kernel::{product, sparse_product};
use nettention_tensor::linalg::{EigenError, Spectrum, eigen, truncated_svd};

use crate::dense::{centre, sample};
use crate::weighting::Weighting;

/// The most rows that the SVD reads.
const SAMPLE: usize = 100_000;

/// The first columns of an SVD of weighted attribute rows.
#[derive(Clone, Debug)]
pub struct Projection {
    /// What rows pass through first.
    pub weighting: Weighting,
    /// `[columns, rank]`.
    basis: Array2<f32>,
    mean: Array2<f32>,
}

/// PCA: the axes of `rows`, which the caller centres if it wants to, each with the sum of squares along it.
///
/// ```
/// let rows = ndarray::array![[3.0, 0.0], [-4.0, 0.0], [0.0, 1.0]];
/// assert_eq!(nettention_projection::principal_axes(rows.view())?.values, ndarray::array![25.0, 1.0]);
/// # Ok::<(), nettention_tensor::linalg::EigenError>(())
/// ```
///
/// # Errors
/// If a value or its square is not finite.
pub fn principal_axes(rows: ArrayView2<f32>) -> Result<Spectrum, EigenError> {
    eigen(product(rows.t(), rows).view())
}

impl Projection {
    /// Finds `count` columns, or fewer if the attributes' rank is lower. `damped` is as for [`Weighting::fit`].
    ///
    /// # Errors
    /// If an attribute is not finite.
    pub fn fit(attributes: &Attributes, damped: bool, count: usize, seed: u64) -> Result<Self, EigenError> {
        let weighting = Weighting::fit(attributes, damped);
        let rows =
            weighting.apply(&attributes.select(&sample(attributes.matrix().rows(), SAMPLE, seed, "svd")));
        let basis = truncated_svd(&rows, count, seed)?.vectors;
        let mut column_means = Array2::zeros((1, rows.cols()));
        for (&column, &value) in rows.indices().iter().zip(rows.data()) {
            column_means[[0, column as usize]] += value / rows.rows() as f32;
        }
        Ok(Self { weighting, mean: product(column_means.view(), basis.view()), basis })
    }

    /// The columns that it gives.
    pub fn rank(&self) -> usize {
        self.basis.ncols()
    }

    /// Centred unit rows, from rows that [`Self::weighting`] has weighted.
    pub fn apply(&self, weighted: &Sparse) -> Array2<f32> {
        let mut projected = sparse_product(weighted, self.basis.view());
        centre(&mut projected, &self.mean);
        projected
    }

    /// Adds all that it depends on.
    pub fn store(&self, stored: &mut Stored) {
        self.weighting.store(stored);
        stored.put_tensor("projection.basis", self.basis.clone());
        stored.put_tensor("projection.mean", self.mean.clone());
    }

    /// Undoes [`Self::store`], or names the part that is missing or unfit.
    pub fn restore(stored: &mut Stored) -> Result<Self, Damaged> {
        let weighting = Weighting::restore(stored)?;
        let basis = stored.take_tensor("projection.basis", [Some(weighting.columns()), None])?;
        let mean = stored.take_tensor("projection.mean", [Some(1), Some(basis.ncols())])?;
        Ok(Self { weighting, basis, mean })
    }
}
