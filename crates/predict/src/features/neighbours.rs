//! The answers of one process that holds the whole graph.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, Zip, s};
use nettention_graph::{Graph, Ids, Sparse};
use nettention_random::stream;
use nettention_tensor::SparseOperand;
use nettention_tensor::kernel::sparse_product;
use rand::RngCore;

use super::ties::Ties;
use crate::Error;
use crate::rounds::{Ask, Held, Turn};
use nettention_learn::matrix::entries;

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

    /// Each node's degree in each relation, its strength and its clustering among `sampled` neighbours.
    pub fn counts(&self, sampled: usize) -> Array2<f32> {
        let (graph, lots) = (self.graph, lots(self.graph.ids()));
        let mut counts = Array2::zeros((graph.node_count(), self.means.len() + 2));
        Zip::indexed(counts.rows_mut()).par_for_each(|node, row| {
            let degrees = self.means.iter().map(|mean| entries(mean.matrix(), node).0.len() as f32);
            let others =
                [graph.weights(node as u32).iter().sum(), clustering(graph, node as u32, &lots, sampled)];
            row.into_iter().zip(degrees.chain(others)).for_each(|(count, value)| *count = value);
        });
        counts
    }

    /// A node's neighbours in a relation, and their shares of its weight.
    pub fn of(&self, relation: usize, node: u32) -> (&[u32], &[f32]) {
        entries(self.means[relation].matrix(), node as usize)
    }

    /// Runs a step's rounds to their end.
    pub fn run(&self, step: impl Fn(usize, &mut Held) -> Result<Turn, Error>) -> Result<Array2<f32>, Error> {
        let (mut round, mut held) = (0, Held::new());
        loop {
            match step(round, &mut held)? {
                Turn::Continue(ask) => held.extend(self.answer(ask)),
                Turn::Break(result) => return Ok(result),
            }
            round += 1;
        }
    }

    pub fn answer(&self, ask: Ask) -> Held {
        match ask {
            Ask::Means(values, spans) => {
                let mean = |(at, span): (usize, Range<usize>)| {
                    sparse_product(self.means[at].matrix(), values.slice(s![.., span]))
                };
                spans.into_iter().map(mean).collect()
            }
            Ask::Largest(values) => vec![self.largest(values.view())],
            Ask::Total(sums) => vec![sums],
        }
    }

    fn largest(&self, values: ArrayView2<f32>) -> Array2<f32> {
        let (values, width) = (values.as_standard_layout(), values.ncols());
        let values = values.as_slice().expect("row-major");
        let mut found = Array2::<f32>::zeros((self.graph.node_count(), width));
        Zip::indexed(found.rows_mut()).par_for_each(|node, row| {
            let row = row.into_slice().expect("row-major");
            for (at, &other) in self.graph.neighbours(node as u32).iter().enumerate() {
                for (high, &value) in row.iter_mut().zip(&values[other as usize * width..][..width]) {
                    *high = if at == 0 { value } else { high.max(value) };
                }
            }
        });
        found
    }
}

fn row_means(mut matrix: Sparse) -> Sparse {
    for mut row in matrix.outer_iterator_mut() {
        let total = row.data().iter().map(|&weight| f64::from(weight)).sum::<f64>().max(f64::MIN_POSITIVE);
        row.map_inplace(|&weight| (f64::from(weight) / total) as f32);
    }
    matrix
}

/// The share of pairs that are linked, among the `sampled` neighbours of a node that have the lowest [`lots`].
fn clustering(graph: &Graph, node: u32, lots: &[u64], sampled: usize) -> f32 {
    let mut others = graph.neighbours(node).to_vec();
    if others.len() > sampled {
        others.select_nth_unstable_by_key(sampled, |&other| lots[other as usize]);
        others.truncate(sampled);
    }
    let linked = |at: usize| others[..at].iter().filter(|&&other| graph.has_edge(others[at], other)).count();
    let pairs = others.len() * others.len().saturating_sub(1) / 2;
    (0..others.len()).map(linked).sum::<usize>() as f32 / pairs.max(1) as f32
}
