//! The bounded set of nodes that each node attends to: those with the most similar attributes.

use ndarray::Axis;
use nettention_graph::Attributes;
use nettention_nearest::Pool;
use nettention_projection::dense::sample;
use rayon::prelude::*;

use crate::inputs::project;
use crate::{Error, Run};

/// Keys are sought among this many nodes, which keeps the cost linear.
const CANDIDATES: usize = 8192;
/// The width of the projection in which attributes are compared.
const RANK: usize = 128;
/// Nodes whose similarities are held at once.
const BLOCK: usize = 512;

/// `count` keys for each node in turn. Where too few other nodes are at all like it, it is its own key.
pub(super) fn similar_nodes(attributes: &Attributes, count: usize, run: &Run) -> Result<Vec<u32>, Error> {
    let nodes = attributes.matrix().rows();
    run.stage("finding similar nodes", nodes.div_ceil(BLOCK))?;
    let projection = project(attributes, false, RANK, run.seed)?;
    let codes = projection.apply(&projection.weighting.apply(attributes));
    let pool = Pool::new(codes.view(), sample(nodes, CANDIDATES, run.seed, "keys"));
    let mut keys = vec![0; nodes * count];
    let blocks = keys.chunks_mut(BLOCK * count).zip(codes.axis_chunks_iter(Axis(0), BLOCK));
    for (block, (keys, codes)) in blocks.enumerate() {
        let cosines = pool.products(codes);
        keys.par_chunks_mut(count).enumerate().for_each(|(row, keys)| {
            let node = (block * BLOCK + row) as u32;
            let others =
                pool.best(cosines.row(row).to_slice().expect("row-major"), count, |other| other != node);
            let alike = others.into_iter().filter(|near| near.similarity > 0.0);
            keys.fill(node);
            keys.iter_mut().zip(alike).for_each(|(key, near)| *key = near.node);
        });
        run.step(block + 1)?;
    }
    Ok(keys)
}

#[cfg(test)]
mod tests {
    use nettention_graph::Sparse;

    use super::*;

    #[test]
    fn keys_are_other_nodes_with_like_attributes() {
        // Three of one kind, two of another, and one without attributes.
        let matrix = Sparse::new((6, 2), vec![0, 1, 2, 3, 4, 5, 5], vec![0, 1, 0, 1, 0], vec![1.0; 5]);
        let mut keys = similar_nodes(&Attributes::from_matrix(matrix).unwrap(), 2, &Run::new(4, 0)).unwrap();
        keys.chunks_mut(2).for_each(<[u32]>::sort);
        assert_eq!(keys, [2, 4, 1, 3, 0, 4, 1, 3, 0, 2, 5, 5]);
    }
}
