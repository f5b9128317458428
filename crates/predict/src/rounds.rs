//! All that a node needs of other nodes, it gets in rounds: a row-wise step asks, and whoever holds the edges answers.
//!
//! A step is a function of its round's number and of the matrices that it holds, to which each answer is added. So one
//! process and the shards of a cluster run the same steps, and a shard can put its work aside between any two.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, s};
use nettention_learn::matrix::side_by_side;

/// What a step needs before the next.
#[derive(Debug)]
pub enum Ask {
    /// For each relation and span of columns, every node's mean of its neighbours' rows.
    Means(Array2<f32>, Vec<(usize, Range<usize>)>),
    /// Each column's largest value among each node's neighbours, or 0 where there are none.
    Largest(Array2<f32>),
    /// The sum of all shards' matrices.
    Total(Array2<f32>),
}

/// A step's result, or what it asks.
pub(crate) type Turn = std::ops::ControlFlow<Array2<f32>, Ask>;
/// What a step has put aside, and then the answers.
pub(crate) type Held = Vec<Array2<f32>>;

impl Ask {
    /// The means of all columns in each of some relations.
    pub(crate) fn means(values: Array2<f32>, relations: impl IntoIterator<Item = usize>) -> Self {
        let width = values.ncols();
        Self::Means(values, relations.into_iter().map(|relation| (relation, 0..width)).collect())
    }

    /// The largest values and then the smallest, once [`extremes`] has the answer.
    pub(crate) fn extremes(values: ArrayView2<f32>) -> Self {
        Self::Largest(side_by_side(values.nrows(), &[values.to_owned(), -&values]))
    }
}

/// Mends the answer to [`Ask::extremes`].
pub(crate) fn extremes(answer: &mut Array2<f32>) {
    let width = answer.ncols() / 2;
    answer.slice_mut(s![.., width..]).mapv_inplace(|largest| -largest);
}
