//! GAE and VGAE (Kipf and Welling, 2016).

use ndarray::Array2;
use nettention_graph::Graph;
use nettention_method::{Configure, settings};
use serde::{Deserialize, Serialize};

use crate::graph_autoencoder::Design;
use crate::{Error, Run, Transductive};

settings! {
    /// A graph autoencoder: a two-layer GCN whose inner products predict the edges.
    pub struct Gae {
        /// The width of the hidden layer, if not twice that of the vectors.
        hidden: Option<usize> = None, 1..=8192;
        /// Passes over the whole graph.
        epochs: usize = 200, 0..=1_000_000;
        /// Adam's rate, if not the paper's, lowered for a wide hidden layer.
        learning_rate: Option<f64> = None, 1e-6..=10.0;
        /// The share of the edges that each epoch hides from the encoder and has it predict.
        masking: f64 = 0.0, 0.0..=1.0;
        /// The length that rows are given before the last neighbour sum; 0 leaves them alone.
        length: f64 = 0.0, 0.0..=100.0;
    }
}

/// A [`Gae`] whose codes are Gaussians.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Vgae(pub Gae);

impl Gae {
    fn fit(&self, name: &str, variational: bool, graph: &Graph, run: &Run) -> Result<Array2<f32>, Error> {
        let Self { hidden, epochs, learning_rate, masking, length } = *self;
        let design = Design { hidden, variational, masking, length, attention: None };
        design.check_graph(name, graph, run)?;
        design.trainer(graph, None, run).adam(epochs, learning_rate.unwrap_or(design.usual_rate(run)), 0.0)
    }
}

impl Transductive for Gae {
    fn learn(&self, graph: &Graph, run: &Run) -> Result<Array2<f32>, Error> {
        self.fit("gae", false, graph, run)
    }
}

impl Configure for Vgae {
    fn check(&self) -> Result<(), Error> {
        self.0.check()
    }
}

impl Transductive for Vgae {
    fn learn(&self, graph: &Graph, run: &Run) -> Result<Array2<f32>, Error> {
        self.0.fit("vgae", true, graph, run)
    }
}
