//! A few edges kept out of training, on which the default makes its choices.

use ndarray::ArrayView2;
use nettention_graph::{Graph, Pair};
use nettention_random::stream;
use nettention_tensor::kernel::dot;
use rand::Rng;
use rand::seq::SliceRandom;

const SHARE: f64 = 0.1;
const MAX_HELD_OUT: usize = 2000;
/// With fewer edges, a tenth of them would decide by chance.
const MIN_EDGES: usize = 200;
/// Non-edges cost no training data, so more are drawn than edges.
const NON_EDGES_PER_EDGE: usize = 2;

pub(super) struct Validation {
    /// The graph without the held-out edges.
    pub train: Graph,
    pub edges: Vec<Pair>,
    pub non_edges: Vec<Pair>,
}

impl Validation {
    /// `None` if the graph has too few edges, or too few pairs without one.
    pub fn new(graph: &Graph, seed: u64) -> Option<Self> {
        if graph.edge_count() < MIN_EDGES {
            return None;
        }
        // A caller may have split the graph with `seed`, and its non-edges must not be drawn again.
        let mut seeds = stream(seed, "validation", 0);
        let share = SHARE.min(MAX_HELD_OUT as f64 / graph.edge_count() as f64);
        let split = graph.split_edges(share, seeds.r#gen()).ok()?;
        let non_edges = graph.non_edges(NON_EDGES_PER_EDGE * split.positives.len(), seeds.r#gen()).ok()?;
        Some(Self { train: split.train, edges: split.positives, non_edges })
    }
}

/// The chance that an edge scores above a non-edge.
pub(super) fn auc(edges: &[f32], non_edges: &mut [f32]) -> f32 {
    non_edges.sort_unstable_by(f32::total_cmp);
    let halves = |score: &f32| {
        non_edges.partition_point(|other| other < score) + non_edges.partition_point(|other| other <= score)
    };
    (edges.iter().map(halves).sum::<usize>() as f64 / (2 * edges.len() * non_edges.len()).max(1) as f64)
        as f32
}

/// How far the rows' inner products tell edges from the same ends paired at random, as an AUC minus one half.
///
/// The random pairs have the edges' degrees, so that knowing the hubs counts for nothing.
pub(super) fn affinity(rows: ArrayView2<f32>, edges: &[Pair]) -> f32 {
    let row = |node: u32| rows.row(node as usize).to_slice().expect("rows are contiguous");
    let linked: Vec<f32> = edges.iter().map(|&(a, b)| dot(row(a), row(b))).collect();
    let mut ends: Vec<u32> = edges.iter().flat_map(|&(a, b)| [a, b]).collect();
    ends.shuffle(&mut stream(0, "affinity", 0));
    let mut paired: Vec<f32> = ends.chunks(2).map(|pair| dot(row(pair[0]), row(pair[1]))).collect();
    auc(&linked, &mut paired) - 0.5
}

/// Whether an [`affinity`] on so many edges is large enough to matter, and three standard errors from chance.
pub(super) fn is_evident(affinity: f32, edges: usize) -> bool {
    affinity > (3.0 / (6.0 * edges as f32).sqrt()).max(0.03)
}

/// Up to `limit` edges, drawn at random.
pub(super) fn some_edges(graph: &Graph, limit: usize, seed: u64) -> Vec<Pair> {
    let mut chosen =
        crate::dense::sample(graph.edge_count(), limit, seed, "some edges").into_iter().peekable();
    graph.edges().zip(0..).filter_map(|(edge, at)| chosen.next_if_eq(&at).map(|_| edge)).collect()
}

#[cfg(test)]
mod tests {
    use nettention_graph::generate::Planted;

    use super::*;

    #[test]
    fn ties_count_half() {
        assert_eq!(auc(&[0.9, 0.5], &mut [0.5, 0.1, 0.7, 1.0]), (3.0 + 1.5) / 8.0);
    }

    #[test]
    fn it_is_apart_from_training_and_from_a_callers_split() {
        let outer = Planted::default().generate(0).0.split_edges(0.2, 7).unwrap();
        let validation = Validation::new(&outer.train, 7).unwrap();
        assert_eq!(validation.edges.len(), outer.train.edge_count() / 10);
        assert!(validation.edges.iter().all(|&(a, b)| !validation.train.has_edge(a, b)));
        let shared = validation.non_edges.iter().filter(|pair| outer.negatives.contains(pair)).count();
        assert!(shared < 10, "{shared} non-edges are the caller's");
    }
}
