//! From a candidate's value in a ranking to its chance: that of the source gaining any edge of the type, times that
//! of this target being among them. Neither changes the order within a question. A plain graph's candidates all
//! compete with each other, so there the value alone gives the chance.

use ndarray::Array2;
use nettention_eval::Logistic;
use nettention_random::stream;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::candidates::Finder;
use crate::detailed::Signal;
use crate::examples::{Examples, HeldOut};
use crate::scorer::Scorer;
use crate::settings::odds::{LEAST_SLOPE, ROWS};

/// A logistic regression on three features.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Odds {
    weights: [f32; 3],
    intercept: f32,
}

impl Odds {
    /// For values that are log-odds but for this constant.
    pub fn shifted(intercept: f32) -> Self {
        Self { weights: [1.0, 1.0, 0.0], intercept }
    }

    /// `None` if all outcomes are the same.
    fn fit(features: Vec<[f32; 3]>, outcomes: &[bool]) -> Option<Self> {
        let fitted = Logistic::fit(Array2::from(features).view(), outcomes, 1.0).ok()?;
        Some(Self { weights: std::array::from_fn(|at| fitted.weights()[at]), intercept: fitted.intercept() })
    }

    /// The chance that a candidate is an edge, if its source gains any.
    pub fn of_targets(split: &[Examples], scorer: &Scorer, is_plain: bool) -> Option<Self> {
        let width = scorer.width;
        let step =
            split.iter().map(|examples| examples.wrong.len() / width).sum::<usize>().div_ceil(ROWS).max(1);
        let (mut features, mut outcomes, mut kept, mut all) = (Vec::new(), Vec::new(), 0, 0);
        for examples in split.iter().step_by(step) {
            let wrong = examples.wrong.chunks(width).step_by(if is_plain { step } else { 1 });
            (kept, all) = (kept + wrong.len(), all + examples.all_wrong);
            let rows = Vec::from_iter(examples.right.iter().chain(wrong.flatten()).copied());
            let values = scorer.values(&rows);
            let total = (!is_plain).then(|| log_sum_exp(&values));
            outcomes.extend((0..values.len()).map(|row| row < examples.gains.len()));
            features.extend(
                values
                    .into_iter()
                    .zip(rows.chunks(width))
                    .map(|(value, row)| target_features(value, total, row)),
            );
        }
        let mut odds = Self::fit(features, &outcomes)?;
        odds.weights[0] = odds.weights[0].max(LEAST_SLOPE);
        odds.intercept += (kept as f32 / all as f32).ln();
        Some(odds)
    }

    /// The chance that a source gains an edge of a type; `None` if it is certain, or part of the targets' chances.
    pub fn of_sources(finder: &dyn Finder, held_out: &HeldOut, seed: u64) -> Option<Self> {
        let mut sources =
            Vec::from_iter((0..).zip(&held_out.known).filter(|node| *node.1).map(|node| node.0));
        sources.shuffle(&mut stream(seed, "sources that gain", 0));
        let questions =
            sources.into_iter().flat_map(|node| finder.types_of(node).into_iter().map(move |of| (node, of)));
        let example = |(source, edge_type)| {
            Some((
                finder.source_signals(source, edge_type)?,
                !held_out.targets(finder, source, edge_type).is_empty(),
            ))
        };
        let (features, outcomes): (Vec<_>, Vec<_>) =
            questions.take(ROWS / 4).map(example).collect::<Option<_>>()?;
        Self::fit(features, &outcomes)
    }

    pub fn log_odds(&self, features: [f32; 3]) -> f32 {
        self.weights
            .iter()
            .zip(features)
            .fold(self.intercept, |sum, (weight, feature)| sum + weight * feature)
    }
}

/// The log-odds that two independent things both happen.
pub fn both(a: f32, b: f32) -> f32 {
    // The odds against are e^-a + e^-b + e^-(a+b).
    -log_sum_exp(&[-a, -b, -a - b])
}

/// `ln Σ e^value`, or 0 for no values.
pub fn log_sum_exp(values: &[f32]) -> f32 {
    let Some(highest) = values.iter().copied().reduce(f32::max) else { return 0.0 };
    highest + values.iter().map(|value| (value - highest).exp()).sum::<f32>().ln()
}

/// `total` is the [`log_sum_exp`] of the question's values, unless the graph is plain.
pub fn target_features(value: f32, total: Option<f32>, signals: &[f32]) -> [f32; 3] {
    total.map_or([value, 0.0, 0.0], |total| [value - total, total, signals[Signal::SourceInType]])
}
