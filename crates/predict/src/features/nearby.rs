//! The known labels near a node, and those of the nodes that share its categories or words.
//!
//! A node's own label would come back to it over two edges. So a labelled node's row is always made from labels
//! that leave out its own, which holds for paths of any length.

use ndarray::{Array2, s};
use nettention_graph::Sparse;
use nettention_tensor::kernel::sparse_product;

use super::{Features, Neighbours};
use crate::rounds::{Ask, Held, Turn};
use crate::{Error, TargetKind};
use nettention_learn::Known;
use nettention_learn::matrix::{entries, put_rows, rows_of, side_by_side};
use nettention_split::Split;

impl Features<'_> {
    /// The rows of `nodes`, none of which is among the `visible`. Each pool and then each path gives the mean of each
    /// boosted output, and how much was seen. The paths are, for each relation, one edge and there and back; and last
    /// three edges of any kind.
    pub fn nearby(&self, visible: &Known, nodes: &[u32], round: usize, held: &mut Held) -> Turn {
        let (recipe, pools) = (&self.recipe, self.pools.len());
        let (run, all) = (recipe.boosted.len() + 1, recipe.ties.all());
        let shown = || {
            let mut shown = Array2::zeros((self.inputs.nrows(), run));
            for (&node, truth) in visible.nodes.iter().zip(visible.truth.rows()) {
                let values = recipe.boosted.iter().map(|&output| truth[output]).chain([1.0]);
                shown.row_mut(node as usize).iter_mut().zip(values).for_each(|(to, value)| *to = value);
            }
            shown
        };
        Turn::Continue(match round.checked_sub(pools) {
            None => Ask::Total(pool_sums(&self.pools[round], visible, &shown())),
            Some(0) => Ask::means(shown(), 0..=all),
            Some(1) => {
                let back =
                    |at: usize| (at, recipe.ties.reverse(at) * run..(recipe.ties.reverse(at) + 1) * run);
                Ask::Means(side_by_side(self.inputs.nrows(), &held[pools..]), (0..=all).map(back).collect())
            }
            Some(2) => Ask::means(held[pools + 2 * all + 1].clone(), [all]),
            Some(_) => {
                let mut parts = Vec::from_iter(
                    self.pools.iter().zip(&*held).map(|(pool, sums)| pooled(pool, sums.clone(), nodes)),
                );
                let paths = (0..=all).flat_map(|at| [at, all + 1 + at]).chain([2 * all + 2]);
                parts.extend(paths.map(|at| ratios(rows_of(held[pools + at].view(), nodes), visible.kind)));
                return Turn::Break(side_by_side(nodes.len(), &parts));
            }
        })
    }

    /// [`Self::nearby`] in one process.
    pub fn near_others(
        &self,
        neighbours: &Neighbours,
        visible: &Known,
        nodes: &[u32],
    ) -> Result<Array2<f32>, Error> {
        neighbours.run(|round, held| Ok(self.nearby(visible, nodes, round, held)))
    }

    /// The rows of the labelled nodes themselves.
    pub fn near_known(&self, neighbours: &Neighbours, known: &Known) -> Result<Array2<f32>, Error> {
        let (mut rows, groups) =
            (Array2::zeros((known.len(), self.recipe.nearby_width())), self.recipe.constants.groups);
        for group in 0..groups {
            let Split { train: visible, test: hidden, .. } = Split::fold(known.len(), groups, group);
            let found =
                self.near_others(neighbours, &known.select(&visible), &known.select(&hidden).nodes)?;
            put_rows(&mut rows, &hidden, found.view());
        }
        Ok(rows)
    }
}

/// The sums of the `shown` labels of each value's holders, and in one more row those of all nodes.
fn pool_sums(pool: &Sparse, visible: &Known, shown: &Array2<f32>) -> Array2<f32> {
    let mut sums = Array2::<f32>::zeros((pool.cols() + 1, shown.ncols()));
    for &node in &visible.nodes {
        let (values, weights) = entries(pool, node as usize);
        for (&value, &weight) in values.iter().zip(weights).chain([(&(pool.cols() as u32), &1.0)]) {
            sums.row_mut(value as usize).scaled_add(weight, &shown.row(node as usize));
        }
    }
    sums
}

/// How far the labels of each value's holders lie from the mean, shrunk as by one more holder, summed over a
/// node's values.
fn pooled(pool: &Sparse, mut sums: Array2<f32>, nodes: &[u32]) -> Array2<f32> {
    let last = sums.ncols() - 1;
    let means = &sums.row(pool.cols()) / sums[[pool.cols(), last]].max(1.0);
    for mut row in sums.rows_mut() {
        let holders = row[last];
        row.zip_mut_with(&means, |sum, mean| *sum = (*sum - holders * mean) / (holders + 1.0));
        row[last] = holders / (holders + 1.0);
    }
    rows_of(sparse_product(pool, sums.slice(s![..-1, ..])).view(), nodes)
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
