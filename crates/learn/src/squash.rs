//! Raw features as a linear model or a network can take them.

use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::matrix::thinned;

/// Scales come from about so many rows.
const SAMPLE: usize = 4000;
/// A squashed value stays within so many standard deviations.
const FARTHEST: f32 = 5.0;

/// Brings some columns to mean 0 and variance 1, after a logarithm has drawn in their tails. A blank becomes 0.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Squash {
    columns: Vec<Squashed>,
    factor: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Squashed {
    column: usize,
    /// The size below which the logarithm is about linear; `None` keeps the tails.
    knee: Option<f32>,
    mean: f32,
    spread: f32,
}

impl Squashed {
    #[inline]
    fn bent(&self, value: f32) -> f32 {
        self.knee.map_or(value, |knee| (value.abs() / knee).ln_1p().copysign(value))
    }

    #[inline]
    fn apply(&self, value: f32) -> f32 {
        let farthest = if self.knee.is_some() { FARTHEST } else { 1e3 };
        if value.is_nan() {
            0.0
        } else {
            ((self.bent(value) - self.mean) / self.spread).clamp(-farthest, farthest)
        }
    }
}

impl Squash {
    /// Each of `columns` comes with whether its tails are drawn in. The results are multiplied by `factor`.
    pub fn fit(values: ArrayView2<f32>, rows: &[u32], columns: &[(usize, bool)], factor: f32) -> Self {
        let rows = thinned(rows, SAMPLE);
        let fit = |&(column, is_bent): &(usize, bool)| {
            let filled = Vec::from_iter(
                rows.iter().map(|&row| values[[row as usize, column]]).filter(|value| !value.is_nan()),
            );
            let mut sizes =
                Vec::from_iter(filled.iter().map(|value| value.abs()).filter(|&size| size > 1e-20));
            sizes.sort_unstable_by(f32::total_cmp);
            let knee = is_bent.then(|| sizes.get(sizes.len() / 4).copied().unwrap_or(1.0));
            let plain = Squashed { column, knee, mean: 0.0, spread: 1.0 };
            let bent = ndarray::Array1::from_iter(filled.iter().map(|&value| f64::from(plain.bent(value))));
            let (mean, spread) = (bent.mean()?, bent.std(0.0));
            (spread > 1e-6 * mean.abs().max(1e-12)).then_some(Squashed {
                mean: mean as f32,
                spread: spread as f32,
                ..plain
            })
        };
        Self { columns: columns.iter().filter_map(fit).collect(), factor }
    }

    /// The raw column behind each squashed one.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = usize> {
        self.columns.iter().map(|squashed| squashed.column)
    }

    pub fn apply(&self, values: ArrayView2<f32>) -> Array2<f32> {
        let mut squashed = Array2::zeros((values.nrows(), self.columns.len()));
        let rows = squashed.axis_iter_mut(Axis(0)).into_par_iter().zip(values.axis_iter(Axis(0)));
        rows.with_min_len(1024).for_each(|(mut to, from)| {
            to.iter_mut()
                .zip(&self.columns)
                .for_each(|(to, column)| *to = self.factor * column.apply(from[column.column]));
        });
        squashed
    }
}
