//! How numbers become a learner's outputs, and come back.

use serde::{Deserialize, Serialize};

use crate::Target;
use crate::tuned::labels::LONG_TAIL;

/// Gives numbers the mean 0 and the variance 1, on a logarithmic scale if they have a long tail.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Unit {
    mean: f64,
    /// The standard deviation, on its scale.
    pub spread: f64,
    least: f64,
    most: f64,
    /// The size from which the scale is logarithmic. Below it, it runs through 0.
    #[serde(default)]
    knee: Option<f64>,
}

impl Unit {
    /// That of the known numbers. On a logarithmic scale, a guess is a typical value and no mean.
    pub fn of(target: &Target) -> Self {
        let numbers = Vec::from_iter((0..target.cells.len()).filter_map(|row| target.number_of(row)));
        let mut sizes = Vec::from_iter(numbers.iter().map(|number| number.abs()));
        sizes.sort_unstable_by(f64::total_cmp);
        let centile =
            |sizes: &[f64], centile: usize| sizes.get(sizes.len() * centile / 100).copied().unwrap_or(0.0);
        let (median, knee) =
            (centile(&sizes, 50), centile(&sizes[sizes.partition_point(|size| *size < 1e-100)..], 5));
        let is_long = median > 0.0 && centile(&sizes, 99) > LONG_TAIL * median && centile(&sizes, 99) < 1e100;
        Self::with_knee(&numbers, (is_long && knee > 0.0).then_some(knee))
    }

    /// That of `numbers` on their own scale, whatever their tail.
    pub fn linear(numbers: &[f64]) -> Self {
        Self::with_knee(numbers, None)
    }

    /// Whether outputs are in proportion to the numbers.
    pub fn is_linear(&self) -> bool {
        self.knee.is_none()
    }

    /// The output that stands for a number.
    pub fn output(&self, number: f64) -> f32 {
        (scaled(number, self.knee) / self.spread - self.mean / self.spread).clamp(-1e4, 1e4) as f32
    }

    /// It stays among the numbers that were learned, so that no price is negative.
    pub fn number(&self, output: f32) -> f64 {
        let scaled = self.mean + self.spread * f64::from(output);
        self.within(self.knee.map_or(scaled, |knee| knee * scaled.sinh()))
    }

    /// The nearest number in the range that was learned.
    pub fn within(&self, number: f64) -> f64 {
        number.max(self.least).min(self.most)
    }

    fn with_knee(numbers: &[f64], knee: Option<f64>) -> Self {
        let (least, most) = numbers.iter().fold((f64::MAX, f64::MIN), |(a, b), &x| (a.min(x), b.max(x)));
        // In shares of the largest, so that neither sums nor squares leave the range.
        let size = scaled(least.abs().max(most.abs()), knee).max(f64::MIN_POSITIVE);
        let (shares, count) =
            (numbers.iter().map(|&number| scaled(number, knee) / size), numbers.len().max(1) as f64);
        let mean = shares.clone().sum::<f64>() / count;
        let variance = shares.map(|share| (share - mean).powi(2)).sum::<f64>() / count;
        Self { mean: mean * size, spread: (variance.sqrt() * size).max(f64::MIN_POSITIVE), least, most, knee }
    }
}

fn scaled(number: f64, knee: Option<f64>) -> f64 {
    knee.map_or(number, |knee| (number / knee).clamp(-1e300, 1e300).asinh())
}
