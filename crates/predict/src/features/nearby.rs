//! The known labels near a node, and those of the nodes that share its categories or words.
//!
//! A node's own label would come back to it over two edges. So a labelled node's row is always made from labels
//! that leave out its own, which holds for paths of any length.

use ndarray::{Array2, s};
use nettention_graph::Sparse;
use nettention_tensor::kernel::sparse_product;

use super::{Surroundings, Ties};
use crate::{Error, TargetKind};
use nettention_learn::Known;
use nettention_learn::matrix::{entries, put_rows, rows_of, side_by_side};
use nettention_split::Split;

/// Labelled nodes are hidden in this many groups, each of which sees the others.
pub(crate) const GROUPS: usize = 7;

pub(crate) struct Nearby<'a> {
    pub around: &'a dyn Surroundings,
    pub ties: &'a Ties,
    pub nodes: usize,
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
        self.run() * (self.pools.len() + 2 * (self.ties.all() + 1) + 1)
    }

    /// The rows of `nodes`, none of which is among the `visible`.
    pub fn of_others(&self, visible: &Known, nodes: &[u32]) -> Result<Array2<f32>, Error> {
        let mut shown = Array2::zeros((self.nodes, self.run()));
        for (&node, truth) in visible.nodes.iter().zip(visible.truth.rows()) {
            let values = self.outputs.iter().map(|&output| truth[output]).chain([1.0]);
            shown.row_mut(node as usize).iter_mut().zip(values).for_each(|(to, value)| *to = value);
        }
        let pooled = self.pools.iter().map(|pool| self.pooled(pool, visible, &shown, nodes));
        let (mut parts, all) = (pooled.collect::<Result<Vec<_>, _>>()?, self.ties.all());
        let near = self.around.means(&Vec::from_iter((0..=all).map(|at| (at, shown.view()))))?;
        let back = self
            .around
            .means(&Vec::from_iter((0..=all).map(|at| (at, near[self.ties.reverse(at)].view()))))?;
        let third = self.around.mean(all, back[all].view())?;
        let paths = near.iter().zip(&back).flat_map(|(near, back)| [near, back]).chain([&third]);
        parts.extend(paths.map(|sums| ratios(rows_of(sums.view(), nodes), visible.kind)));
        Ok(side_by_side(nodes.len(), &parts))
    }

    /// The rows of the labelled nodes themselves.
    pub fn of_known(&self, known: &Known) -> Result<Array2<f32>, Error> {
        let mut rows = Array2::zeros((known.len(), self.width()));
        for group in 0..GROUPS {
            let Split { train: visible, test: hidden, .. } = Split::fold(known.len(), GROUPS, group);
            let found = self.of_others(&known.select(&visible), &known.select(&hidden).nodes)?;
            put_rows(&mut rows, &hidden, found.view());
        }
        Ok(rows)
    }

    /// How far the labels of each value's holders lie from the mean, shrunk as by one more holder, summed over a
    /// node's values.
    fn pooled(
        &self,
        pool: &Sparse,
        visible: &Known,
        shown: &Array2<f32>,
        nodes: &[u32],
    ) -> Result<Array2<f32>, Error> {
        // One more row sums the labels of all nodes.
        let (mut sums, last) = (Array2::<f32>::zeros((pool.cols() + 1, self.run())), self.outputs.len());
        for &node in &visible.nodes {
            let (values, weights) = entries(pool, node as usize);
            for (&value, &weight) in values.iter().zip(weights).chain([(&(pool.cols() as u32), &1.0)]) {
                sums.row_mut(value as usize).scaled_add(weight, &shown.row(node as usize));
            }
        }
        let mut sums = self.around.total(sums)?;
        let means = &sums.row(pool.cols()) / sums[[pool.cols(), last]].max(1.0);
        for mut row in sums.rows_mut() {
            let holders = row[last];
            row.zip_mut_with(&means, |sum, mean| *sum = (*sum - holders * mean) / (holders + 1.0));
            row[last] = holders / (holders + 1.0);
        }
        Ok(rows_of(sparse_product(pool, sums.slice(s![..-1, ..])).view(), nodes))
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
