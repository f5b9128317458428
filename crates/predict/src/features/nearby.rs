//! The known labels near a node, and those of the nodes that share its categories or words.
//!
//! A node's own label would come back to it over two edges. So a labelled node's row is always made from labels
//! that leave out its own, which holds for paths of any length.

use ndarray::{Array2, s};
use nettention_graph::Sparse;
use nettention_tensor::kernel::sparse_product;

use super::neighbours::Neighbours;
use crate::TargetKind;
use crate::folds::deal;
use crate::known::Known;
use crate::matrix::{column_means, entries, put_rows, rows_of, side_by_side};

/// Labelled nodes are hidden in this many groups, each of which sees the others.
pub(crate) const GROUPS: usize = 7;

pub(crate) struct Nearby<'a> {
    pub neighbours: &'a Neighbours,
    /// For each column that pools labels, `[nodes, values]`.
    pub pools: &'a [Sparse],
    /// The outputs that are passed on.
    pub outputs: &'a [usize],
}

impl Nearby<'_> {
    /// The columns that each pool or path gives: the mean of each output, and how much was seen.
    pub fn run(&self) -> usize {
        self.outputs.len() + 1
    }

    /// After the pools come, for each relation, one edge and there and back; and last three edges of any kind.
    pub fn width(&self) -> usize {
        self.run() * (self.pools.len() + 2 * self.neighbours.means.len() + 1)
    }

    /// The rows of `nodes`, none of which is among the `visible`.
    pub fn of_others(&self, visible: &Known, nodes: &[u32]) -> Array2<f32> {
        let mut shown = Array2::zeros((self.neighbours.all().rows(), self.run()));
        for (&node, truth) in visible.nodes.iter().zip(visible.truth.rows()) {
            let values = self.outputs.iter().map(|&output| truth[output]).chain([1.0]);
            shown.row_mut(node as usize).iter_mut().zip(values).for_each(|(to, value)| *to = value);
        }
        let mut parts: Vec<_> =
            self.pools.iter().map(|pool| self.pooled(pool, visible, &shown, nodes)).collect();
        let means: Vec<&Sparse> = self.neighbours.means.iter().map(|mean| mean.matrix()).collect();
        let near: Vec<_> = means.iter().map(|mean| sparse_product(mean, shown.view())).collect();
        let ratios = |sums: &Array2<f32>| ratios(rows_of(sums.view(), nodes), visible.kind);
        for (at, mean) in means.iter().enumerate() {
            let back = sparse_product(mean, near[self.neighbours.reverse(at)].view());
            parts.extend([ratios(&near[at]), ratios(&back)]);
            parts.extend((at + 1 == means.len()).then(|| ratios(&sparse_product(mean, back.view()))));
        }
        side_by_side(nodes.len(), &parts)
    }

    /// The rows of the labelled nodes themselves.
    pub fn of_known(&self, known: &Known) -> Array2<f32> {
        let mut rows = Array2::zeros((known.len(), self.width()));
        for group in 0..GROUPS {
            let (hidden, visible) = deal(known.len(), GROUPS, group);
            let found = self.of_others(&known.select(&visible), &known.select(&hidden).nodes);
            put_rows(&mut rows, &hidden, found.view());
        }
        rows
    }

    /// How far the labels of each value's holders lie from the mean, shrunk as by one more holder, summed over a
    /// node's values.
    fn pooled(&self, pool: &Sparse, visible: &Known, shown: &Array2<f32>, nodes: &[u32]) -> Array2<f32> {
        let (mut sums, last) = (Array2::<f32>::zeros((pool.cols(), self.run())), self.outputs.len());
        for &node in &visible.nodes {
            let (values, weights) = entries(pool, node as usize);
            for (&value, &weight) in values.iter().zip(weights) {
                sums.row_mut(value as usize).scaled_add(weight, &shown.row(node as usize));
            }
        }
        let means = column_means(visible.truth.view());
        for mut row in sums.rows_mut() {
            let holders = row[last];
            for (sum, &output) in row.iter_mut().zip(self.outputs) {
                *sum = (*sum - holders * means[output]) / (holders + 1.0);
            }
            row[last] = holders / (holders + 1.0);
        }
        rows_of(sparse_product(pool, sums.view()).view(), nodes)
    }
}

/// Divides each row by its last value. Where nothing was seen, a share is -1 and a number the mean.
fn ratios(mut sums: Array2<f32>, kind: TargetKind) -> Array2<f32> {
    let unseen = if kind == TargetKind::Number { 0.0 } else { -1.0 };
    for mut row in sums.rows_mut() {
        let seen = row[row.len() - 1];
        row.slice_mut(s![..-1]).mapv_inplace(|sum| if seen > 1e-12 { sum / seen } else { unseen });
    }
    sums
}
