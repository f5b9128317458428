//! What the baselines need of a graph, and the matrices that they read from it.

use ndarray::Array2;
use nettention_graph::{Graph, Pair, Sparse};
use nettention_projection::sparse::from_rows;
use nettention_projection::weighted;
use nettention_tensor::kernel::sparse_product;
use nettention_tensor::linalg::truncated_svd;
use rand::Rng;

use crate::Error;

/// The least weight of an edge against the mean, so that none rounds to zero.
const LIGHTEST: f64 = 1e-12;

pub fn require_edges(method: &str, graph: &Graph) -> Result<(), Error> {
    if graph.edge_count() == 0 {
        return Err(Error::Unsuitable(format!("{method} learns from edges, and this graph has none")));
    }
    Ok(())
}

pub fn require_attributes(method: &str, graph: &Graph) -> Result<(), Error> {
    if !has_attributes(graph) {
        let message =
            format!("{method} needs node attributes, and this graph has none; deepwalk needs only edges");
        return Err(Error::Unsuitable(message));
    }
    Ok(())
}

/// Whether any attribute is not zero.
pub fn has_attributes(graph: &Graph) -> bool {
    graph.attributes().matrix().data().iter().any(|&value| value != 0.0)
}

/// The weighted attributes, or one column for each node if there are none.
pub fn features(graph: &Graph) -> Sparse {
    if has_attributes(graph) { weighted(graph.attributes()) } else { Sparse::eye(graph.node_count()) }
}

/// The adjacency matrix with a mean weight of 1, so that the unit of the weights does not matter.
pub fn adjacency(graph: &Graph) -> Sparse {
    let mut matrix = graph.adjacency();
    let mean = matrix.data().iter().copied().map(f64::from).sum::<f64>() / matrix.nnz() as f64;
    matrix.map_inplace(|&weight| (f64::from(weight) / mean).max(LIGHTEST) as f32);
    matrix
}

/// Draws edges in proportion to their weights.
pub struct EdgeSampler {
    edges: Vec<Pair>,
    running_weights: Vec<f64>,
}

impl EdgeSampler {
    /// For a graph that has an edge.
    pub fn new(graph: &Graph) -> Self {
        let running = graph.weighted_edges().scan(0.0, |total, (_, _, weight)| {
            *total += f64::from(weight);
            Some(*total)
        });
        Self { edges: graph.edges().collect(), running_weights: running.collect() }
    }

    /// The first ends of `count` edges, then their second ends.
    pub fn ends(&self, count: usize, rng: &mut impl Rng) -> Vec<u32> {
        let draw = |_| {
            let drawn = rng.gen_range(0.0..self.running_weights[self.edges.len() - 1]);
            let (a, b) = self.edges[self.running_weights.partition_point(|&sum| sum <= drawn)];
            if rng.r#gen() { (a, b) } else { (b, a) }
        };
        let (first, second): (Vec<u32>, Vec<u32>) = (0..count).map(draw).unzip();
        [first, second].concat()
    }
}

/// `count` distinct nodes out of `nodes`, or all of them if there are fewer.
pub fn sample_nodes(nodes: usize, count: usize, rng: &mut impl Rng) -> Vec<u32> {
    rand::seq::index::sample(rng, nodes, count.min(nodes)).iter().map(|node| node as u32).collect()
}

/// The chance of each step of a random walk. An isolated node stays where it is.
pub fn transitions(graph: &Graph) -> Sparse {
    from_rows(graph.node_count(), (0..graph.node_count() as u32).map(|node| steps_from(graph, node)))
}

/// One row of [`transitions`].
pub fn steps_from(graph: &Graph, node: u32) -> Vec<(u32, f32)> {
    if graph.degree(node) == 0 {
        return vec![(node, 1.0)];
    }
    let total: f64 = graph.weights(node).iter().copied().map(f64::from).sum();
    let chances = graph.weights(node).iter().map(|&weight| (f64::from(weight) / total) as f32);
    graph.neighbours(node).iter().copied().zip(chances).collect()
}

/// Up to `count` leading left singular vectors, as columns.
pub fn left_vectors(matrix: &Sparse, count: usize, seed: u64) -> Result<Array2<f32>, Error> {
    let right = truncated_svd(matrix, count, seed)?;
    Ok(sparse_product(matrix, right.vectors.view()) / right.values)
}
