//! SDNE (Wang, Cui and Zhu, 2016): an autoencoder of the adjacency rows, whose codes are drawn together along edges.

use nettention_graph::Graph;
use nettention_random::Stream;
use nettention_tensor::{Tape, Var};
use serde::{Deserialize, Serialize};

use super::inputs::{EdgeSampler, adjacency, require_edges, require_memory};
use super::row_autoencoder::{RowAutoencoder, batch_pairs, sum_of_squares};
use super::training::{Trainable, Trainer};
use crate::settings::{Configure, within};
use crate::{Error, Fitted, Method, Run, Settings};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Sdne {
    hidden: usize,
    /// The weight of first-order proximity.
    alpha: f64,
    /// The factor on an edge's reconstruction error.
    beta: f64,
    /// The weight decay.
    nu: f64,
    steps: usize,
    learning_rate: f64,
}

impl Default for Sdne {
    fn default() -> Self {
        Self { hidden: 255, alpha: 1.0, beta: 10.0, nu: 1e-4, steps: 600, learning_rate: 0.003 }
    }
}

impl Configure for Sdne {
    fn check(&self) -> Result<(), Error> {
        within("hidden", self.hidden, 1, 8192)?;
        within("alpha", self.alpha, 0.0, 1e4)?;
        within("beta", self.beta, 1.0, 1e3)?;
        within("nu", self.nu, 0.0, 10.0)?;
        within("steps", self.steps, 0, 1_000_000)?;
        within("learning_rate", self.learning_rate, 1e-6, 10.0)
    }
}

struct Layers {
    settings: Sdne,
    autoencoder: RowAutoencoder,
    edges: EdgeSampler,
    pairs: usize,
}

impl Trainable for Layers {
    fn loss<'a>(&'a self, tape: &mut Tape<'a>, rng: &mut Stream) -> Var {
        let batch = self.edges.ends(self.pairs, rng);
        let (codes, second_order) =
            self.autoencoder.reconstruct(tape, &batch, self.settings.beta as f32, rng);
        let [first, second] =
            [0, self.pairs].map(|top| tape.slice(codes, top..top + self.pairs, 0..tape.shape(codes).1));
        let gaps = tape.sub(first, second);
        let first_order = sum_of_squares(tape, gaps);
        tape.add_scaled(second_order, self.settings.alpha as f32 / self.pairs as f32, first_order)
    }

    fn vectors<'a>(&'a self, tape: &mut Tape<'a>) -> Var {
        // All codes share a large part, which would hide their differences once rows have unit length.
        let codes = self.autoencoder.all_codes(tape);
        let mean = tape.column_means(codes);
        let negated = tape.scale(mean, -1.0);
        tape.add_row(codes, negated)
    }
}

impl Method for Sdne {
    fn fit(&self, graph: &Graph, run: &Run) -> Result<Fitted, Error> {
        run.check()?;
        require_edges("sdne", graph)?;
        let nodes = graph.node_count();
        require_memory("sdne", &RowAutoencoder::matrices((nodes, nodes), self.hidden, run.dim))?;
        let trainer = Trainer::new(run, |init| Layers {
            settings: *self,
            autoencoder: RowAutoencoder::new(init, "edges", adjacency(graph), self.hidden, run.dim),
            edges: EdgeSampler::new(graph),
            pairs: batch_pairs(nodes),
        });
        trainer.adam(run, self.steps, self.learning_rate, self.nu).map(Fitted::new)
    }

    fn settings(&self) -> Settings {
        self.to_settings()
    }
}
