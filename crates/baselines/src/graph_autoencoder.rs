//! The network behind GAE, VGAE and AVGAE: a two-layer GCN whose inner products predict the edges.

use std::sync::Arc;

use nettention_graph::{Graph, Pair, Sparse};
use nettention_method::require_memory;
use nettention_nn::{Convolution, Init, RowAttention};
use nettention_random::Stream;
use nettention_tensor::{Param, SparseOperand, Tape, Var};
use rand::Rng;
use rand::distributions::Uniform;

use crate::inputs::{adjacency, features, has_attributes, require_edges, sample_nodes};
use crate::network::{Network, Trainer, attraction};
use crate::{Error, Run};

/// Random pairs for each edge: one for each of its directions.
const NEGATIVES: usize = 2;
/// The paper's rate of Adam, and the width of the hidden layer that it is for.
const RATE: (f64, usize) = (0.01, 32);

/// Two nodes and a weight.
type Edge = (u32, u32, f32);

/// What sets the three methods apart.
#[derive(Clone, Copy)]
pub struct Design {
    /// The width of the hidden layer, if not twice that of the vectors.
    pub hidden: Option<usize>,
    /// Whether codes are Gaussians, not points.
    pub variational: bool,
    /// The share of the edges that each epoch hides from the encoder and has it predict. With 0 it sees and
    /// predicts them all.
    pub masking: f64,
    /// The length that rows are given before the means' last neighbour sum; 0 leaves them alone.
    pub length: f64,
    pub attention: Option<Attention>,
}

#[derive(Clone, Copy)]
pub struct Attention {
    pub heads: usize,
    /// How many nodes each node attends to, if not all.
    pub keys: Option<usize>,
    /// The factor on the attention's output.
    pub weight: f64,
    /// Whether a node's own GCN output is added to that.
    pub residual: bool,
}

impl Design {
    fn width(&self, run: &Run) -> usize {
        self.hidden.unwrap_or(2 * run.dim)
    }

    /// A rate for Adam. It falls as the hidden layer widens, since the paper's would silence all its units.
    pub fn usual_rate(&self, run: &Run) -> f64 {
        RATE.0 * (RATE.1 as f64 / self.width(run) as f64).sqrt().min(1.0)
    }

    pub fn check_graph(&self, method: &str, graph: &Graph, run: &Run) -> Result<(), Error> {
        require_edges(method, graph)?;
        let (nodes, width) = (graph.node_count(), self.width(run));
        let inputs = if has_attributes(graph) { graph.attributes().matrix().cols() } else { nodes };
        let attention = self.attention.map_or(0, |own| 10 * (run.dim + own.heads * own.keys.unwrap_or(0)));
        require_memory(method, &[(nodes, 5 * width + 10 * run.dim + attention), (4 * inputs, width)])
    }

    /// For a graph that passed [`Self::check_graph`]. `keys` lists each node's keys in turn, unless they are all nodes.
    pub fn trainer<'a>(
        self,
        graph: &Graph,
        keys: Option<Vec<u32>>,
        run: &'a Run,
    ) -> Trainer<'a, GraphAutoencoder> {
        let (features, width) = (features(graph), self.width(run));
        let looped = &adjacency(graph) + &Sparse::eye(graph.node_count());
        Trainer::new(run, |init| {
            let output = |init: &mut Init, name: &str| Output {
                weight: init.glorot(name, (width, run.dim)),
                attention: self
                    .attention
                    .map(|attention| RowAttention::new(init, name, run.dim, attention.heads)),
            };
            GraphAutoencoder {
                design: self,
                hidden: Convolution::new(init, "hidden", features.cols(), width),
                mean: output(init, "mean"),
                log_spread: self.variational.then(|| output(init, "spread")),
                mixing: Arc::new(SparseOperand::reused(normalised(looped.clone()))),
                looped,
                features: SparseOperand::reused(features),
                edges: graph.weighted_edges().collect(),
                keys,
            }
        })
    }
}

/// `D^-½ A D^-½`.
fn normalised(mut matrix: Sparse) -> Sparse {
    let scales: Vec<f32> =
        matrix.outer_iterator().map(|row| row.data().iter().sum::<f32>().sqrt().recip()).collect();
    for (mut row, scale) in matrix.outer_iterator_mut().zip(&scales) {
        row.iter_mut().for_each(|(column, weight)| *weight *= scale * scales[column]);
    }
    matrix
}

/// As many pairs as there are edges, each edge about as often as its weight says. Equal weights give each once.
fn by_weight(edges: &[Edge], rng: &mut Stream) -> Vec<Pair> {
    let mut pairs = Vec::with_capacity((1 + NEGATIVES) * edges.len());
    if edges.iter().all(|edge| edge.2 == edges[0].2) {
        pairs.extend(edges.iter().map(|&(a, b, _)| (a, b)));
        return pairs;
    }
    let mean = edges.iter().map(|edge| f64::from(edge.2)).sum::<f64>() / edges.len() as f64;
    let mut due: f64 = rng.r#gen();
    for &(a, b, weight) in edges {
        due += f64::from(weight) / mean;
        pairs.resize(due as usize, (a, b));
    }
    pairs
}

pub struct GraphAutoencoder {
    design: Design,
    /// The adjacency matrix with a loop at every node.
    looped: Sparse,
    mixing: Arc<SparseOperand>,
    features: SparseOperand,
    edges: Vec<Edge>,
    keys: Option<Vec<u32>>,
    hidden: Convolution,
    mean: Output,
    log_spread: Option<Output>,
}

/// The second layer, for the means or the spreads.
struct Output {
    weight: Param,
    attention: Option<RowAttention>,
}

/// What both outputs are computed from.
struct Hidden {
    values: Var,
    mixing: Arc<SparseOperand>,
}

impl GraphAutoencoder {
    /// The graph that an epoch's encoder sees, and the edges that it must predict.
    fn task(&self, rng: &mut Stream) -> (Arc<SparseOperand>, Vec<Pair>) {
        if self.design.masking == 0.0 {
            return (self.mixing.clone(), by_weight(&self.edges, rng));
        }
        let count = (self.design.masking * self.edges.len() as f64).ceil() as usize;
        let masked: Vec<Edge> = sample_nodes(self.edges.len(), count, rng)
            .iter()
            .map(|&edge| self.edges[edge as usize])
            .collect();
        let mut rest = self.looped.clone();
        for &(a, b, _) in &masked {
            rest[[a as usize, b as usize]] = 0.0;
            rest[[b as usize, a as usize]] = 0.0;
        }
        (Arc::new(SparseOperand::new(normalised(rest))), by_weight(&masked, rng))
    }

    fn hidden<'a>(&'a self, tape: &mut Tape<'a>, mixing: Arc<SparseOperand>) -> Hidden {
        let values = self.hidden.forward_sparse(tape, mixing.clone(), &self.features);
        Hidden { values: tape.relu(values), mixing }
    }

    /// The means or the log spreads: AVGAE's Eq. 3 or Eq. 4 if there is attention.
    fn output<'a>(&'a self, tape: &mut Tape<'a>, output: &Output, hidden: &Hidden, length: f64) -> Var {
        let weight = tape.param(output.weight);
        let mut rows = tape.matmul(hidden.values, weight);
        if length > 0.0 {
            let unit = tape.normalise_rows(rows);
            rows = tape.scale(unit, length as f32);
        }
        let own = tape.sparse_matmul(hidden.mixing.clone(), rows);
        let Some((layer, attention)) = output.attention.as_ref().zip(self.design.attention) else {
            return own;
        };
        let others = match &self.keys {
            Some(keys) => layer.forward_among(tape, own, keys),
            None => layer.forward(tape, own),
        };
        let weight = attention.weight as f32;
        if attention.residual { tape.add_scaled(own, weight, others) } else { tape.scale(others, weight) }
    }

    /// The cross-entropy of the edges plus that of random pairs, which estimates Kipf and Welling's reweighted sum
    /// over all pairs. A pair's chance is the sigmoid of its inner product (AVGAE's Eq. 6).
    fn reconstruction(&self, tape: &mut Tape, codes: Var, mut pairs: Vec<Pair>, rng: &mut Stream) -> Var {
        let (edges, nodes) = (pairs.len(), self.looped.rows() as u32);
        let anyone = Uniform::new(0, nodes);
        // First ends in turn from a random start: as uniform as independent draws, and kinder to the cache.
        let firsts = (rng.sample(anyone)..nodes).chain((0..nodes).cycle()).take(NEGATIVES * edges);
        pairs.extend(firsts.map(|first| (first, rng.sample(anyone))));
        let total = pairs.len();
        let logits = tape.pair_dot(codes, codes, pairs);
        let (linked, random) = (tape.slice(logits, 0..edges, 0..1), tape.slice(logits, edges..total, 0..1));
        let (linked, random) = (attraction(tape, linked), tape.mean_softplus(random));
        tape.add(linked, random)
    }
}

impl Network for GraphAutoencoder {
    /// The negated variational bound (AVGAE's Eq. 5) of codes drawn by its Eq. 1 and Eq. 2, or the reconstruction alone.
    fn loss<'a>(&'a self, tape: &mut Tape<'a>, rng: &mut Stream) -> Var {
        let (mixing, edges) = self.task(rng);
        let hidden = self.hidden(tape, mixing);
        let mean = self.output(tape, &self.mean, &hidden, self.design.length);
        let Some(output) = &self.log_spread else { return self.reconstruction(tape, mean, edges, rng) };
        let log_spread = self.output(tape, output, &hidden, 0.0);
        let codes = tape.sample_gaussian(mean, log_spread, rng.r#gen());
        let reconstruction = self.reconstruction(tape, codes, edges, rng);
        let divergence = tape.gaussian_divergence(mean, log_spread);
        // The reconstruction is a mean over all pairs of nodes.
        tape.add_scaled(reconstruction, (self.looped.rows() as f32).powi(-2), divergence)
    }

    fn vectors<'a>(&'a self, tape: &mut Tape<'a>) -> Var {
        let hidden = self.hidden(tape, self.mixing.clone());
        self.output(tape, &self.mean, &hidden, self.design.length)
    }
}
