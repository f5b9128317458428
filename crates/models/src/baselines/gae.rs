//! GAE and VGAE (Kipf and Welling, 2016).

use nettention_graph::Graph;
use serde::{Deserialize, Serialize};

use super::graph_autoencoder::Design;
use crate::settings::{Configure, within};
use crate::{Error, Fitted, Method, Run, Settings};

pub type Gae = Autoencoder<false>;
pub type Vgae = Autoencoder<true>;

#[derive(Debug, Serialize, Deserialize)]
pub struct Autoencoder<const VARIATIONAL: bool> {
    hidden: Option<usize>,
    epochs: usize,
    learning_rate: Option<f64>,
    masking: f64,
    length: f64,
}

impl<const VARIATIONAL: bool> Default for Autoencoder<VARIATIONAL> {
    fn default() -> Self {
        Self { hidden: None, epochs: 200, learning_rate: None, masking: 0.0, length: 0.0 }
    }
}

impl<const VARIATIONAL: bool> Autoencoder<VARIATIONAL> {
    fn design(&self) -> Design {
        let Self { hidden, masking, length, .. } = *self;
        Design { hidden, variational: VARIATIONAL, masking, length, attention: None }
    }
}

impl<const VARIATIONAL: bool> Configure for Autoencoder<VARIATIONAL> {
    fn check(&self) -> Result<(), Error> {
        within("epochs", self.epochs, 0, 1_000_000)?;
        within("learning_rate", self.learning_rate.unwrap_or(1.0), 1e-6, 10.0)?;
        self.design().check()
    }
}

impl<const VARIATIONAL: bool> Method for Autoencoder<VARIATIONAL> {
    fn fit(&self, graph: &Graph, run: &Run) -> Result<Fitted, Error> {
        let design = self.design();
        design.check_graph(if VARIATIONAL { "vgae" } else { "gae" }, graph, run)?;
        let rate = self.learning_rate.unwrap_or(design.usual_rate(run));
        design.trainer(graph, None, run).adam(run, self.epochs, rate, 0.0).map(Fitted::new)
    }

    fn settings(&self) -> Settings {
        self.to_settings()
    }
}
