//! Samples from kept records.

use std::collections::BTreeSet;

use super::sample::Sample;
use crate::cells::{Figure, Record, Series};

/// What one row measured on one graph.
pub struct Scores<'a>(pub Series<'a>);

impl Scores<'_> {
    pub fn score(&self, name: &str) -> Sample {
        let printed = match self.0.0[..] {
            [only] => only.printed.get(name).cloned(),
            _ => None,
        };
        self.sample(|record| record.scores.get(name).copied()).printed_as(printed)
    }

    pub fn behind_by(&self, name: &str) -> Sample {
        self.sample(|record| record.behind_by.get(name).copied())
    }

    pub fn commits(&self) -> String {
        let commits: BTreeSet<&str> = self.0.0.iter().map(|record| record.commit.as_str()).collect();
        Vec::from_iter(commits).join(", ")
    }

    pub fn seconds(&self) -> Sample {
        self.sample(|record| record.seconds.map(Figure::Value))
    }

    /// The curve, as far as the first seed's goes.
    pub fn curve(&self) -> Vec<(f64, Sample)> {
        let first = self.0.0.iter().min_by_key(|record| &record.seeds);
        let at = |step| {
            self.sample(|record| record.curve.iter().find(|point| point.0 == step).map(|point| point.1))
        };
        first.into_iter().flat_map(|record| &record.curve).map(|&(step, _)| (step as f64, at(step))).collect()
    }

    fn sample(&self, figure: impl Fn(&Record) -> Option<Figure>) -> Sample {
        let mut by_seed = Vec::new();
        for record in &self.0.0 {
            match (&record.seeds[..], figure(record)) {
                (_, None) => {}
                (&[seed], Some(Figure::Value(value))) => by_seed.push((seed, value)),
                (seeds, Some(Figure::Value(mean))) => return Sample::summary(seeds, mean, None),
                (seeds, Some(Figure::MeanAndDeviation(mean, deviation))) => {
                    return Sample::summary(seeds, mean, Some(deviation));
                }
            }
        }
        by_seed.into_iter().collect()
    }
}
