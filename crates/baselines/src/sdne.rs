//! SDNE (Wang, Cui and Zhu, 2016): an autoencoder of the adjacency rows, whose codes are drawn together along edges.

use ndarray::Array2;
use nettention_graph::Graph;
use nettention_method::{require_memory, settings};
use nettention_random::Stream;
use nettention_tensor::{Tape, Var};

use crate::inputs::{EdgeSampler, adjacency, require_edges};
use crate::network::{Network, Trainer, centred};
use crate::row_autoencoder::{RowAutoencoder, batch_pairs, sum_of_squares};
use crate::{Error, Run, Transductive};

settings! {
    /// An autoencoder of the adjacency rows.
    pub struct Sdne {
        /// The width of the hidden layer.
        hidden: usize = 255, 1..=8192;
        /// The weight of first-order proximity.
        alpha: f64 = 1.0, 0.0..=1e4;
        /// The factor on an edge's reconstruction error.
        beta: f64 = 10.0, 1.0..=1e3;
        /// The weight decay.
        nu: f64 = 1e-4, 0.0..=10.0;
        /// Batches to train on.
        steps: usize = 600, 0..=1_000_000;
        /// Adam's rate.
        learning_rate: f64 = 0.003, 1e-6..=10.0;
    }
}

struct Layers {
    settings: Sdne,
    autoencoder: RowAutoencoder,
    edges: EdgeSampler,
    pairs: usize,
}

impl Network for Layers {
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
        centred(tape, codes)
    }
}

impl Transductive for Sdne {
    fn learn(&self, graph: &Graph, run: &Run) -> Result<Array2<f32>, Error> {
        require_edges("sdne", graph)?;
        let nodes = graph.node_count();
        require_memory("sdne", &RowAutoencoder::matrices((nodes, nodes), self.hidden, run.dim))?;
        let trainer = Trainer::new(run, |init| Layers {
            settings: *self,
            autoencoder: RowAutoencoder::new(init, "edges", adjacency(graph), self.hidden, run.dim),
            edges: EdgeSampler::new(graph),
            pairs: batch_pairs(nodes),
        });
        trainer.adam(self.steps, self.learning_rate, self.nu)
    }
}
