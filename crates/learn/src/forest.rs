//! Boosted trees in our own format, and the guesses that they make.

use ndarray::{Array2, ArrayView1, ArrayView2, ArrayViewMut2, Axis};
use nettention_store::Matrix;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Amounts, TargetKind};

/// Rows that walk a tree together, so that their steps overlap in the processor.
const BLOCK: usize = 128;
pub(super) const DEEPEST: usize = 6;

/// Full binary trees of one depth, which take turns among the boosted outputs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Forest {
    /// The raw outputs before the first tree.
    pub(super) start: Vec<f32>,
    pub(super) boosted: Vec<usize>,
    /// Where the trees learned the logarithm of a number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) amounts: Option<Amounts>,
    /// A tree a row: each split's column, level by level; each split's threshold; each leaf's value. A row goes
    /// right where its value reaches the threshold, so a blank goes left.
    pub trees: Matrix,
}

impl Forest {
    /// Probabilities, or one number, for each row.
    pub fn guess(&self, kind: TargetKind, rows: ArrayView2<f32>) -> Array2<f32> {
        let mut outputs = self.starting(rows);
        add_trees(self.trees.view(), &self.boosted, rows, outputs.view_mut());
        self.linked(kind, outputs)
    }

    pub(super) fn linked(&self, kind: TargetKind, outputs: Array2<f32>) -> Array2<f32> {
        match self.amounts {
            Some(amounts) => outputs.mapv_into(|raw| amounts.output(raw)),
            None => kind.linked(outputs),
        }
    }

    /// Whether any tree splits on each of `width` columns.
    pub fn reads(&self, width: usize) -> Vec<bool> {
        let (mut read, splits) = (vec![false; width], self.trees.ncols() / 3);
        for tree in self.trees.rows() {
            (0..splits)
                .filter(|at| tree[splits + at] < f32::MAX)
                .for_each(|at| read[tree[at] as usize] = true);
        }
        read
    }

    /// Whether a stored forest can read rows of `width` columns into so many outputs.
    pub fn fits(&self, width: usize, outputs: usize) -> bool {
        let splits = self.trees.ncols() / 3;
        (1..=DEEPEST).any(|depth| self.trees.ncols() == tree_width(depth))
            && self.start.len() == outputs
            && self.amounts.and_then(|amounts| amounts.level).is_none_or(|level| level.0 < width)
            && self.boosted.iter().all(|&output| output < outputs)
            && self
                .trees
                .rows()
                .into_iter()
                .all(|tree| tree.iter().take(splits).all(|&at| (at as usize) < width))
    }

    pub(super) fn starting(&self, rows: ArrayView2<f32>) -> Array2<f32> {
        let offset = |row: usize| self.amounts.map_or(0.0, |amounts| amounts.offset(rows.row(row)));
        Array2::from_shape_fn((rows.nrows(), self.start.len()), |(row, output)| {
            self.start[output] + offset(row)
        })
    }
}

pub(super) fn tree_width(depth: usize) -> usize {
    3 * (1 << depth) - 2
}

/// Adds the leaves that each row reaches to its raw outputs.
pub(super) fn add_trees(
    trees: ArrayView2<f32>,
    boosted: &[usize],
    rows: ArrayView2<f32>,
    mut outputs: ArrayViewMut2<f32>,
) {
    let blocks = outputs.axis_chunks_iter_mut(Axis(0), BLOCK).into_par_iter();
    blocks.zip(rows.axis_chunks_iter(Axis(0), BLOCK)).with_min_len(8).for_each(|(mut outputs, rows)| {
        let rows = rows.as_standard_layout();
        for (tree, &output) in trees.rows().into_iter().zip(boosted.iter().cycle()) {
            let leaves = leaves(tree, rows.as_slice().expect("row-major"), rows.ncols());
            outputs.column_mut(output).iter_mut().zip(leaves).for_each(|(output, leaf)| *output += leaf);
        }
    });
}

fn leaves(tree: ArrayView1<f32>, rows: &[f32], width: usize) -> [f32; BLOCK] {
    let (tree, count) = (tree.to_slice().expect("row-major"), tree.len() / 3);
    let mut splits = [(0, 0.0); 1 << DEEPEST];
    (0..count).for_each(|at| splits[at] = (tree[at] as u32, tree[count + at]));
    let mut places = [0; BLOCK];
    for _ in 0..(count + 1).ilog2() {
        for (place, row) in places.iter_mut().zip(rows.chunks_exact(width)) {
            let (column, threshold) = splits[*place % splits.len()];
            *place = 2 * *place + 1 + usize::from(row[column as usize] >= threshold);
        }
    }
    places.map(|place| tree[count + place])
}
