//! Brings many features of unlike scales to a few columns whose mean squared length is 1.

use ndarray::{Array2, s};
use nettention_projection::dense::mean_row;
use nettention_projection::principal_axes;
use nettention_tensor::kernel::product;

use crate::nettention::constants::surroundings::*;
use crate::{Error, Stored};

/// Standardises and clips, and then takes principal components that are half whitened.
#[derive(Debug)]
pub(crate) struct Reduction {
    /// `[3, features]`: each one's mean, its factor, and the bound on the result.
    scaling: Array2<f32>,
    /// `[features, columns]`.
    basis: Array2<f32>,
}

impl Reduction {
    /// One that is not yet fitted.
    pub fn empty() -> Self {
        Self { scaling: Array2::zeros((3, 0)), basis: Array2::zeros((0, 0)) }
    }

    /// Each `run` of adjacent features shares one factor.
    pub fn fit(features: Array2<f32>, run: usize, most_columns: usize) -> Result<Self, Error> {
        let (mean, mut scaling) = (mean_row(&features), Array2::zeros((3, features.ncols())));
        let variances = mean_row(&(&features - &mean).pow2());
        for first in (0..features.ncols()).step_by(run) {
            let spread = variances.slice(s![0, first..first + run]).sum().sqrt();
            scaling.slice_mut(s![1, first..first + run]).fill(spread.max(LEAST_SPREAD).recip());
        }
        scaling.row_mut(0).assign(&mean.row(0));
        scaling.row_mut(2).fill(CLIP);
        let mut reduction = Self { scaling, ..Self::empty() };
        let scaled = reduction.scaled(features);
        let axes = principal_axes(scaled.view())?;
        let columns = most_columns.min(axes.values.len());
        let spreads =
            axes.values.slice(s![..columns]).mapv(|value| (value / scaled.nrows() as f32).max(0.0).sqrt());
        let factors = spreads.mapv(|spread| (spread + FLOOR * spreads[0].max(1.0)).sqrt().recip());
        // Where all nodes are alike, the length stays near zero.
        let length = (&spreads * &factors).pow2().sum().sqrt().max(1.0);
        let basis = &axes.vectors.slice(s![.., ..columns]) * &(factors / length);
        reduction.basis = basis.as_standard_layout().into_owned();
        Ok(reduction)
    }

    pub fn width(&self) -> usize {
        self.basis.ncols()
    }

    fn scaled(&self, mut features: Array2<f32>) -> Array2<f32> {
        let [mean, factor, bound] = [0, 1, 2].map(|row| self.scaling.row(row));
        for mut row in features.rows_mut() {
            for (at, value) in row.iter_mut().enumerate() {
                *value = ((*value - mean[at]) * factor[at]).min(bound[at]).max(-bound[at]);
            }
        }
        features
    }

    pub fn apply(&self, features: Array2<f32>) -> Array2<f32> {
        product(self.scaled(features).view(), self.basis.view())
    }

    pub fn store(&self, part: &str, stored: &mut Stored) {
        stored.put_tensor(&format!("{part}.scaling"), self.scaling.clone());
        stored.put_tensor(&format!("{part}.basis"), self.basis.clone());
    }

    pub fn restore(part: &str, features: usize, stored: &mut Stored) -> Result<Self, Error> {
        Ok(Self {
            scaling: stored.take_tensor(&format!("{part}.scaling"), [Some(3), Some(features)])?,
            basis: stored.take_tensor(&format!("{part}.basis"), [Some(features), None])?,
        })
    }
}
