//! node2vec (Grover and Leskovec, 2016): skip-gram on walks that remember their last step.

use ndarray::Array2;
use nettention_graph::Graph;
use nettention_method::settings;
use rand::Rng;
use rand::distributions::WeightedIndex;

use crate::{DeepWalk, Error, Run, Transductive};

settings! {
    /// Skip-gram on biased walks.
    pub struct Node2vec {
        /// A step back has the weight `1 / p`.
        p: f64 = 1.0, 1e-3..=1e3;
        /// A step away from the last node has the weight `1 / q`.
        q: f64 = 0.5, 1e-3..=1e3;
        /// The walks and their training.
        #[serde(flatten)]
        skip_gram: DeepWalk = DeepWalk::default();
    }

    fn check_together(&self) -> Result<(), Error> {
        self.skip_gram.check()
    }
}

impl Node2vec {
    fn walk(&self, graph: &Graph, root: u32, walk: &mut [u32], rng: &mut impl Rng) {
        graph.walk(root, &mut walk[..2], rng);
        for at in 2..walk.len() {
            walk[at] = self.step(graph, walk[at - 2], walk[at - 1], rng);
        }
    }

    /// Draws by rejection, which needs no table for each edge. After as many misses as `here` has neighbours,
    /// weighing them all is cheaper; both ways give the same distribution.
    fn step(&self, graph: &Graph, last: u32, here: u32, rng: &mut impl Rng) -> u32 {
        let neighbours = graph.neighbours(here);
        if neighbours.len() < 2 {
            return graph.step(here, rng);
        }
        let bias = |next: u32| match next {
            _ if next == last => 1.0 / self.p,
            _ if graph.has_edge(last, next) => 1.0,
            _ => 1.0 / self.q,
        };
        let largest = 1.0 / self.p.min(self.q).min(1.0);
        for _ in 0..neighbours.len().max(8) {
            let next = graph.step(here, rng);
            if rng.r#gen::<f64>() * largest < bias(next) {
                return next;
            }
        }
        let weights =
            neighbours.iter().zip(graph.weights(here)).map(|(&next, &weight)| bias(next) * f64::from(weight));
        neighbours[rng.sample(WeightedIndex::new(weights).expect("weights are positive"))]
    }
}

impl Transductive for Node2vec {
    fn learn(&self, graph: &Graph, run: &Run) -> Result<Array2<f32>, Error> {
        self.skip_gram.fit("node2vec", graph, run, &|root, walk, rng| self.walk(graph, root, walk, rng))
    }
}

#[cfg(test)]
mod tests {
    use nettention_graph::{GraphBuilder, Ids};
    use nettention_random::stream;

    use super::*;

    #[test]
    fn steps_follow_p_q_and_the_weights() {
        // From 1, having come from 0: back to 0, to their common neighbour 2, or away to 3.
        let mut builder = GraphBuilder::with_ids(Ids::numbered(4));
        for (a, b, weight) in [(0, 1, 1.0), (0, 2, 1.0), (1, 2, 0.1), (1, 3, 2.0)] {
            builder.edge(a, b, weight).unwrap();
        }
        let (graph, mut rng) = (builder.build().0, stream(0, "test", 0));
        // The second case rejects most draws.
        for (p, q) in [(0.5, 2.0), (20.0, 100.0)] {
            let (method, mut counts) = (Node2vec { p, q, ..Node2vec::default() }, [0.0; 4]);
            (0..20_000).for_each(|_| counts[method.step(&graph, 0, 1, &mut rng) as usize] += 1.0);
            let weights = [1.0 / p, 0.0, 0.1, 2.0 / q];
            for (count, weight) in counts.iter().zip(weights) {
                assert!(
                    (count / 20_000.0 - weight / weights.iter().sum::<f64>()).abs() < 0.012,
                    "{counts:?}"
                );
            }
        }
    }
}
