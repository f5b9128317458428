//! Batches of edges and walks.

use nettention_graph::Graph;
use rand::Rng;

use crate::inputs::{mean_weight, strength};

/// Walks that end at their roots, step by step: walk `b` is at `nodes[index[t * count + b]]` at step `t`.
pub(crate) struct Walks {
    /// Distinct and ascending.
    pub nodes: Vec<u32>,
    pub index: Vec<u32>,
    pub count: usize,
}

impl Walks {
    /// The positions of the roots in `nodes`.
    pub fn roots(&self) -> &[u32] {
        &self.index[self.index.len() - self.count..]
    }
}

pub(crate) struct Sampler<'a> {
    pub graph: &'a Graph,
    /// The running sum of the nodes' strengths.
    running: Vec<f64>,
    pub length: usize,
    /// The weight with which a walk stays where it is.
    stay: f64,
}

impl<'a> Sampler<'a> {
    /// A `lazy` walk takes a node as one of its own neighbours.
    pub fn new(graph: &'a Graph, length: usize, lazy: bool) -> Self {
        let add = |total: &mut f64, node| {
            *total += f64::from(strength(graph, node));
            Some(*total)
        };
        let running = (0..graph.node_count() as u32).scan(0.0, add).collect();
        Self { graph, running, length, stay: if lazy { mean_weight(graph).into() } else { 0.0 } }
    }

    pub fn nodes(&self, count: usize, rng: &mut impl Rng) -> Vec<u32> {
        (0..count).map(|_| rng.gen_range(0..self.graph.node_count() as u32)).collect()
    }

    /// One end of each of `count` edges, drawn by weight, and then the other ends. Without edges, loops.
    pub fn edge_ends(&self, count: usize, rng: &mut impl Rng) -> Vec<u32> {
        let total = self.running[self.running.len() - 1];
        let mut ends = self.nodes(count, rng);
        if total > 0.0 {
            for end in &mut ends {
                let drawn = rng.gen_range(0.0..total);
                *end = self.running.partition_point(|&sum| sum <= drawn) as u32;
            }
        }
        let others: Vec<u32> = ends.iter().map(|&end| self.graph.step(end, rng)).collect();
        [ends, others].concat()
    }

    /// One walk a root. If the roots are `edge_ends` and `hidden`, a walk does not take its own edge.
    pub fn walks(&self, roots: &[u32], hidden: bool, rng: &mut impl Rng) -> Walks {
        let count = roots.len();
        let mut visits = vec![0; count * self.length];
        for (walk, &root) in roots.iter().enumerate() {
            let (other, mut here) = (roots[(walk + count / 2) % count], root);
            for step in (0..self.length).rev() {
                visits[step * count + walk] = here;
                let before = here.checked_sub(1).map_or(0.0, |node| self.running[node as usize]);
                let stays =
                    rng.r#gen::<f64>() * (self.running[here as usize] - before + self.stay) < self.stay;
                let next = self.graph.step(here, rng);
                if !(stays || hidden && [(root, other), (other, root)].contains(&(here, next))) {
                    here = next;
                }
            }
        }
        let mut nodes = visits.clone();
        nodes.sort_unstable();
        nodes.dedup();
        let index = visits.iter().map(|visit| nodes.partition_point(|node| node < visit) as u32).collect();
        Walks { nodes, index, count }
    }
}

#[cfg(test)]
mod tests {
    use nettention_graph::generate::Planted;
    use nettention_random::stream;

    use super::*;

    #[test]
    fn walks_follow_edges_to_their_roots_and_avoid_their_own_edge() {
        let (graph, mut rng) = (Planted::default().generate(0).0, stream(0, "test", 0));
        let sampler = Sampler::new(&graph, 6, true);
        let ends = sampler.edge_ends(200, &mut rng);
        let walks = sampler.walks(&ends, true, &mut rng);
        let mut moves = 0;
        for (walk, &root) in ends.iter().enumerate() {
            let other = ends[(walk + 200) % 400];
            assert!(graph.has_edge(root, other));
            assert_eq!(walks.nodes[walks.roots()[walk] as usize], root);
            let path: Vec<u32> =
                walks.index[walk..].iter().step_by(400).map(|&at| walks.nodes[at as usize]).collect();
            for pair in path.windows(2).filter(|pair| pair[0] != pair[1]) {
                assert!(graph.has_edge(pair[0], pair[1]) && pair != [root, other] && pair != [other, root]);
                moves += 1;
            }
        }
        assert!(moves > 1500, "{moves} moves");
    }
}
