//! NETTENTION: a walk autoencoder and an attribute autoencoder, tied by a Wasserstein critic.
//!
//! Both presets run Algorithm 1 in `trainer`. `paper` adds little to it; `tuned` builds a model around it.

mod crosses;
mod encoders;
mod head;
mod metric;
mod network;
mod own_code;
mod paper;
mod search;
mod settings;
mod stages;
mod structure;
mod trainer;
mod training;
mod tuned;
mod validation;
mod walker;
mod walks;

use nettention_graph::Graph;
pub(crate) use settings::Nettention;
pub(crate) use stages::NettentionStages;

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
            Preset::Paper => paper::fit(self, graph, run),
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
            Preset::Tuned => 2,
            Preset::Paper => 1,
        }
    }
}
