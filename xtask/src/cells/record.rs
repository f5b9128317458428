//! What is kept of a finished cell: one line of JSON.

use std::collections::BTreeMap;

use nettention_models::Settings;
use serde::{Deserialize, Serialize};

use super::cell::{Cell, Experiment, Outcome, defaults};
use super::data::digest;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    #[serde(flatten)]
    pub experiment: Experiment,
    /// One, or all those of a figure of which only the mean and the deviation were kept.
    pub seeds: Vec<u64>,
    /// The commit that measured it.
    pub commit: String,
    #[serde(flatten)]
    pub version: Version,
    /// The fingerprint of the graph as it was read, where that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub graph: Option<String>,
    pub scores: BTreeMap<String, Figure>,
    /// How a score was printed, where rounding its kept digits once more would give another last digit.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub printed: BTreeMap<String, String>,
    /// By how much the row that this one is compared with led it, where the single seeds were not kept.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub behind_by: BTreeMap<String, Figure>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub curve: Vec<(usize, Figure)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    #[serde(default, skip_serializing_if = "Settings::is_empty")]
    pub choices: Settings,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Figure {
    /// One seed's score, or the mean of several.
    Value(f64),
    MeanAndDeviation(f64, f64),
}

/// The state of a method. A record of another version than today's is stale.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Version {
    /// [`nettention_models::Method::revision`].
    pub revision: u32,
    /// A digest of the method's default settings.
    pub defaults: String,
}

impl Version {
    fn of(Experiment { method, settings, .. }: &Experiment) -> Self {
        let revision = nettention_models::method(method, settings).map_or(1, |known| known.revision());
        let sorted: BTreeMap<_, _> = defaults(method).into_iter().collect();
        Self { revision, defaults: digest(sorted.iter().map(|(key, value)| format!("{key}={value} "))) }
    }
}

impl Record {
    pub fn new(cell: &Cell, outcome: Outcome, commit: &str, graph: &str) -> Self {
        let rounded = |value: f64| Figure::Value((value * 1e6).round() / 1e6);
        Self {
            experiment: cell.experiment.clone(),
            seeds: vec![cell.seed],
            commit: commit.into(),
            version: Version::of(&cell.experiment),
            graph: Some(graph.into()),
            scores: outcome.scores.into_iter().map(|(name, value)| (name, rounded(value))).collect(),
            printed: BTreeMap::new(),
            behind_by: BTreeMap::new(),
            curve: outcome.curve.into_iter().map(|(step, value)| (step, rounded(value))).collect(),
            seconds: outcome.seconds,
            choices: outcome.choices,
        }
    }

    pub fn is_stale(&self) -> bool {
        self.version != Version::of(&self.experiment)
    }
}
