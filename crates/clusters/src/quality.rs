//! Whether clusters are more than chance would give. Any method finds some in any graph.

use std::fmt;

use nettention_graph::Graph;
use nettention_random::{Stream, stream};
use rand::Rng;
use rand::seq::SliceRandom;
use serde::Serialize;

use crate::constants::{APART, MODULARITY_MARGIN, RANDOM_ENDS, RANDOM_NODES, TWO_GROUPS};
use crate::find::groups;
use crate::louvain::communities;
use crate::members::Members;
use crate::space::{Place, Space, dense, mean_fit};

/// What the clusters amount to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// Edges keep within them.
    Communities,
    /// Their members have similar vectors, as by equal values or roles, but edges do not keep within them.
    Lookalikes,
    /// Their members plainly differ, in history or in columns, but by degrees: the borders are soft.
    Segments,
    /// There are no real groups: a random graph would give clusters as good.
    NoGroups,
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Communities => "the groups are real: links keep within them more than chance allows",
            Self::Lookalikes => {
                "the groups are real, but no communities: their members have similar values, habits or roles, \
                 and links do not keep within them"
            }
            Self::Segments => {
                "the members plainly differ, but by degrees: the borders between these segments are soft, \
                 and one near a border could be on either side"
            }
            Self::NoGroups => "there are no real groups: a random network would divide as well",
        })
    }
}

/// Two measures of the clusters that were tried, each beside what chance gives.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Quality {
    /// What follows from the measures.
    pub verdict: Verdict,
    /// The share of the edges that lie within a cluster, less the share that would if they were placed at random.
    pub modularity: f64,
    /// The modularity of the best communities in a random graph with the same degrees.
    pub chance_modularity: f64,
    /// The nodes' mean fit.
    pub fit: f64,
    /// The mean fit of as many clusters in one Gaussian cloud of the vectors' shape.
    pub chance_fit: f64,
    /// The number of real groups, where another was asked for. The verdict is then theirs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub natural_count: Option<usize>,
}

impl Quality {
    /// `places` has one for each member.
    pub(crate) fn of(members: &Members, space: &Space, places: &[Place]) -> Self {
        let (graph, (groups, count)) = (members.graph, dense(&groups(places)));
        let chance_fit =
            if count > 1 { space.rough_fit(space.cloud(space.sampled.view()).view(), count) } else { 0.0 };
        let (spread, share) = (members.spread(&groups), if count <= 2 { TWO_GROUPS } else { 1.0 });
        let measure = |weighted| {
            (modularity(graph, &spread, weighted), share * chance_modularity(graph, weighted, space.seed))
        };
        // The groups of a dense graph may show in its weights alone, and a few huge weights may hide them.
        let (plain, weighted) = (measure(false), graph.is_weighted().then(|| measure(true)));
        let (modularity, chance_modularity) =
            weighted.filter(|it| it.0 - it.1 > plain.0 - plain.1).unwrap_or(plain);
        let (fit, verdict) = (mean_fit(places.iter()), Verdict::NoGroups);
        let quality = Self { verdict, modularity, chance_modularity, fit, chance_fit, natural_count: None };
        // Vectors that lie apart need less support from the edges: random trees are very modular.
        let needed =
            MODULARITY_MARGIN + if quality.lie_apart() { chance_modularity / 2.0 } else { chance_modularity };
        let verdict = match quality.lie_apart() {
            _ if modularity > needed => Verdict::Communities,
            true => Verdict::Lookalikes,
            false => verdict,
        };
        Self { verdict, ..quality }
    }

    pub(crate) fn lie_apart(&self) -> bool {
        self.fit > APART * self.chance_fit
    }
}

/// Of the edges whose ends both have a group.
pub(crate) fn modularity(graph: &Graph, groups: &[Option<usize>], weighted: bool) -> f64 {
    let (mut inside, mut ends) = (0.0, vec![0.0; groups.iter().flatten().max().map_or(0, |last| last + 1)]);
    for (a, b, weight) in graph.weighted_edges() {
        let Some((a, b)) = groups[a as usize].zip(groups[b as usize]) else { continue };
        let weight = if weighted { f64::from(weight) } else { 1.0 };
        inside += if a == b { 2.0 * weight } else { 0.0 };
        ends[a] += weight;
        ends[b] += weight;
    }
    let total: f64 = ends.iter().sum();
    if total > 0.0 {
        inside / total - ends.iter().map(|ends| (ends / total).powi(2)).sum::<f64>()
    } else {
        0.0
    }
}

/// The mean over several random graphs where they are small.
fn chance_modularity(graph: &Graph, weighted: bool, seed: u64) -> f64 {
    let draws = (RANDOM_NODES / graph.node_count().max(graph.edge_count() / 4).max(1)).clamp(1, 20);
    let draw = |index| rewired_modularity(graph, weighted, &mut stream(seed, "random graph", index as u64));
    (0..draws).map(draw).sum::<f64>() / draws as f64
}

/// Pairs the edges' ends of some nodes at random, and finds the best communities of that graph.
fn rewired_modularity(graph: &Graph, weighted: bool, rng: &mut Stream) -> f64 {
    let nodes = rand::seq::index::sample(rng, graph.node_count(), graph.node_count().min(RANDOM_NODES));
    let mut ends: Vec<(usize, f32)> = Vec::new();
    for (at, node) in nodes.iter().enumerate() {
        if ends.len() < RANDOM_ENDS {
            ends.extend(graph.weights(node as u32).iter().take(RANDOM_NODES).map(|&weight| (at, weight)));
        }
    }
    ends.shuffle(rng);
    let pairs = ends.chunks_exact(2).filter(|pair| pair[0].0 != pair[1].0);
    let edges: Vec<_> =
        pairs.map(|pair| (pair[0].0, pair[1].0, if weighted { pair[0].1.into() } else { 1.0 })).collect();
    if edges.is_empty() { 0.0 } else { communities(nodes.len(), edges, 1.0, rng.r#gen()).1 }
}
