//! AVGAE: a variational graph autoencoder whose means and spreads pass through multi-head attention (Eq. 3 and 4).
//!
//! It shares its network with VGAE: Eq. 1 to 6 are in `baselines/graph_autoencoder.rs`.

mod keys;

use nettention_graph::Graph;
use nettention_train::{Optimiser, cyclic_rate};
use serde::{Deserialize, Serialize};

use crate::baselines::graph_autoencoder::{Attention, Design};
use crate::baselines::inputs::has_attributes;
use crate::settings::{Configure, within};
use crate::{Error, Fitted, Method, Preset, Run, Settings};

/// The most nodes that may all attend to each other; beyond it a run would take days.
const MOST_NODES: usize = 50_000;
/// The paper's lowest rate as a share of its highest.
const LOWEST_RATE: f32 = 3e-4;
/// The epochs from the lowest rate to the highest. The paper does not give them.
const RISE: usize = 250;

#[derive(Debug, Serialize, Deserialize)]
pub struct Avgae {
    /// `paper` also selects cyclic SGD in place of Adam.
    preset: Preset,
    hidden: Option<usize>,
    heads: usize,
    /// How many of the nodes most like it a node attends to; 0 for all nodes.
    keys: usize,
    attention: f64,
    residual: bool,
    epochs: usize,
    learning_rate: Option<f64>,
    masking: f64,
    length: f64,
}

impl Default for Avgae {
    fn default() -> Self {
        Self {
            preset: Preset::Tuned,
            hidden: None,
            heads: 2,
            keys: 5,
            attention: 0.2,
            residual: true,
            epochs: 200,
            learning_rate: None,
            masking: 0.5,
            length: 1.6,
        }
    }
}

impl Avgae {
    fn design(&self) -> Design {
        let Self { hidden, heads, keys, attention: weight, residual, masking, length, .. } = *self;
        let attention = Some(Attention { heads, keys: (keys > 0).then_some(keys), weight, residual });
        Design { hidden, variational: true, masking, length, attention }
    }
}

impl Configure for Avgae {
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

    fn check(&self) -> Result<(), Error> {
        within("heads", self.heads, 1, 64)?;
        within("keys", self.keys, 0, 1024)?;
        within("attention", self.attention, 0.0, 10.0)?;
        within("epochs", self.epochs, 0, 1_000_000)?;
        within("learning_rate", self.learning_rate.unwrap_or(1.0), 1e-6, 10.0)?;
        self.design().check()
    }
}

impl Method for Avgae {
    fn fit(&self, graph: &Graph, run: &Run) -> Result<Fitted, Error> {
        let Self { preset, keys, epochs, learning_rate, .. } = *self;
        let nodes = graph.node_count();
        if keys == 0 && nodes > MOST_NODES {
            return Err(Error::Unsuitable(format!(
                "attention over all nodes is quadratic, so avgae takes at most {MOST_NODES} nodes with it, and this \
                 graph has {nodes}; set keys=5 to attend to the most similar nodes alone"
            )));
        }
        let mut design = self.design();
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
        let vectors = match preset {
            Preset::Tuned => trainer.adam(run, epochs, learning_rate, 0.0),
            Preset::Paper => {
                let peak = learning_rate as f32;
                // Without clipping, the high rates diverge.
                let sgd = |group| Optimiser::sgd(group, peak).with_clipping(1.0);
                trainer.train(run, epochs, sgd, |epoch| cyclic_rate(epoch, LOWEST_RATE * peak, peak, RISE))
            }
        };
        vectors.map(Fitted::new)
    }

    fn settings(&self) -> Settings {
        self.to_settings()
    }
}
