//! Numbers such as spend, which are often zero and have a long tail. Trees learn their logarithm under a Tweedie loss,
//! as a factor on each row's own level, so they can answer for a row that is larger than any they saw.

use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};

/// The variance grows with the mean to this power: between a Poisson's and a gamma's.
const POWER: f32 = 1.3;

/// The scale of some amounts, in their [`Unit`](crate::Unit).
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Amounts {
    /// The output that stands for nothing.
    pub(crate) zero: f32,
    /// The mean amount.
    pub(crate) mean: f32,
    /// What is added to each row's level.
    pub(crate) least: f32,
    /// The column of the rows' levels, and the factor that brings it to the unit.
    pub(crate) level: Option<(usize, f32)>,
}

impl Amounts {
    pub(crate) fn of(self, output: f32) -> f32 {
        (output - self.zero).max(0.0)
    }

    /// The logarithm of the level that the trees multiply.
    pub(crate) fn offset(self, row: ArrayView1<f32>) -> f32 {
        (self.least + self.level.map_or(self.mean, |(column, factor)| (row[column] * factor).max(0.0))).ln()
    }

    pub(crate) fn output(self, raw: f32) -> f32 {
        self.zero + raw.min(30.0).exp()
    }

    /// The loss of a guessed output, and its first and second derivatives by the logarithm of the amount.
    pub(crate) fn loss(self, guess: f32, truth: f32) -> [f32; 3] {
        let (guess, truth) = (self.of(guess).max(1e-4 * self.mean), self.of(truth));
        let weight = guess.powf(1.0 - POWER);
        [weight * (truth / (POWER - 1.0) + guess / (2.0 - POWER)), weight * (guess - truth), weight * guess]
    }

    pub(crate) fn bent(self, output: f32) -> f32 {
        (self.of(output) / self.least).ln_1p()
    }

    pub(crate) fn unbent(self, bent: f32) -> f32 {
        self.zero + self.least * bent.max(0.0).exp_m1()
    }
}
