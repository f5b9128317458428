//! NETTENTION: a walk autoencoder and an attribute autoencoder, tied by a Wasserstein critic.
//!
//! `network` is the paper, and all of its preset. The tuned preset (`tuned`) joins `parts` into an `assembly`, and
//! `selection` chooses among them. One part comes from the paper's network, as `tied_network` changes it.

mod assembly;
mod constants;
mod network;
mod parts;
mod selection;
mod settings;
mod tied_network;
mod tuned;

pub(crate) use assembly::Assembly;
use nettention_graph::Graph;
pub(crate) use settings::Nettention;

use crate::{Error, Fitted, Method, Preset, Run, Settings};
use nettention_method::{Configure, finite};

impl Method for Nettention {
    fn fit(&self, graph: &Graph, run: &Run) -> Result<Fitted, Error> {
        if graph.node_count() == 0 {
            return Err(Error::Unsuitable("the graph has no nodes".into()));
        }
        let fitted = run.start(|| match self.preset {
            Preset::Paper => network::paper::fit(self, graph, run),
            Preset::Tuned => tuned::fit(self, graph, run),
        })?;
        Ok(Fitted { vectors: finite(fitted.vectors)?, ..fitted })
    }

    fn settings(&self) -> Settings {
        self.to_settings()
    }

    fn places_new_nodes(&self) -> bool {
        self.preset == Preset::Tuned
    }

    fn revision(&self) -> u32 {
        3
    }
}
