//! DANE (Gao and Huang, 2018): one autoencoder of high-order proximity and one of the attributes, whose codes agree
//! along edges and with each other.

use ndarray::Array2;
use nettention_graph::{Graph, Sparse};
use nettention_method::{require_memory, settings};
use nettention_projection::sparse::{from_rows, unit_rows};
use nettention_projection::weighted;
use nettention_random::{Stream, stream};
use nettention_tensor::kernel::product;
use nettention_tensor::{Tape, Var};

use crate::inputs::{require_attributes, require_edges, sample_nodes};
use crate::network::{Network, Trainer, attraction, halves};
use crate::row_autoencoder::{RowAutoencoder, batch_pairs};
use crate::{Error, Run, Transductive};

/// Nodes of a batch among which the most negative is sought.
const CANDIDATES: usize = 128;

settings! {
    /// Two coupled autoencoders, of proximity and of attributes.
    pub struct Dane {
        /// The width of the hidden layer.
        hidden: usize = 191, 1..=8192;
        /// The highest power of the transition matrix.
        order: usize = 10, 1..=100;
        /// The walks from each node that estimate those powers.
        walks: usize = 10, 1..=1000;
        /// The weight of the loss that draws linked nodes together.
        first_order: f64 = 0.1, 0.0..=1e3;
        /// The weight of the loss that draws a node's two codes together.
        consistency: f64 = 0.01, 0.0..=1e3;
        /// Batches to train on.
        steps: usize = 450, 0..=1_000_000;
        /// Adam's rate.
        learning_rate: f64 = 0.002, 1e-6..=10.0;
    }
}

impl Dane {
    /// Unit rows of `E + E² + ... + E^order`, counted on walks so that they stay sparse.
    fn proximity(&self, graph: &Graph, seed: u64) -> Sparse {
        let visits = |root: u32| {
            let (mut rng, mut walk) = (stream(seed, "proximity", root.into()), vec![0; self.order + 1]);
            let mut visits = Vec::new();
            for _ in 0..self.walks {
                graph.walk(root, &mut walk, &mut rng);
                visits.extend(walk[1..].iter().map(|&node| (node, 1.0)));
            }
            visits
        };
        unit_rows(from_rows(graph.node_count(), (0..graph.node_count() as u32).map(visits)))
    }
}

struct Layers<'g> {
    settings: Dane,
    graph: &'g Graph,
    /// Of the proximities, and of the attributes.
    autoencoders: [RowAutoencoder; 2],
    dim: usize,
}

impl Layers<'_> {
    /// A node's two codes attract each other, and each repels the other kind's code that is least like it.
    fn consistency(tape: &mut Tape, codes: [Var; 2]) -> Var {
        let count = tape.shape(codes[0]).0 as u32;
        let own = tape.pair_dot(codes[0], codes[1], (0..count).map(|node| (node, node)).collect());
        let mut loss = attraction(tape, own);
        for (one, other) in [(codes[0], codes[1]), (codes[1], codes[0])] {
            let candidates = tape.value(other).slice_move(ndarray::s![..CANDIDATES.min(count as usize), ..]);
            let likeness = product(tape.value(one), candidates.t());
            let least = likeness.rows().into_iter().map(|row| {
                (0..).zip(row).min_by(|a, b| a.1.total_cmp(b.1)).map_or(0, |(candidate, _)| candidate)
            });
            let logits = tape.pair_dot(one, other, (0..).zip(least).collect());
            let repulsion = tape.mean_softplus(logits);
            loss = tape.add(loss, repulsion);
        }
        loss
    }
}

impl Network for Layers<'_> {
    fn loss<'a>(&'a self, tape: &mut Tape<'a>, rng: &mut Stream) -> Var {
        let mut batch = sample_nodes(self.graph.node_count(), batch_pairs(self.graph.node_count()), rng);
        let pairs = batch.len();
        for at in 0..pairs {
            batch.push(self.graph.step(batch[at], rng));
        }
        let sides = self.autoencoders.each_ref().map(|side| side.reconstruct(tape, &batch, 1.0, rng));
        let consistency = Self::consistency(tape, sides.map(|(codes, _)| codes));
        let mut loss = tape.scale(consistency, self.settings.consistency as f32);
        for (codes, error) in sides {
            let logits = tape.pair_dot(codes, codes, halves(pairs));
            let linked = attraction(tape, logits);
            // The batch's first nodes are random, so next ones are hardly ever linked.
            let strangers = (0..pairs as u32).map(|row| (row, (row + 1) % pairs as u32)).collect();
            let logits = tape.pair_dot(codes, codes, strangers);
            let unlinked = tape.mean_softplus(logits);
            let first_order = tape.add(linked, unlinked);
            let side = tape.add_scaled(error, self.settings.first_order as f32, first_order);
            loss = tape.add(loss, side);
        }
        loss
    }

    fn vectors<'a>(&'a self, tape: &mut Tape<'a>) -> Var {
        let sides = self.autoencoders.each_ref().map(|side| {
            let codes = side.all_codes(tape);
            tape.normalise_rows(codes)
        });
        let joined = tape.concat(&sides);
        tape.slice(joined, 0..self.graph.node_count(), 0..self.dim)
    }
}

impl Transductive for Dane {
    const REVISION: u32 = 2;

    fn learn(&self, graph: &Graph, run: &Run) -> Result<Array2<f32>, Error> {
        require_edges("dane", graph)?;
        require_attributes("dane", graph)?;
        let ((nodes, columns), half) = (graph.attributes().matrix().shape(), run.dim.div_ceil(2));
        let [weights, codes] = RowAutoencoder::matrices((2 * nodes, nodes + columns), self.hidden, half);
        require_memory("dane", &[weights, codes, (4 * nodes, nodes.min(self.walks * self.order))])?;
        run.stage("walking", 0)?;
        let sides =
            [("proximity", self.proximity(graph, run.seed)), ("attributes", weighted(graph.attributes()))];
        let trainer = Trainer::new(run, |init| {
            let side = |(name, rows)| RowAutoencoder::new(init, name, rows, self.hidden, half);
            Layers { settings: *self, graph, autoencoders: sides.map(side), dim: run.dim }
        });
        trainer.adam(self.steps, self.learning_rate, 0.0)
    }
}
