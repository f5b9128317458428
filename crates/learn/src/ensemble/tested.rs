//! How each lineup did on the test examples.

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::Known;

/// Who answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lineup {
    /// The blend of all learners.
    Blend,
    /// A linear model and trees on the simple columns.
    Simple,
    /// The answer of the window before.
    LastAnswer,
}

/// Guesses for the test examples, by learners and blends that saw none of them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tested {
    /// The examples that are scored, and their answers.
    pub known: Known,
    /// Each lineup that there is, its guesses, and for a number how many answers lie within their intervals.
    pub lineups: Vec<(Lineup, Array2<f32>, usize)>,
    /// Each learner's name, its guesses and its weight in the blend.
    pub learners: Vec<(&'static str, Array2<f32>, f32)>,
}

impl Tested {
    /// The guesses of a lineup, if there is such a one.
    pub fn of(&self, lineup: Lineup) -> Option<ArrayView2<'_, f32>> {
        self.lineups.iter().find(|found| found.0 == lineup).map(|found| found.1.view())
    }

    /// The share of the answers that lie within a lineup's intervals.
    pub fn coverage(&self, lineup: Lineup) -> f64 {
        self.lineups.iter().find(|found| found.0 == lineup).map_or(0, |found| found.2) as f64
            / self.known.len() as f64
    }

    /// The lineup with the highest score, and its guesses.
    pub fn best(&self, score: impl Fn(&Known, ArrayView2<f32>) -> f64) -> (Lineup, ArrayView2<'_, f32>) {
        let scored = self
            .lineups
            .iter()
            .rev()
            .map(|(lineup, guesses, _)| (score(&self.known, guesses.view()), *lineup, guesses));
        let (_, lineup, guesses) =
            scored.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there is always the blend");
        (lineup, guesses.view())
    }
}
