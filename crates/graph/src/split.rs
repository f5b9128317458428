use foldhash::{HashSet, HashSetExt};
use nettention_random::stream;
use rand::Rng;
use rand::seq::SliceRandom;

use crate::{Error, Graph, Pair};

/// A graph with some edges held out, for link prediction.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EdgeSplit {
    /// All nodes and attributes, without the held-out edges.
    pub train: Graph,
    /// The held-out edges, in random order.
    pub positives: Vec<Pair>,
    /// As many distinct pairs that are no edge of the whole graph, in random order.
    pub negatives: Vec<Pair>,
}

impl Graph {
    /// Holds out `share` of the edges, rounded down, and draws as many non-edges.
    ///
    /// # Errors
    /// If no edge would be held out or left, or there are too few pairs without an edge.
    pub fn split_edges(&self, share: f64, seed: u64) -> Result<EdgeSplit, Error> {
        let mut edges: Vec<Pair> = self.edges().collect();
        let count = (share * edges.len() as f64) as usize;
        if count == 0 || count >= edges.len() {
            return Err(Error::Split { share, edges: edges.len() });
        }
        let positives = edges.partial_shuffle(&mut stream(seed, "held-out edges", 0), count).0.to_vec();
        drop(edges);
        let negatives = self.non_edges(count, seed)?;
        Ok(EdgeSplit { train: self.without_edges(&positives), positives, negatives })
    }

    /// `count` distinct pairs without an edge, drawn uniformly.
    ///
    /// # Errors
    /// If there are fewer such pairs.
    pub fn non_edges(&self, count: usize, seed: u64) -> Result<Vec<Pair>, Error> {
        let nodes = self.node_count();
        let available = nodes * nodes.saturating_sub(1) / 2 - self.edge_count();
        if count > available {
            return Err(Error::NonEdges { wanted: count, available });
        }
        let mut rng = stream(seed, "non-edges", 0);
        let (mut seen, mut pairs) = (HashSet::with_capacity(count), Vec::with_capacity(count));
        while pairs.len() < count {
            let (a, b) = (rng.gen_range(0..nodes as u32), rng.gen_range(0..nodes as u32));
            let pair = (a.min(b), a.max(b));
            if a != b && !self.has_edge(a, b) && seen.insert(pair) {
                pairs.push(pair);
            }
        }
        Ok(pairs)
    }
}
