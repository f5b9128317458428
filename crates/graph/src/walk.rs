use nettention_random::stream;
use rand::Rng;
use rayon::prelude::*;

use crate::Graph;
use crate::graph::RunningWeights;

impl RunningWeights {
    fn of(graph: &Graph) -> Self {
        let (mut starts, mut sums) = (vec![0], Vec::with_capacity(2 * graph.edge_count()));
        for node in 0..graph.node_count() as u32 {
            let mut total = 0.0;
            for &weight in graph.weights(node) {
                total += f64::from(weight);
                sums.push(total);
            }
            starts.push(sums.len());
        }
        Self { starts, sums }
    }
}

impl Graph {
    /// A neighbour drawn in proportion to the edge weights. An isolated node draws itself.
    #[inline]
    pub fn step(&self, node: u32, rng: &mut impl Rng) -> u32 {
        let neighbours = self.neighbours(node);
        if neighbours.is_empty() {
            return node;
        }
        if !self.is_weighted() {
            return neighbours[rng.gen_range(0..neighbours.len() as u32) as usize];
        }
        let running = self.running_weights.get_or_init(|| RunningWeights::of(self));
        let sums = &running.sums[running.starts[node as usize]..][..neighbours.len()];
        let drawn = rng.gen_range(0.0..sums[sums.len() - 1]);
        neighbours[sums.partition_point(|&sum| sum <= drawn)]
    }

    /// Fills `walk` with `root` and the nodes that follow it by [`Self::step`].
    pub fn walk(&self, root: u32, walk: &mut [u32], rng: &mut impl Rng) {
        let Some((first, rest)) = walk.split_first_mut() else { return };
        *first = root;
        let mut here = root;
        for slot in rest {
            here = self.step(here, rng);
            *slot = here;
        }
    }

    /// One walk of `length` nodes per root, end to end in one buffer.
    pub fn walks(&self, roots: &[u32], length: usize, seed: u64) -> Vec<u32> {
        let mut walks = vec![0; roots.len() * length];
        walks.par_chunks_mut(length.max(1)).zip(roots).enumerate().with_min_len(256).for_each(
            |(index, (walk, &root))| self.walk(root, walk, &mut stream(seed, "walk", index as u64)),
        );
        walks
    }
}

#[cfg(test)]
mod tests {
    use crate::{GraphBuilder, Ids};

    #[test]
    fn steps_follow_the_weights() {
        let mut builder = GraphBuilder::with_ids(Ids::numbered(3));
        builder.edge(0, 1, 1.0).unwrap();
        builder.edge(0, 2, 3.0).unwrap();
        let walks = builder.build().0.walks(&[0; 4000], 2, 0);
        let heavy = walks.chunks(2).filter(|walk| walk[1] == 2).count();
        assert!((2900..3100).contains(&heavy), "{heavy}");
    }
}
