//! A few edges kept out of training, on which the default makes its choices.

use ndarray::ArrayView2;
use nettention_eval::metrics::ranking;
use nettention_graph::{Graph, Pair};
use nettention_random::stream;
use nettention_tensor::kernel::dot;
use rand::Rng;
use rand::seq::SliceRandom;

use crate::nettention::constants::validation::*;

pub(super) struct Holdout {
    /// The graph without the held-out edges.
    pub train: Graph,
    pub edges: Vec<Pair>,
    pub non_edges: Vec<Pair>,
}

impl Holdout {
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

/// The chance that an edge scores above a non-edge; one half if there are no scores to tell.
pub(super) fn auc(edges: &[f64], non_edges: &[f64]) -> f32 {
    ranking(edges, non_edges).map_or(0.5, |ranking| ranking.auc as f32)
}

/// How far inner products tell some edges from the same ends paired at random.
///
/// The random pairs have the edges' degrees, so that knowing the hubs counts for nothing.
#[derive(Clone, Copy)]
pub(super) struct Affinity {
    /// The AUC minus one half.
    pub value: f32,
    pub edges: usize,
}

impl Affinity {
    pub fn of(rows: ArrayView2<f32>, edges: &[Pair]) -> Self {
        let row = |node: u32| rows.row(node as usize).to_slice().expect("rows are contiguous");
        let score = |a, b| f64::from(dot(row(a), row(b)));
        let linked: Vec<f64> = edges.iter().map(|&(a, b)| score(a, b)).collect();
        let mut ends: Vec<u32> = edges.iter().flat_map(|&(a, b)| [a, b]).collect();
        ends.shuffle(&mut stream(0, "affinity", 0));
        let paired: Vec<f64> = ends.chunks(2).map(|pair| score(pair[0], pair[1])).collect();
        Self { value: auc(&linked, &paired) - 0.5, edges: edges.len() }
    }

    /// Whether it is large enough to matter, and three standard errors from chance.
    pub fn is_evident(self) -> bool {
        self.value > (3.0 / (6.0 * self.edges as f32).sqrt()).max(LEAST_AFFINITY)
    }
}

#[cfg(test)]
mod tests {
    use nettention_graph::generate::Planted;

    use super::*;

    #[test]
    fn it_is_apart_from_training_and_from_a_callers_split() {
        let outer = Planted::default().generate(0).0.split_edges(0.2, 7).unwrap();
        let holdout = Holdout::new(&outer.train, 7).unwrap();
        assert_eq!(holdout.edges.len(), outer.train.edge_count() / 10);
        assert!(holdout.edges.iter().all(|&(a, b)| !holdout.train.has_edge(a, b)));
        let shared = holdout.non_edges.iter().filter(|pair| outer.negatives.contains(pair)).count();
        assert!(shared < 10, "{shared} non-edges are the caller's");
    }
}
