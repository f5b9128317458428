use nettention_io::ReadOptions;
use nettention_predict::TargetKind;

use crate::Embedder;

/// The width of the vectors that the learners read.
const DIM: usize = 128;

/// The few things that can be chosen about [`predict`](crate::predict).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PredictOptions {
    /// What the label column holds; by default its values tell.
    pub kind: Option<TargetKind>,
    /// Trains no network, neither for the vectors nor on the labels, and grows fewer trees.
    pub quick: bool,
    /// The root of every random stream. One seed gives the same bytes at any thread count.
    pub seed: u64,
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

    /// `options`, changed so that the network keeps its numbers as they were read. Without that, the learners see
    /// only their ten bins.
    pub fn read_options(mut options: ReadOptions) -> ReadOptions {
        options.keep_table = true;
        options
    }

    pub(super) fn embedder(&self) -> Embedder {
        let embedder = Embedder::default().dim(DIM).seed(self.seed);
        if self.quick { embedder.set("steps", 0) } else { embedder }
    }
}
