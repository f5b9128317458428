//! AVGAE: a variational graph autoencoder whose means and spreads pass through multi-head attention (Eq. 3 and 4).
//!
//! It shares its network with VGAE: Eq. 1 to 6 are in the baselines' `graph_autoencoder.rs`.

mod keys;

use ndarray::Array2;
use nettention_baselines::graph_autoencoder::{Attention, Design};
use nettention_baselines::{Transductive, has_attributes};
use nettention_graph::Graph;
use nettention_method::settings;
use nettention_train::{Optimiser, Schedule};

use crate::{Error, Preset, Run};

/// The most nodes that may all attend to each other; beyond it a run would take days.
const MOST_NODES: usize = 50_000;
/// The paper's lowest rate as a share of its highest. It does not give the epochs between them.
const CYCLE: Schedule = Schedule::Cyclic { lowest: 3e-4, rise: 250 };

settings! {
    pub(crate) struct Avgae {
        /// `paper` also selects cyclic SGD in place of Adam.
        preset: Preset = Preset::Tuned;
        hidden: Option<usize> = None, 1..=8192;
        heads: usize = 2, 1..=64;
        /// How many of the nodes most like it a node attends to; 0 for all nodes.
        keys: usize = 5, 0..=1024;
        attention: f64 = 0.2, 0.0..=10.0;
        residual: bool = true;
        epochs: usize = 200, 0..=1_000_000;
        learning_rate: Option<f64> = None, 1e-6..=10.0;
        masking: f64 = 0.5, 0.0..=1.0;
        length: f64 = 1.6, 0.0..=100.0;
    }

    fn for_preset(preset: Preset) -> Self {
        match preset {
            Preset::Tuned => Self::default(),
            Preset::Paper => Self {
                preset,
                keys: 0,
                attention: 1.0,
                epochs: 3000,
                learning_rate: Some(1.0),
                masking: 0.0,
                length: 0.0,
                ..Self::default()
            },
        }
    }
}

impl Transductive for Avgae {
    fn learn(&self, graph: &Graph, run: &Run) -> Result<Array2<f32>, Error> {
        let Self {
            preset,
            hidden,
            heads,
            keys,
            attention: weight,
            residual,
            epochs,
            learning_rate,
            masking,
            length,
        } = *self;
        let nodes = graph.node_count();
        if keys == 0 && nodes > MOST_NODES {
            return Err(Error::Unsuitable(format!(
                "attention over all nodes is quadratic, so avgae takes at most {MOST_NODES} nodes with it, and this \
                 graph has {nodes}; set keys=5 to attend to the most similar nodes alone"
            )));
        }
        let attention = Some(Attention { heads, keys: (keys > 0).then_some(keys), weight, residual });
        let mut design = Design { hidden, variational: true, masking, length, attention };
        design.check_graph("avgae", graph, run)?;
        let similar = if keys == 0 {
            None
        } else if has_attributes(graph) {
            Some(keys::similar_nodes(graph.attributes(), keys, run)?)
        } else {
            run.note("without attributes no nodes are alike, so avgae runs without attention")?;
            design.attention = None;
            None
        };
        let trainer = design.trainer(graph, similar, run);
        let learning_rate = learning_rate.unwrap_or(design.usual_rate(run));
        match preset {
            Preset::Tuned => trainer.adam(epochs, learning_rate, 0.0),
            // Without clipping, the high rates diverge.
            Preset::Paper => trainer.train(
                epochs,
                |group| Optimiser::sgd(group, learning_rate as f32).with_clipping(1.0),
                CYCLE,
            ),
        }
    }
}
