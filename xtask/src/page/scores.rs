//! Samples from kept records.

use super::sample::Sample;
use crate::cells::{Record, Series};

/// What one row measured on one graph.
pub struct Scores<'a>(pub Series<'a>);

impl Scores<'_> {
    pub fn score(&self, name: &str) -> Sample {
        self.sample(|record| record.scores.get(name).copied())
    }

    pub fn seconds(&self) -> Sample {
        self.sample(|record| record.seconds)
    }

    /// The curve, as far as the first seed's goes.
    pub fn curve(&self) -> Vec<(f64, Sample)> {
        let first = self.0.0.iter().min_by_key(|record| record.seed);
        let at = |step| {
            self.sample(|record| record.curve.iter().find(|point| point.0 == step).map(|point| point.1))
        };
        first.into_iter().flat_map(|record| &record.curve).map(|&(step, _)| (step as f64, at(step))).collect()
    }

    fn sample(&self, value: impl Fn(&Record) -> Option<f64>) -> Sample {
        self.0.0.iter().filter_map(|record| Some((record.seed, value(record)?))).collect()
    }
}
