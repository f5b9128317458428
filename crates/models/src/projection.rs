//! Attribute rows projected onto their leading singular vectors.

use ndarray::Array2;
use nettention_graph::{Attributes, Sparse};
use nettention_tensor::kernel::{product, sparse_product};
use nettention_tensor::linalg::truncated_svd;

use crate::dense::{centre, sample};
use crate::weighting::Weighting;
use crate::{Error, Stored};

/// The most rows that the SVD reads.
const SAMPLE: usize = 100_000;
/// The most values in a matrix of one row for each attribute column: half a gibibyte.
const MAX_WEIGHTS: usize = 1 << 27;

#[derive(Clone, Debug)]
pub(crate) struct Projection {
    pub weighting: Weighting,
    /// `[columns, rank]`.
    basis: Array2<f32>,
    mean: Array2<f32>,
}

/// Refuses attributes so wide that the weights on them would not fit.
pub(crate) fn check_columns(attributes: &Attributes, width: usize) -> Result<(), Error> {
    let (columns, most) = (attributes.matrix().cols(), MAX_WEIGHTS / width);
    if columns > most {
        let advice = "drop the rarest columns or lower the dimension";
        return Err(Error::Unsuitable(format!("{columns} attribute columns are more than {most}; {advice}")));
    }
    Ok(())
}

impl Projection {
    /// Its rank is under `count` if the attributes' is.
    pub fn fit(attributes: &Attributes, damped: bool, count: usize, seed: u64) -> Result<Self, Error> {
        check_columns(attributes, count)?;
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

    pub fn rank(&self) -> usize {
        self.basis.ncols()
    }

    /// Centred unit rows, from rows that [`Self::weighting`] has weighted.
    pub fn apply(&self, weighted: &Sparse) -> Array2<f32> {
        let mut projected = sparse_product(weighted, self.basis.view());
        centre(&mut projected, &self.mean);
        projected
    }

    pub fn store(&self, stored: &mut Stored) {
        self.weighting.store(stored);
        stored.put_tensor("projection.basis", self.basis.clone());
        stored.put_tensor("projection.mean", self.mean.clone());
    }

    pub fn restore(stored: &mut Stored) -> Result<Self, Error> {
        let weighting = Weighting::restore(stored)?;
        let basis = stored.take_tensor("projection.basis", [Some(weighting.columns()), None])?;
        let mean = stored.take_tensor("projection.mean", [Some(1), Some(basis.ncols())])?;
        Ok(Self { weighting, basis, mean })
    }
}
