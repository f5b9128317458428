//! The methods and variants that the tables compare.

use nettention_models::Settings;
use serde_json::Value;

use crate::cells::{DIM, Data, Experiment, Task, XGBOOST, defaults};

/// The seeds of a main result, and of a baseline or a paper's own recipe. Sweeps get one.
pub const SEEDS: u64 = 5;
pub const FEWER_SEEDS: u64 = 3;
const AVGAE_DIM: usize = 16;
/// What a single graph runs unless told otherwise, and what one of the paper's graphs runs beside.
pub const QUICK: [&str; 3] = ["nettention", "untrained", "smoothed"];
pub const PAPERS: [&str; 2] = ["nettention-paper", "nettention-untrained"];

/// By name and label, in the paper's order.
const BASELINES: [(&str, &str); 15] = [
    ("deepwalk", "DeepWalk"),
    ("sdne", "SDNE"),
    ("node2vec", "node2vec"),
    (XGBOOST, "XGBoost"),
    ("attributes", "LR"),
    ("deepwalk*", "DeepWalk*"),
    ("sdne*", "SDNE*"),
    ("node2vec*", "node2vec*"),
    ("tadw", "TADW"),
    ("aane", "AANE"),
    ("gae", "GAE"),
    ("vgae", "VGAE"),
    ("sage", "SAGE"),
    ("dane", "DANE"),
    ("g2g", "G2G"),
];

/// What a row is for, which decides when its cells run.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Main,
    Baseline,
    /// The default with one thing changed.
    Variant,
    /// A paper's own recipe, which is slower.
    Literal,
}

#[derive(Clone)]
pub struct Row {
    /// What `--methods` calls it.
    pub name: &'static str,
    pub label: String,
    method: &'static str,
    settings: Settings,
    pub dim: usize,
    pub seeds: u64,
    pub role: Role,
}

impl Row {
    pub fn new(method: &'static str, label: &str) -> Self {
        let (label, settings) = (label.into(), Settings::new());
        Self { name: method, label, method, settings, dim: DIM, seeds: SEEDS, role: Role::Main }
    }

    pub fn baseline(method: &'static str, label: &str) -> Self {
        Self { role: Role::Baseline, seeds: FEWER_SEEDS, ..Self::new(method, label) }
    }

    pub fn variant(label: &str) -> Self {
        Self { role: Role::Variant, ..Self::new("nettention", label) }
    }

    /// The default method.
    pub fn ours() -> Self {
        Self::new("nettention", "Ours")
    }

    pub fn untrained() -> Self {
        Self { name: "untrained", ..Self::new("nettention", "Ours, untrained").set("steps", 0) }
    }

    /// The paper's own network.
    pub fn paper() -> Self {
        let row = Self::new("nettention", "NETTENTION").set("preset", "paper");
        Self { name: "nettention-paper", role: Role::Literal, seeds: FEWER_SEEDS, ..row }
    }

    pub fn paper_untrained() -> Self {
        Self {
            name: "nettention-untrained",
            ..Self::paper().labelled("NETTENTION, untrained").set("steps", 0)
        }
    }

    pub fn paper_without_attention() -> Self {
        Self { name: "nettention*", ..Self::paper().labelled("NETTENTION*").set("attention", false) }
    }

    pub fn avgae() -> Self {
        Self::new("avgae", "AVGAE, tuned").dim(AVGAE_DIM)
    }

    pub fn smoothed() -> Self {
        Self::new("smoothed", "smoothed")
    }

    pub fn set(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.settings.insert(key.into(), value.into());
        self
    }

    pub fn labelled(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    pub fn dim(self, dim: usize) -> Self {
        Self { dim, ..self }
    }

    pub fn one_seed(self) -> Self {
        Self { seeds: 1, ..self }
    }

    /// Cells run in ascending order of this, so that a run that is cut short has those that matter most.
    pub fn turn(&self, data: &Data, is_first_seed: bool) -> u8 {
        let on_cora = *data == Data::named("cora");
        match (self.role, is_first_seed) {
            (Role::Main, true) => 0,
            (Role::Baseline, true) if on_cora => 1,
            (Role::Main, false) => 2,
            (Role::Literal, true) if on_cora => 3,
            (Role::Variant, true) => 4,
            (Role::Variant, false) => 5,
            (Role::Baseline, true) if self.method != XGBOOST => 6,
            (Role::Baseline, _) => 7,
            (Role::Literal, true) => 8,
            (Role::Literal, false) => 9,
        }
    }

    /// Each of `overrides` applies if the method has that setting and the row does not fix it.
    pub fn experiment(&self, data: &Data, task: Task, overrides: &Settings) -> Experiment {
        let (mut given, known) = (self.settings.clone(), defaults(self.method));
        for (key, value) in overrides.iter().filter(|(key, _)| known.contains_key(*key)) {
            given.entry(key).or_insert(value.clone());
        }
        Experiment { data: data.clone(), method: self.method.into(), settings: given, dim: self.dim, task }
    }
}

pub fn references() -> [Row; 3] {
    [Row::ours(), Row::untrained(), Row::smoothed()]
}

/// The rows of NETTENTION's Tables II and III.
pub fn nettention_paper() -> Vec<Row> {
    let network = [Row::paper(), Row::paper_untrained(), Row::paper_without_attention()];
    let baselines = BASELINES.map(|(name, label)| Row::baseline(name, label));
    network.into_iter().chain(references()).chain(baselines).collect()
}

/// The rows of AVGAE's Table 1.
pub fn avgae_paper() -> Vec<Row> {
    let literal = Row::new("avgae", "AVGAE, paper preset").set("preset", "paper");
    let rows = [
        Row::avgae(),
        Row { name: "avgae-paper", role: Role::Literal, seeds: FEWER_SEEDS, ..literal },
        tuned_vgae(),
        Row::new("vgae", "VGAE"),
        Row::new("gae", "GAE"),
    ];
    rows.into_iter().map(|row| row.dim(AVGAE_DIM)).collect()
}

/// VGAE with each of AVGAE's defaults that it has a setting for, so that the two differ in attention alone.
fn tuned_vgae() -> Row {
    let (mut settings, own) = (defaults("avgae"), defaults("vgae"));
    // A setting on which they agree stays open to `--set`.
    settings.retain(|key, value| own.get(key).is_some_and(|own| own != value));
    Row { name: "vgae-tuned", settings, ..Row::new("vgae", "VGAE, tuned alike") }
}

pub fn baseline_names() -> impl Iterator<Item = &'static str> {
    BASELINES.iter().map(|(name, _)| *name)
}

/// The baselines that learn vectors, without their starred variants.
pub fn embedding_baselines() -> impl Iterator<Item = &'static str> {
    baseline_names().filter(|name| !name.ends_with('*') && ![XGBOOST, "attributes"].contains(name))
}

pub fn names() -> Vec<&'static str> {
    let mut names: Vec<_> = nettention_paper().iter().chain(&avgae_paper()).map(|row| row.name).collect();
    names.sort_unstable();
    names.dedup();
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tuned_vgae_follows_avgae_under_overrides() {
        let overrides = Settings::from_iter([("epochs".into(), 7.into())]);
        let [avgae, vgae] = [Row::avgae(), tuned_vgae()]
            .map(|row| row.experiment(&Data::Crossed, Task::AvgaeLinks, &overrides))
            .map(|tried| nettention_models::method(&tried.method, &tried.settings).unwrap().settings());
        assert_eq!(vgae["epochs"], 7);
        assert!(vgae.iter().all(|(key, value)| avgae[key] == *value), "{vgae:?}");
    }
}
