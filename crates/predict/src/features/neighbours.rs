//! The surroundings of every node of a graph that one process holds.

use ndarray::{Array2, ArrayView2, Zip};
use nettention_graph::{Graph, Ids, Sparse};
use nettention_random::stream;
use nettention_tensor::SparseOperand;
use nettention_tensor::kernel::sparse_product;
use rand::RngCore;

use super::surroundings::Surroundings;
use super::ties::Ties;
use crate::Error;
use nettention_learn::matrix::entries;

/// Clustering is measured among this many of a node's neighbours: those with the lowest [`lots`].
pub(crate) const SAMPLED: usize = 16;

/// A number for each id, which stands in for chance where the order of a file's rows must not count.
pub(crate) fn lots(ids: &Ids) -> Vec<u64> {
    ids.iter().map(|id| stream(0, id, 0).next_u64()).collect()
}

pub(crate) struct Neighbours<'a> {
    pub graph: &'a Graph,
    pub ties: Ties,
    /// For each relation, the matrix that takes the mean over a node's neighbours.
    means: Vec<SparseOperand>,
}

impl<'a> Neighbours<'a> {
    /// `for_training` keeps the transposes that make derivatives quick.
    pub fn new(graph: &'a Graph, ties: Ties, for_training: bool) -> Self {
        let matrix = |relation| graph.relation_matrix(&relation);
        let operand = if for_training { SparseOperand::reused } else { SparseOperand::new };
        let means =
            ties.relations().map(matrix).chain([graph.adjacency()]).map(row_means).map(operand).collect();
        Self { graph, ties, means }
    }

    /// The means that it takes to hold every edge.
    pub fn relations(&self) -> &[SparseOperand] {
        &self.means[..self.ties.distinct()]
    }

    /// Each node's degree in each relation, its strength and its clustering.
    pub fn counts(&self) -> Array2<f32> {
        let (graph, lots) = (self.graph, lots(self.graph.ids()));
        let mut counts = Array2::zeros((graph.node_count(), self.means.len() + 2));
        Zip::indexed(counts.rows_mut()).par_for_each(|node, row| {
            let degrees = self.means.iter().map(|mean| entries(mean.matrix(), node).0.len() as f32);
            let others = [graph.weights(node as u32).iter().sum(), clustering(graph, node as u32, &lots)];
            row.into_iter().zip(degrees.chain(others)).for_each(|(count, value)| *count = value);
        });
        counts
    }
}

impl Surroundings for Neighbours<'_> {
    fn means(&self, asks: &[(usize, ArrayView2<f32>)]) -> Result<Vec<Array2<f32>>, Error> {
        Ok(asks.iter().map(|(at, values)| sparse_product(self.means[*at].matrix(), values.view())).collect())
    }

    fn extremes(&self, values: ArrayView2<f32>) -> Result<Array2<f32>, Error> {
        let (values, width) = (values.as_standard_layout(), values.ncols());
        let values = values.as_slice().expect("row-major");
        let mut found = Array2::<f32>::zeros((self.graph.node_count(), 2 * width));
        Zip::indexed(found.rows_mut()).par_for_each(|node, row| {
            let (highest, lowest) = row.into_slice().expect("row-major").split_at_mut(width);
            for (at, &other) in self.graph.neighbours(node as u32).iter().enumerate() {
                let theirs = &values[other as usize * width..][..width];
                for ((high, low), &value) in highest.iter_mut().zip(lowest.iter_mut()).zip(theirs) {
                    (*high, *low) = if at == 0 { (value, value) } else { (high.max(value), low.min(value)) };
                }
            }
        });
        Ok(found)
    }

    fn total(&self, sums: Array2<f32>) -> Result<Array2<f32>, Error> {
        Ok(sums)
    }

    fn kept(&self, make: &dyn Fn() -> Result<Array2<f32>, Error>) -> Result<Array2<f32>, Error> {
        make()
    }
}

fn row_means(mut matrix: Sparse) -> Sparse {
    for mut row in matrix.outer_iterator_mut() {
        let total = row.data().iter().map(|&weight| f64::from(weight)).sum::<f64>().max(f64::MIN_POSITIVE);
        row.map_inplace(|&weight| (f64::from(weight) / total) as f32);
    }
    matrix
}

/// The share of pairs that are linked, among a node's [`SAMPLED`] neighbours.
fn clustering(graph: &Graph, node: u32, lots: &[u64]) -> f32 {
    let mut others = graph.neighbours(node).to_vec();
    if others.len() > SAMPLED {
        others.select_nth_unstable_by_key(SAMPLED, |&other| lots[other as usize]);
        others.truncate(SAMPLED);
    }
    let linked = |at: usize| others[..at].iter().filter(|&&other| graph.has_edge(others[at], other)).count();
    let pairs = others.len() * others.len().saturating_sub(1) / 2;
    (0..others.len()).map(linked).sum::<usize>() as f32 / pairs.max(1) as f32
}
