//! NETTENTION: a walk autoencoder and an attribute autoencoder, tied by a Wasserstein critic.
//!
//! `network` is the paper, and all of its preset. The tuned preset (`tuned`) joins `parts` into an `assembly`, and
//! `selection` chooses among them. One part comes from the paper's network, as `tied_network` changes it.

mod assembly;
mod network;
mod parts;
mod selection;
mod settings;
mod tied_network;
mod tuned;

pub(crate) use assembly::Assembly;
use nettention_graph::Graph;
pub(crate) use settings::Nettention;
use settings::TableStart;

use crate::settings::Configure;
use crate::{Error, Fitted, Method, Preset, Run, Settings};

impl Method for Nettention {
    fn fit(&self, graph: &Graph, run: &Run) -> Result<Fitted, Error> {
        self.check()?;
        run.check()?;
        if graph.node_count() == 0 {
            return Err(Error::Unsuitable("the graph has no nodes".into()));
        }
        // From inside the pool, each of the many small parallel loops starts without waking a thread.
        rayon::scope(|_| match self.preset {
            Preset::Tuned => tuned::fit(self, graph, run),
            Preset::Paper => network::paper::fit(self, graph, run),
        })
    }

    fn settings(&self) -> Settings {
        self.to_settings()
    }

    fn places_new_nodes(&self) -> bool {
        self.preset == Preset::Tuned
    }

    fn revision(&self) -> u32 {
        match self.preset {
            Preset::Tuned => 3,
            Preset::Paper if self.table_start == Some(TableStart::Random) => 1,
            Preset::Paper => 2,
        }
    }
}
