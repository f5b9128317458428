//! Graph2Gauss (Bojchevski and Günnemann, 2018): an MLP turns attributes into Gaussians, whose divergences rank the
//! other nodes by their distance in the graph. The vectors are the means.

use ndarray::Array2;
use nettention_graph::{Graph, Sparse};
use nettention_method::{require_memory, settings};
use nettention_nn::Linear;
use nettention_projection::sparse::select_rows;
use nettention_random::Stream;
use nettention_tensor::{SparseOperand, Tape, Var};
use rand::Rng;

use crate::inputs::{features, require_edges, sample_nodes};
use crate::network::{Network, Trainer};
use crate::{Error, Run, Transductive};

/// Draws for a node at a given distance, before the anchor does without one.
const TRIES: usize = 8;

settings! {
    /// Graph2Gauss: the means of Gaussians that rank nodes by distance.
    pub struct G2g {
        /// The width of the hidden layer.
        hidden: usize = 512, 1..=8192;
        /// The distances that are told apart from all greater ones.
        hops: usize = 2, 1..=2;
        /// The anchors of a step.
        batch: usize = 256, 2..=65_536;
        /// Batches to train on.
        steps: usize = 200, 0..=1_000_000;
        /// Adam's rate.
        learning_rate: f64 = 0.001, 1e-6..=10.0;
    }
}

struct Layers<'g> {
    settings: G2g,
    graph: &'g Graph,
    linked: Vec<u32>,
    features: Sparse,
    hidden: Linear,
    mean: Linear,
    log_variance: Linear,
}

/// Pairs of an anchor and another node, as rows of `nodes`.
#[derive(Default)]
struct Batch {
    nodes: Vec<u32>,
    anchors: Vec<u32>,
    others: Vec<u32>,
    /// For each pair, how many of its anchor's other pairs are farther apart, and how many are nearer.
    ranks: Vec<[f32; 2]>,
}

impl Layers<'_> {
    /// The length of the shortest path, up to one more than `hops`.
    fn distance(&self, a: u32, b: u32) -> usize {
        let graph = self.graph;
        let (small, large) = if graph.degree(a) < graph.degree(b) { (a, b) } else { (b, a) };
        let meet = || graph.neighbours(small).iter().any(|&between| graph.has_edge(large, between));
        match () {
            () if a == b => 0,
            () if graph.has_edge(a, b) => 1,
            () if self.settings.hops == 1 || meet() => 2,
            () => 3,
        }
    }

    /// Node-anchored sampling: one node at each distance from each anchor. The far ones are other anchors.
    fn batch(&self, rng: &mut Stream) -> Batch {
        let picked = sample_nodes(self.linked.len(), self.settings.batch, rng);
        let mut batch =
            Batch { nodes: picked.iter().map(|&at| self.linked[at as usize]).collect(), ..Batch::default() };
        for row in 0..picked.len() {
            let (anchor, mut others) = (batch.nodes[row], Vec::new());
            for hops in 1..=self.settings.hops {
                let mut ends =
                    (0..TRIES).map(|_| (0..hops).fold(anchor, |here, _| self.graph.step(here, rng)));
                if let Some(end) = ends.find(|&end| self.distance(anchor, end) == hops) {
                    others.push(batch.nodes.len());
                    batch.nodes.push(end);
                }
            }
            let mut rows = (0..TRIES).map(|_| rng.gen_range(0..picked.len()));
            others.extend(rows.find(|&far| self.distance(anchor, batch.nodes[far]) > self.settings.hops));
            for (rank, &other) in others.iter().enumerate() {
                batch.anchors.push(row as u32);
                batch.others.push(other as u32);
                batch.ranks.push([(others.len() - 1 - rank) as f32, rank as f32]);
            }
        }
        batch
    }

    fn hidden(&self, tape: &mut Tape, rows: Sparse) -> Var {
        let hidden = self.hidden.forward_sparse(tape, SparseOperand::new(rows));
        tape.relu(hidden)
    }
}

/// `KL(other || anchor)` for each pair, as a column.
fn energies(tape: &mut Tape, mean: Var, log_variance: Var, batch: &Batch) -> Var {
    let [means, logs] = [mean, log_variance]
        .map(|table| [&batch.anchors, &batch.others].map(|rows| tape.gather(table, rows)));
    let log_ratio = tape.sub(logs[1], logs[0]);
    let ratio = tape.exp(log_ratio);
    let of_spreads = tape.sub(ratio, log_ratio);
    let (gap, precision) = (tape.sub(means[1], means[0]), tape.scale(logs[0], -1.0));
    let (gap, precision) = (tape.square(gap), tape.exp(precision));
    let of_means = tape.mul(gap, precision);
    let terms = tape.add(of_spreads, of_means);
    let sums = tape.row_sums(terms);
    let sums = tape.shift(sums, -(tape.shape(mean).1 as f32));
    tape.scale(sums, 0.5)
}

impl Network for Layers<'_> {
    /// The square-exponential loss: `E(nearer)² + e^-E(farther)` for every two pairs of an anchor.
    fn loss<'a>(&'a self, tape: &mut Tape<'a>, rng: &mut Stream) -> Var {
        let batch = self.batch(rng);
        let hidden = self.hidden(tape, select_rows(&self.features, &batch.nodes));
        let (mean, log_variance) = (self.mean.forward(tape, hidden), self.log_variance.forward(tape, hidden));
        let energies = energies(tape, mean, log_variance, &batch);
        let negated = tape.scale(energies, -1.0);
        let costs = [tape.square(energies), tape.exp(negated)];
        let (costs, counts) = (tape.concat(&costs), tape.constant(Array2::from(batch.ranks)));
        let costs = tape.mul(costs, counts);
        tape.mean(costs)
    }

    fn vectors<'a>(&'a self, tape: &mut Tape<'a>) -> Var {
        let hidden = self.hidden(tape, self.features.clone());
        self.mean.forward(tape, hidden)
    }
}

impl Transductive for G2g {
    fn learn(&self, graph: &Graph, run: &Run) -> Result<Array2<f32>, Error> {
        require_edges("g2g", graph)?;
        let (features, nodes) = (features(graph), graph.node_count());
        let rows = (nodes + 20 * self.batch.min(nodes), 3 * self.hidden + 2 * run.dim);
        require_memory("g2g", &[rows, (4 * features.cols(), self.hidden)])?;
        let trainer = Trainer::new(run, |init| Layers {
            settings: *self,
            graph,
            linked: (0..nodes as u32).filter(|&node| graph.degree(node) > 0).collect(),
            hidden: Linear::new(init, "hidden", features.cols(), self.hidden),
            mean: Linear::new(init, "mean", self.hidden, run.dim),
            log_variance: Linear::new(init, "variance", self.hidden, run.dim),
            features,
        });
        trainer.adam(self.steps, self.learning_rate, 0.0)
    }
}
