//! From a candidate's value in a ranking to its chance: that of the source gaining any edge of the type, times that
//! of this target being among them. Neither changes the order within a question.

use ndarray::Array2;
use nettention_eval::Logistic;
use nettention_random::stream;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::lesson::{Hidden, Lesson};
use super::popularity::log_heat;
use super::signals::{Signal, Signals};
use super::snapshot::Snapshot;

/// Rows of one regression.
const SAMPLE: usize = 40_000;
/// The least weight of a candidate's value, so that a better one always scores higher.
const LEAST_SLOPE: f32 = 0.05;

/// A logistic regression on three features.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Odds {
    weights: [f32; 3],
    intercept: f32,
}

impl Odds {
    /// For values that are log-odds but for a constant.
    pub const OF_BLEND: Self = Self { weights: [1.0, 1.0, 0.0], intercept: -5.0 };
    pub const CERTAIN: Self = Self { weights: [0.0; 3], intercept: 20.0 };

    /// `None` if all outcomes are the same.
    fn fit(features: Vec<[f32; 3]>, outcomes: &[bool]) -> Option<Self> {
        let fitted = Logistic::fit(Array2::from(features).view(), outcomes, 1.0).ok()?;
        Some(Self { weights: std::array::from_fn(|at| fitted.weights()[at]), intercept: fitted.intercept() })
    }

    /// The chance that a candidate is an edge if its source gains any, given the lesson's `values`.
    pub fn of_targets(lesson: &Lesson, values: &[f32]) -> Self {
        let (mut features, mut outcomes) = (Vec::new(), Vec::new());
        for exercise in lesson.exercises.iter().step_by(values.len().div_ceil(SAMPLE).max(1)) {
            let rows = exercise.rows.start..exercise.rows.start + exercise.offered;
            let crowd = crowd(&values[rows.clone()]);
            features
                .extend(rows.clone().map(|row| target_features(values[row], crowd, &lesson.signals[row])));
            outcomes.extend(rows.map(|row| lesson.gains[row] > 0.0));
        }
        Self::fit(features, &outcomes).map_or(Self::OF_BLEND, |mut odds| {
            odds.weights[0] = odds.weights[0].max(LEAST_SLOPE);
            odds
        })
    }

    /// The chance that a source gains an edge of a type.
    pub fn of_sources(snapshot: &Snapshot, hidden: &Hidden, known: &[bool], seed: u64) -> Self {
        let mut sources: Vec<u32> =
            (0..snapshot.nodes() as u32).filter(|&node| known[node as usize]).collect();
        sources.shuffle(&mut stream(seed, "sources that gain", 0));
        let questions = sources
            .into_iter()
            .flat_map(|node| snapshot.types_of(node).into_iter().map(move |of| (node, of)));
        let example = |(source, edge_type)| {
            (
                source_features(snapshot, source, edge_type),
                !hidden.targets(snapshot, source, edge_type).is_empty(),
            )
        };
        let (features, outcomes): (Vec<_>, Vec<_>) = questions.take(SAMPLE / 4).map(example).unzip();
        Self::fit(features, &outcomes).unwrap_or(Self::CERTAIN)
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
    -crowd(&[-a, -b, -a - b])
}

/// `ln Σ e^value`, or 0 for no values.
pub fn crowd(values: &[f32]) -> f32 {
    let Some(highest) = values.iter().copied().reduce(f32::max) else { return 0.0 };
    highest + values.iter().map(|value| (value - highest).exp()).sum::<f32>().ln()
}

pub fn target_features(value: f32, crowd: f32, signals: &Signals) -> [f32; 3] {
    [value - crowd, crowd, signals[Signal::SourceInType]]
}

pub fn source_features(snapshot: &Snapshot, source: u32, edge_type: u16) -> [f32; 3] {
    let own = snapshot.out.of(source).iter().filter(|step| step.edge_type == edge_type);
    let others = snapshot.into.of(source).len() as f32;
    [(own.clone().count() as f32).ln_1p(), log_heat(own.map(|step| step.heat).sum()), others.ln_1p()]
}
