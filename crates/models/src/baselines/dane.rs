//! DANE (Gao and Huang, 2018): one autoencoder of high-order proximity and one of the attributes, whose codes agree
//! along edges and with each other.

use nettention_graph::{Graph, Sparse};
use nettention_random::{Stream, stream};
use nettention_tensor::kernel::{normalise, product};
use nettention_tensor::{Tape, Var};
use serde::{Deserialize, Serialize};

use super::inputs::{from_rows, require_attributes, require_edges, require_memory, sample_nodes};
use super::row_autoencoder::{RowAutoencoder, batch_pairs};
use super::training::{Trainable, Trainer, attraction, halves};
use crate::settings::{Configure, within};
use crate::weighting::weighted;
use crate::{Error, Fitted, Method, Run, Settings};

/// Nodes of a batch among which the most negative is sought.
const CANDIDATES: usize = 128;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Dane {
    hidden: usize,
    /// The highest power of the transition matrix.
    order: usize,
    /// The walks from each node that estimate those powers.
    walks: usize,
    first_order: f64,
    consistency: f64,
    steps: usize,
    learning_rate: f64,
}

impl Default for Dane {
    fn default() -> Self {
        Self {
            hidden: 191,
            order: 10,
            walks: 10,
            first_order: 0.1,
            consistency: 0.01,
            steps: 450,
            learning_rate: 0.002,
        }
    }
}

impl Configure for Dane {
    fn check(&self) -> Result<(), Error> {
        within("hidden", self.hidden, 1, 8192)?;
        within("order", self.order, 1, 100)?;
        within("walks", self.walks, 1, 1000)?;
        within("first_order", self.first_order, 0.0, 1e3)?;
        within("consistency", self.consistency, 0.0, 1e3)?;
        within("steps", self.steps, 0, 1_000_000)?;
        within("learning_rate", self.learning_rate, 1e-6, 10.0)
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
        let mut counts = from_rows(graph.node_count(), (0..graph.node_count() as u32).map(visits));
        for span in counts.proper_indptr().into_owned().windows(2) {
            normalise(&mut counts.data_mut()[span[0]..span[1]]);
        }
        counts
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

impl Trainable for Layers<'_> {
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

impl Method for Dane {
    fn fit(&self, graph: &Graph, run: &Run) -> Result<Fitted, Error> {
        run.check()?;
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
        trainer.adam(run, self.steps, self.learning_rate, 0.0).map(Fitted::new)
    }

    fn settings(&self) -> Settings {
        self.to_settings()
    }

    fn revision(&self) -> u32 {
        2
    }
}
