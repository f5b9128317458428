//! What the scorer knows of a pair.
//!
//! A saved ranker weighs these columns, so a change to any of them that its settings do not hold is a new file format.

use nettention_graph::Graph;
use nettention_random::stream;
use nettention_tensor::kernel::{dot, vectorised};
use rand::seq::SliceRandom;

use super::paths::Paths;
use crate::lists::evenly;
use crate::settings::Settings;
use nettention_nearest::Index;

pub const COUNT: usize = 23;
/// The column of the vectors' cosine.
pub const COSINE: usize = 0;
/// A column that rises with Adamic-Adar alone.
pub const ADAMIC_ADAR: usize = 1;
/// The column of the logarithm of the three-edge paths plus `NO_THREE_EDGES`.
pub const THREE_EDGES: usize = 8;
pub const NO_THREE_EDGES: f32 = 1e-4;
/// The column of the attributes' cosine. A ranker of format 1 lacks it and all after it.
pub const ATTRIBUTES: usize = 19;
/// The columns of the cosine less each end's mean cosine with its neighbours.
pub const OVER_NEIGHBOURS: [usize; 2] = [14, 15];

/// How one node tends to link.
#[derive(Clone, Copy, Debug)]
pub struct NodeSignals {
    degree: f32,
    log_degree: f32,
    /// The share of its neighbours' neighbours that are its own.
    closure: f32,
    /// The mean cosine with its neighbours.
    likeness: f32,
    /// The mean cosine with the nearest nodes that are not its neighbours: where many are near, being near means less.
    density: f32,
}

impl NodeSignals {
    pub fn of(node: u32, graph: &Graph, index: &Index, density: f32, settings: &Settings, seed: u64) -> Self {
        let neighbours = graph.neighbours(node);
        let [wedges, sampled] =
            [settings.wedges, settings.sampled_neighbours].map(|share| share.of(graph.node_count()));
        let mut rng = stream(seed, "wedges", node.into());
        let mut step = |from| graph.neighbours(from).choose(&mut rng).copied();
        let ends = (0..wedges).filter_map(|_| step(node).and_then(&mut step));
        let closure = ends.filter(|&end| graph.has_edge(node, end)).count() as f32 / wedges as f32;
        let some = evenly(neighbours, sampled);
        let count = some.len() as f32;
        let total = vectorised(
            #[inline(always)]
            || some.fold(0.0, |total, other| total + dot(index.row(node), index.row(other))),
        );
        let degree = neighbours.len() as f32;
        let likeness = if neighbours.is_empty() { density } else { total / count };
        Self { degree, log_degree: degree.ln_1p(), closure, likeness, density }
    }
}

/// The array is as [`Cosines::around`](crate::attributes::Cosines::around) gives it.
#[inline(always)]
pub fn of_pair(
    cosine: f32,
    [of_attributes, one_way, other_way]: [f32; 3],
    paths: Paths,
    source: NodeSignals,
    target: NodeSignals,
) -> [f32; COUNT] {
    let in_order = (source.degree, source.density) <= (target.degree, target.density);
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
        cosine - small.density,
        cosine - large.density,
        (cosine - small.density.max(large.density)).max(0.0),
        of_attributes,
        (1.01 - of_attributes).ln(),
        one_way.max(other_way),
        one_way.min(other_way),
    ]
}
