use nettention_io::ReadOptions;
use nettention_predict::{Options, TargetKind};

use crate::{Embedder, Error, Network};

/// The width of the vectors that the learners read.
const DIM: usize = 128;

/// The few things that can be chosen about [`predict`](crate::predict).
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PredictOptions {
    /// What the label column holds; by default its values tell.
    pub kind: Option<TargetKind>,
    /// Trains no network, neither for the vectors nor on the labels, and grows fewer trees.
    pub quick: bool,
    /// The root of every random stream. One seed gives the same bytes at any thread count.
    pub seed: u64,
    /// Gives each row its three main reasons.
    pub why: bool,
    /// Gives the whole account of this id's answer.
    pub of: Option<String>,
    /// Columns that are read although they seem to give the label away.
    pub trust: Vec<String>,
    /// Lets a saved predictor go on although a column that mattered has changed.
    pub allow_drift: bool,
}

impl PredictOptions {
    /// The same for a column of this kind.
    pub fn kind(self, kind: TargetKind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// The same, quick or not.
    pub fn quick(self, quick: bool) -> Self {
        Self { quick, ..self }
    }

    /// The same with this seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The same, with each row's reasons or without.
    pub fn why(self, why: bool) -> Self {
        Self { why, ..self }
    }

    /// `options`, changed so that the network keeps its numbers as they were read, and its edges' other columns.
    /// Without that, the learners see only ten bins of the first and nothing of the second.
    pub fn read_options(mut options: ReadOptions) -> ReadOptions {
        (options.keep_table, options.keep_edges) = (true, true);
        options
    }

    pub(super) fn of_learners(&self, network: &Network, label: &str) -> Result<Options, Error> {
        Ok(self.about(label, self.of.as_deref().map(|id| network.graph().ids().find(id)).transpose()?))
    }

    /// `of` is the node or the row that the option of that name stands for.
    pub(super) fn about(&self, label: &str, of: Option<u32>) -> Options {
        let (mut options, &Self { quick, seed, why, allow_drift, .. }) = (Options::default(), self);
        (options.quick, options.seed, options.why, options.allow_drift) = (quick, seed, why, allow_drift);
        (options.label, options.trust, options.of) = (label.into(), self.trust.clone(), of);
        options
    }

    pub(super) fn embedder(&self) -> Embedder {
        let embedder = Embedder::default().dim(DIM).seed(self.seed);
        if self.quick { embedder.set("steps", 0) } else { embedder }
    }
}
