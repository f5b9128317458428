//! Whether clusters are more than chance would give. Any method finds some in any graph.

use std::fmt;

use ndarray::{Array2, ArrayView2};
use nettention_eval::KMeans;
use nettention_graph::Graph;
use nettention_random::{Stream, stream};
use nettention_tensor::kernel::normalise_rows;
use rand::Rng;
use rand::seq::SliceRandom;
use serde::Serialize;

use crate::louvain::communities;
use crate::space::{Centres, Place, groups_by, mean_fit};

/// Modularity must beat that of a random graph by this much.
const MODULARITY_MARGIN: f64 = 0.03;
/// Clusters lie apart if their mean fit is this many times that in a single cloud.
const APART: f64 = 1.5;
/// A random graph's best two halves reach about this share of its best modularity.
const TWO_GROUPS: f64 = 0.8;
/// The size of a random graph. Its modularity depends on the degrees, and little on the size.
const RANDOM_NODES: usize = 3000;
const RANDOM_ENDS: usize = 100_000;
/// The rows that are summed into one point of the cloud, enough for a bell curve.
const MIXED_ROWS: usize = 16;

/// What the clusters amount to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// Edges keep within them.
    Communities,
    /// Their members have similar vectors, as by equal values or roles, but edges do not keep within them.
    Lookalikes,
    /// There are no real groups: a random graph would give clusters as good.
    NoGroups,
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Communities => "the groups are real: links keep within them more than chance allows",
            Self::Lookalikes => {
                "there are no real communities: the groups hold nodes with similar values or roles, \
                 but links do not keep within them"
            }
            Self::NoGroups => "there are no real groups: a random network would divide as well",
        })
    }
}

/// Two measures of the clusters that were tried, each beside what chance gives.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evidence {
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
}

impl Evidence {
    /// `sample` holds the directions of some nodes, and `places` those of all nodes among `count` centres.
    pub(crate) fn of(
        graph: &Graph,
        sample: ArrayView2<f32>,
        places: &[Place],
        count: usize,
        seed: u64,
    ) -> Self {
        let (fit, chance_fit) =
            (mean_fit(places.iter()), if count > 1 { chance_fit(sample, count, seed) } else { 0.0 });
        let measure = |weighted| {
            let share = if count <= 2 { TWO_GROUPS } else { 1.0 };
            (
                modularity(graph, |node| places[node].centre, count, weighted),
                share * chance_modularity(graph, weighted, seed),
            )
        };
        // The groups of a dense graph may show in its weights alone, and a few huge weights may hide them.
        let (plain, weighted) = (measure(false), graph.is_weighted().then(|| measure(true)));
        let (modularity, chance_modularity) =
            weighted.filter(|it| it.0 - it.1 > plain.0 - plain.1).unwrap_or(plain);
        let lie_apart = fit > APART * chance_fit;
        // Vectors that lie apart need less support from the edges: random trees are very modular.
        let needed = MODULARITY_MARGIN + if lie_apart { chance_modularity / 2.0 } else { chance_modularity };
        let verdict = match lie_apart {
            _ if modularity > needed => Verdict::Communities,
            true => Verdict::Lookalikes,
            false => Verdict::NoGroups,
        };
        Self { verdict, modularity, chance_modularity, fit, chance_fit }
    }
}

pub(crate) fn modularity(
    graph: &Graph,
    cluster: impl Fn(usize) -> usize,
    count: usize,
    weighted: bool,
) -> f64 {
    let (mut inside, mut ends) = (0.0, vec![0.0; count]);
    for (a, b, weight) in graph.weighted_edges() {
        let weight = if weighted { f64::from(weight) } else { 1.0 };
        let (a, b) = (cluster(a as usize), cluster(b as usize));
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

/// Sums of rows with random factors have the rows' covariance, and none of their groups.
fn chance_fit(rows: ArrayView2<f32>, count: usize, seed: u64) -> f64 {
    let mut rng = stream(seed, "one cloud", 0);
    let mut cloud = Array2::zeros(rows.dim());
    for mut point in cloud.rows_mut() {
        for _ in 0..MIXED_ROWS {
            point.scaled_add(rng.gen_range(-1.0..1.0), &rows.row(rng.gen_range(0..rows.nrows())));
        }
    }
    normalise_rows(&mut cloud);
    let mut k_means = KMeans::new(count);
    (k_means.starts, k_means.rounds) = (1, 15);
    let groups = groups_by(k_means, cloud.view(), seed);
    mean_fit(Centres::of(cloud.view(), &groups).places(cloud.view()).iter())
}
