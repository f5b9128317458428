//! Unsupervised GraphSAGE (Hamilton, Ying and Leskovec, 2017), with two layers of mean aggregators.

use std::collections::HashMap;

use ndarray::Array2;
use nettention_graph::{Graph, Sparse};
use nettention_method::{require_memory, settings};
use nettention_nn::{Convolution, Init};
use nettention_projection::sparse::{from_rows, select_rows};
use nettention_random::Stream;
use nettention_tensor::{Param, SparseOperand, Tape, Var};
use rand::Rng;
use rand_distr::WeightedAliasIndex;

use crate::inputs::{features, require_edges, steps_from, transitions};
use crate::network::{Network, Trainer, attraction, halves};
use crate::{Error, Run, Transductive};

/// The most neighbours that a node reads in the first and second layer during training.
const FAN_OUT: [usize; 2] = [25, 10];

settings! {
    /// Unsupervised GraphSAGE with mean aggregators.
    pub struct Sage {
        /// The width of the hidden layer.
        hidden: usize = 256, 2..=8192;
        /// Nodes up to this many steps apart on a walk attract each other.
        walk_length: usize = 5, 1..=100;
        /// The random nodes of a step.
        negatives: usize = 20, 1..=1000;
        /// What they weigh together, against 1 for the pair. In the paper it is their number.
        negative_weight: f64 = 1.0, 0.0..=1e3;
        /// The pairs of a step.
        batch: usize = 512, 1..=65_536;
        /// Batches to train on.
        steps: usize = 100, 0..=1_000_000;
        /// Adam's rate.
        learning_rate: f64 = 0.001, 1e-6..=10.0;
    }
}

/// Half of its outputs come from the node, and half from its neighbours' mean.
struct Layer {
    own: Param,
    neighbours: Convolution,
}

impl Layer {
    fn new(init: &mut Init, name: &str, inputs: usize, outputs: usize) -> Self {
        let own = init.glorot(&format!("{name}.own"), (inputs, outputs / 2));
        Self { own, neighbours: Convolution::new(init, name, inputs, outputs.div_ceil(2)) }
    }
}

/// The nodes that a layer reads in order to compute some others.
struct Reach {
    nodes: Vec<u32>,
    /// Where each computed node is in `nodes`.
    own: Vec<u32>,
    /// `[computed, nodes]`: the mean of the neighbours.
    means: Sparse,
}

impl Reach {
    fn sampled(graph: &Graph, computed: &[u32], fan_out: usize, rng: &mut Stream) -> Self {
        let (mut nodes, mut positions) = (Vec::new(), HashMap::new());
        let mut position = |node: u32| {
            *positions.entry(node).or_insert_with(|| {
                nodes.push(node);
                nodes.len() as u32 - 1
            })
        };
        let own = computed.iter().map(|&node| position(node)).collect();
        let mean = |&node: &u32| {
            let mut row = if graph.degree(node) > fan_out {
                (0..fan_out).map(|_| (graph.step(node, rng), 1.0 / fan_out as f32)).collect()
            } else {
                steps_from(graph, node)
            };
            row.iter_mut().for_each(|entry| entry.0 = position(entry.0));
            row
        };
        let rows: Vec<_> = computed.iter().map(mean).collect();
        Self { means: from_rows(nodes.len(), rows), nodes, own }
    }

    fn whole(graph: &Graph) -> Self {
        let nodes: Vec<u32> = (0..graph.node_count() as u32).collect();
        Self { own: nodes.clone(), nodes, means: transitions(graph) }
    }
}

struct Layers<'g> {
    settings: Sage,
    graph: &'g Graph,
    features: Sparse,
    noise: WeightedAliasIndex<f64>,
    layers: [Layer; 2],
}

impl Layers<'_> {
    /// `first` computes the nodes that `second` reads.
    fn encode(&self, tape: &mut Tape, first: Reach, second: Reach) -> Var {
        let rows = |nodes: &[u32]| SparseOperand::new(select_rows(&self.features, nodes));
        let weight = tape.param(self.layers[0].own);
        let own = tape.sparse_matmul(rows(&second.nodes), weight);
        let near = self.layers[0].neighbours.forward_sparse(
            tape,
            SparseOperand::new(first.means),
            rows(&first.nodes),
        );
        let hidden = tape.concat(&[own, near]);
        let hidden = tape.relu(hidden);

        let (own, weight) = (tape.gather(hidden, &second.own), tape.param(self.layers[1].own));
        let own = tape.matmul(own, weight);
        let near = self.layers[1].neighbours.forward(tape, SparseOperand::new(second.means), hidden);
        let codes = tape.concat(&[own, near]);
        tape.normalise_rows(codes)
    }
}

impl Network for Layers<'_> {
    fn loss<'a>(&'a self, tape: &mut Tape<'a>, rng: &mut Stream) -> Var {
        let Sage { batch: pairs, negatives, walk_length, .. } = self.settings;
        let mut batch: Vec<u32> =
            (0..pairs).map(|_| rng.gen_range(0..self.graph.node_count() as u32)).collect();
        for at in 0..pairs {
            batch.push(
                (0..rng.gen_range(1..=walk_length)).fold(batch[at], |here, _| self.graph.step(here, rng)),
            );
        }
        batch.extend((0..negatives).map(|_| rng.sample(&self.noise) as u32));
        let second = Reach::sampled(self.graph, &batch, FAN_OUT[1], rng);
        let first = Reach::sampled(self.graph, &second.nodes, FAN_OUT[0], rng);
        let codes = self.encode(tape, first, second);

        let together = tape.pair_dot(codes, codes, halves(pairs));
        let together = attraction(tape, together);
        let [roots, noise] =
            [0..pairs, 2 * pairs..batch.len()].map(|rows| tape.slice(codes, rows, 0..tape.shape(codes).1));
        let apart = tape.matmul_transposed(roots, noise);
        let apart = tape.mean_softplus(apart);
        tape.add_scaled(together, self.settings.negative_weight as f32, apart)
    }

    fn vectors<'a>(&'a self, tape: &mut Tape<'a>) -> Var {
        self.encode(tape, Reach::whole(self.graph), Reach::whole(self.graph))
    }
}

impl Transductive for Sage {
    fn learn(&self, graph: &Graph, run: &Run) -> Result<Array2<f32>, Error> {
        require_edges("sage", graph)?;
        let (features, nodes) = (features(graph), graph.node_count());
        require_memory(
            "sage",
            &[(nodes + 2 * self.batch, 5 * self.hidden + 4 * run.dim), (4 * features.cols(), self.hidden)],
        )?;
        let degrees = (0..nodes as u32).map(|node| (graph.degree(node) as f64).powf(0.75));
        let noise = WeightedAliasIndex::new(degrees.collect()).expect("the graph has an edge");
        let trainer = Trainer::new(run, |init| {
            let layers = [
                Layer::new(init, "first", features.cols(), self.hidden),
                Layer::new(init, "second", self.hidden, run.dim),
            ];
            Layers { settings: *self, graph, features, noise, layers }
        });
        trainer.adam(self.steps, self.learning_rate, 0.0)
    }
}
