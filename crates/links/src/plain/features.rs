//! What the scorer knows of a pair.
//!
//! A saved ranker weighs these columns, so a change to any of them, or to what feeds them, is a new file format.

use nettention_graph::Graph;
use nettention_random::stream;
use nettention_tensor::kernel::{dot, vectorised};
use rand::seq::SliceRandom;

use super::budget::NodeBudget;
use super::paths::Paths;
use nettention_nearest::Index;

pub const COUNT: usize = 19;
/// The column of the vectors' cosine.
pub const COSINE: usize = 0;
/// A column that rises with Adamic-Adar alone.
pub const ADAMIC_ADAR: usize = 1;
/// The column of the logarithm of the three-edge paths plus `NO_THREE_EDGES`.
pub const THREE_EDGES: usize = 8;
pub const NO_THREE_EDGES: f32 = 1e-4;

/// How one node tends to link.
#[derive(Clone, Copy, Debug)]
pub struct Habits {
    degree: f32,
    log_degree: f32,
    /// The share of its neighbours' neighbours that are its own.
    closure: f32,
    /// The mean cosine with its neighbours.
    likeness: f32,
    /// The mean cosine with the nearest nodes that are not its neighbours: in a crowd, being near means less.
    crowding: f32,
}

impl Habits {
    pub fn of(node: u32, graph: &Graph, index: &Index, crowding: f32, budget: NodeBudget, seed: u64) -> Self {
        let neighbours = graph.neighbours(node);
        let mut rng = stream(seed, "wedges", node.into());
        let mut step = |from| graph.neighbours(from).choose(&mut rng).copied();
        let ends = (0..budget.wedges).filter_map(|_| step(node).and_then(&mut step));
        let closure = ends.filter(|&end| graph.has_edge(node, end)).count() as f32 / budget.wedges as f32;
        let some = neighbours.iter().step_by(neighbours.len().div_ceil(budget.neighbours).max(1));
        let count = some.len() as f32;
        let total = vectorised(
            #[inline(always)]
            || some.fold(0.0, |total, &other| total + dot(index.row(node), index.row(other))),
        );
        let degree = neighbours.len() as f32;
        let likeness = if neighbours.is_empty() { crowding } else { total / count };
        Self { degree, log_degree: degree.ln_1p(), closure, likeness, crowding }
    }
}

#[inline(always)]
pub fn of_pair(cosine: f32, paths: Paths, source: Habits, target: Habits) -> [f32; COUNT] {
    let in_order = (source.degree, source.crowding) <= (target.degree, target.crowding);
    let (small, large) = if in_order { (source, target) } else { (target, source) };
    // Scaled so, a walk is as likely from either end.
    let three_edges = paths.three_edges / (small.degree * large.degree).sqrt().max(1.0);
    [
        cosine,
        (1.0 + paths.adamic_adar).ln(),
        (1.01 - cosine).ln(),
        paths.common.min(1.0),
        (1.0 + paths.common).ln(),
        (0.01 + paths.resource).ln(),
        paths.common / small.degree.max(1.0),
        paths.common / (small.degree + large.degree - paths.common).max(1.0),
        (NO_THREE_EDGES + three_edges).ln(),
        small.log_degree,
        large.log_degree,
        small.degree.min(1.0),
        small.closure,
        large.closure,
        cosine - small.likeness,
        cosine - large.likeness,
        cosine - small.crowding,
        cosine - large.crowding,
        (cosine - small.crowding.max(large.crowding)).max(0.0),
    ]
}
