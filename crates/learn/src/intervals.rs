//! Intervals around a guessed number, from the errors of guesses that had not seen their labels.

use serde::{Deserialize, Serialize};

use crate::tuned::intervals::{BAND, MOST_BANDS, TAIL};

/// A guessed number, with an interval that should hold four true values in five.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The guess.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

/// For the middle guess of each band, how far below and above it the interval reaches.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Intervals(Vec<(f32, [f32; 2])>);

impl Intervals {
    /// Split conformal prediction within each band, from pairs of a guess and its truth.
    pub fn fit(mut pairs: Vec<(f32, f32)>) -> Self {
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let bands = (pairs.len() / BAND).clamp(1, MOST_BANDS);
        let band = |band: &[(f32, f32)]| {
            let mut errors: Vec<f32> = band.iter().map(|(guess, truth)| truth - guess).collect();
            errors.sort_unstable_by(f32::total_cmp);
            let outside = ((errors.len() + 1) as f64 * TAIL).round().max(1.0) as usize;
            (band[band.len() / 2].0, [errors[outside - 1].min(0.0), errors[errors.len() - outside].max(0.0)])
        };
        Self(pairs.chunks(pairs.len().div_ceil(bands).max(1)).map(band).collect())
    }

    /// The two ends.
    pub fn around(&self, guess: f32) -> [f32; 2] {
        let above = self.0.partition_point(|band| band.0 <= guess);
        let reach = match (above.checked_sub(1).map(|below| &self.0[below]), self.0.get(above)) {
            (Some(low), Some(high)) => {
                let share = (guess - low.0) / (high.0 - low.0);
                [0, 1].map(|end| low.1[end] + share * (high.1[end] - low.1[end]))
            }
            (low, high) => low.or(high).map_or([0.0; 2], |band| band.1),
        };
        reach.map(|reach| guess + reach)
    }

    /// 0 for a truth at the guess, .2 for one half the interval's width away, and towards 1 beyond.
    pub fn doubt(&self, guess: f32, truth: f32) -> f32 {
        let [low, high] = self.around(guess);
        let miss = ((truth - guess) / (high - low).max(1e-6)).powi(2);
        miss / (miss + 1.0)
    }
}
