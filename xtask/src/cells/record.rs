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
    pub seed: u64,
    /// The commit that measured it.
    pub commit: String,
    #[serde(flatten)]
    pub version: Version,
    /// The fingerprint of the graph as it was read, where that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub graph: Option<String>,
    pub scores: BTreeMap<String, f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub curve: Vec<(usize, f64)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    #[serde(default, skip_serializing_if = "Settings::is_empty")]
    pub choices: Settings,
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
        let rounded = |value: f64| (value * 1e6).round() / 1e6;
        Self {
            experiment: cell.experiment.clone(),
            seed: cell.seed,
            commit: commit.into(),
            version: Version::of(&cell.experiment),
            graph: Some(graph.into()),
            scores: outcome.scores.into_iter().map(|(name, value)| (name, rounded(value))).collect(),
            curve: outcome.curve.into_iter().map(|(step, value)| (step, rounded(value))).collect(),
            seconds: outcome.seconds,
            choices: outcome.choices,
        }
    }

    pub fn is_stale(&self) -> bool {
        self.version != Version::of(&self.experiment)
    }
}
