//! What each column adds to a forest's guesses, by the changes along each row's path (Saabas, 2014).

use ndarray::{Array2, ArrayView1, ArrayView2, Axis};
use rayon::prelude::*;

use crate::Forest;

/// Each step of a row's path through a tree: the column that it reads, the branch that it leaves and the one it takes.
fn path<'a>(tree: &'a [f32], row: &'a ArrayView1<f32>) -> impl Iterator<Item = (usize, usize, usize)> {
    let (splits, mut place) = (tree.len() / 3, 0);
    std::iter::from_fn(move || {
        let from = Some(place).filter(|&place| place < splits)?;
        let column = tree[from] as usize;
        place = 2 * from + 1 + usize::from(row[column] >= tree[splits + from]);
        Some((column, from, place))
    })
}

impl Forest {
    /// The shape of [`Self::branch_means`].
    pub fn branches(&self) -> (usize, usize) {
        (self.trees.nrows(), 2 * (self.trees.ncols() / 3) + 1)
    }

    /// For each tree and each of its branches, the mean leaf that those of `rows` which pass there reach.
    pub fn branch_means(&self, rows: ArrayView2<f32>) -> Array2<f32> {
        let (mut means, splits) = (Array2::zeros(self.branches()), self.trees.ncols() / 3);
        means.axis_iter_mut(Axis(0)).into_par_iter().zip(self.trees.axis_iter(Axis(0))).for_each(
            |(mut means, tree)| {
                let (tree, mut visits) = (tree.to_slice().expect("row-major"), vec![1e-6; 2 * splits + 1]);
                rows.rows()
                    .into_iter()
                    .for_each(|row| visits[path(tree, &row).last().map_or(0, |step| step.2)] += 1.0);
                (splits..visits.len()).for_each(|leaf| means[leaf] = tree[splits + leaf]);
                for place in (0..splits).rev() {
                    let [left, right] = [2 * place + 1, 2 * place + 2];
                    visits[place] = visits[left] + visits[right];
                    means[place] = means[left] + (means[right] - means[left]) * visits[right] / visits[place];
                }
            },
        );
        means
    }

    /// `[rows, columns]`: what each column adds to the log-odds of `outputs[row]`, or to the number.
    pub fn contributions(
        &self,
        means: ArrayView2<f32>,
        rows: ArrayView2<f32>,
        outputs: &[usize],
    ) -> Array2<f32> {
        let (mut all, is_binary) =
            (Array2::<f32>::zeros(rows.dim()), self.start.len() == 2 && self.boosted == [1]);
        let each = all.axis_iter_mut(Axis(0)).into_par_iter().zip(rows.axis_iter(Axis(0))).zip(outputs);
        each.with_min_len(64).for_each(|((mut parts, row), &output)| {
            let mut raw = self.start[output];
            for ((tree, means), &boosted) in
                self.trees.rows().into_iter().zip(means.rows()).zip(self.boosted.iter().cycle())
            {
                // The trees of two classes learn the second, and so speak against the first.
                let sign = if boosted == output {
                    1.0
                } else if is_binary {
                    -1.0
                } else {
                    continue;
                };
                raw += means[0];
                for (column, from, to) in path(tree.to_slice().expect("row-major"), &row) {
                    parts[column] += sign * (means[to] - means[from]);
                }
            }
            if let Some(amounts) = self.amounts {
                let usual = (amounts.least + amounts.mean).ln();
                if let Some((column, _)) = amounts.level {
                    parts[column] += amounts.offset(row) - usual;
                }
                let (rise, usual): (f32, f32) = (parts.sum(), (raw + usual).exp());
                parts *= if rise.abs() > 1e-4 { usual * rise.min(30.0).exp_m1() / rise } else { usual };
            }
        });
        all
    }

    /// For each column, the total size of its changes along the paths of `rows`.
    pub fn uses(&self, means: ArrayView2<f32>, rows: ArrayView2<f32>) -> Vec<f32> {
        let mut uses = vec![0.0; rows.ncols()];
        for row in rows.rows() {
            for (tree, means) in self.trees.rows().into_iter().zip(means.rows()) {
                path(tree.to_slice().expect("row-major"), &row)
                    .for_each(|(column, from, to)| uses[column] += (means[to] - means[from]).abs());
            }
        }
        uses
    }
}
