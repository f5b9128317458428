//! What a cell is, and what comes of running it.

use std::collections::BTreeMap;
use std::fmt;

use nettention_models::Settings;
use serde::{Deserialize, Serialize};

use super::data::Data;
use crate::settings::listed;

/// The width of the vectors in NETTENTION's paper.
pub const DIM: usize = 300;
/// The width of the vectors on the crossed table.
pub const CROSSED_DIM: usize = 32;
/// The width of the vectors where some nodes have one view.
pub const ONE_VIEW_DIM: usize = 128;

/// The one method that is not in the registry.
pub const XGBOOST: &str = "xgboost";

/// The scores of [`Task::Classify`], in the order of the paper's columns.
pub const F1_SCORES: [&str; 6] =
    ["Micro-F1 10%", "Macro-F1 10%", "Micro-F1 30%", "Macro-F1 30%", "Micro-F1 50%", "Macro-F1 50%"];

/// The AUC against non-edges that pair the held-out edges' own ends anew.
pub const MATCHED_AUC: &str = "Matched AUC";

/// What a cell is apart from its seed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Experiment {
    pub data: Data,
    pub method: String,
    /// Those that are laid over the method's defaults.
    #[serde(default, skip_serializing_if = "Settings::is_empty")]
    pub settings: Settings,
    pub dim: usize,
    pub task: Task,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub experiment: Experiment,
    pub seed: u64,
}

/// What is measured, with the names of the scores.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    /// Nodes, Edges, Attributes, Classes and the Micro-F1 and Macro-F1 of the commonest class; nothing is fitted.
    Count,
    /// [`F1_SCORES`].
    Classify,
    /// AUC, AP and [`MATCHED_AUC`] by distance, and with `every` a curve of AUC by step.
    Links { held_out_percent: u8, every: Option<usize> },
    /// As `Links`, for a point of a figure. It is kept apart from the tables' cells, which may be of another commit.
    Sweep { held_out_percent: u8 },
    /// AUC and AP by inner product on an 85/5/10 split, and a curve of validation AP by epoch.
    AvgaeLinks,
    /// As `Links`, and from the same fit the Micro-F1 among the nodes that never had an edge.
    Unlinked { every: Option<usize> },
    /// Accuracy on the last fifth of the nodes, which the fit never saw.
    NewNodes,
    /// Accuracy on a random fifth of the nodes, which lack something.
    OneView(Missing),
    /// The Score of the command line on a [`Data::Task`], and its Chance level.
    Command(Verb),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Missing {
    Edges,
    /// As `Edges`, and the fit does not see the nodes at all.
    EdgesOfNewNodes,
    Attributes,
}

/// A command of `nettention`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    /// A linear model on the vectors
    Embed,
    /// The guesses for a column
    Predict,
    /// Ten suggestions for each source
    Links,
}

impl Verb {
    pub fn name(self) -> &'static str {
        match self {
            Self::Embed => "embed",
            Self::Predict => "predict",
            Self::Links => "links",
        }
    }
}

impl Task {
    /// The paper's link prediction.
    pub const LINKS: Self = Self::Links { held_out_percent: 20, every: None };
    pub const UNLINKED: Self = Self::Unlinked { every: None };
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub scores: BTreeMap<String, f64>,
    pub curve: Vec<(usize, f64)>,
    /// The time of the fit, if it had the machine to itself.
    pub seconds: Option<f64>,
    /// What the method chose for this graph.
    pub choices: Settings,
}

impl Outcome {
    pub fn with<'a>(mut self, scores: impl IntoIterator<Item = (&'a str, f64)>) -> Self {
        self.scores.extend(scores.into_iter().map(|(name, value)| (name.to_owned(), value)));
        self
    }
}

pub fn defaults(method: &str) -> Settings {
    nettention_models::method(method, &Settings::new()).map(|method| method.settings()).unwrap_or_default()
}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Experiment { data, method, settings, dim, task } = &self.experiment;
        write!(out, "{method}{} on {data}, dim {dim}, seed {}", listed(settings), self.seed)?;
        match task {
            Task::Count => write!(out, ": counts"),
            Task::Classify => write!(out, ": classification"),
            Task::Unlinked { .. } => write!(out, ": links, and nodes without edges"),
            Task::Links { held_out_percent, .. } | Task::Sweep { held_out_percent } => {
                write!(out, ": links, {held_out_percent}% held out")
            }
            Task::AvgaeLinks => write!(out, ": links, 85/5/10"),
            Task::NewNodes => write!(out, ": new nodes"),
            Task::OneView(Missing::Edges) => write!(out, ": nodes without edges"),
            Task::OneView(Missing::EdgesOfNewNodes) => write!(out, ": new nodes without edges"),
            Task::OneView(Missing::Attributes) => write!(out, ": nodes without attributes"),
            Task::Command(verb) => write!(out, ": {}", verb.name()),
        }
    }
}
