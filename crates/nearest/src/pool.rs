//! The search for many queries: one matrix product, and the best of each row of it.

use std::cmp::Ordering;

use ndarray::{Array2, ArrayView2};
use nettention_tensor::kernel::Packed;

/// A row, and how near it is to a query.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Near {
    /// The row.
    pub node: u32,
    /// The inner product. Between unit rows it is the cosine, and with a row of zeros it is 0.
    pub similarity: f32,
}

/// Fills the end of a list for which too few rows were found.
pub(crate) const NOBODY: Near = Near { node: u32::MAX, similarity: f32::NEG_INFINITY };

/// Some rows of a matrix, laid out for inner products with many queries.
///
/// ```
/// use ndarray::array;
/// use nettention_nearest::Pool;
///
/// let pool = Pool::new(array![[1.0, 0.0], [0.0, 1.0], [9.0, 9.0]].view(), vec![0, 1]);
/// let products = pool.products(array![[0.2, 0.7]].view());
/// assert_eq!(pool.best(products.as_slice().unwrap(), 1, |_| true)[0].node, 1);
/// ```
#[derive(Debug)]
pub struct Pool {
    members: Vec<u32>,
    packed: Packed,
}

impl Pool {
    /// The rows `members` of `rows`.
    ///
    /// # Panics
    /// If there is no such row.
    pub fn new(rows: ArrayView2<f32>, members: Vec<u32>) -> Self {
        Self { packed: Packed::new(gather(rows, &members).t()), members }
    }

    /// All of `rows`.
    pub fn whole(rows: ArrayView2<f32>) -> Self {
        Self { packed: Packed::new(rows.t()), members: (0..rows.nrows() as u32).collect() }
    }

    /// `[queries, members]`, row-major.
    ///
    /// # Panics
    /// If the queries have another width than the members.
    pub fn products(&self, queries: ArrayView2<f32>) -> Array2<f32> {
        let mut products = Array2::zeros((queries.nrows(), self.members.len()));
        self.packed.product_into(queries, products.view_mut());
        products
    }

    /// Up to `count` allowed members by one row of [`Self::products`], best first; the earlier wins a tie.
    #[inline(always)]
    pub fn best(&self, products: &[f32], count: usize, is_allowed: impl Fn(u32) -> bool) -> Vec<Near> {
        let mut list = vec![NOBODY; count];
        self.merge(&mut list, products, is_allowed);
        list.truncate(list.partition_point(|near| near.node != NOBODY.node));
        list
    }

    /// Lets the allowed members into a full `list`.
    #[inline(always)]
    pub(crate) fn merge(&self, list: &mut [Near], products: &[f32], is_allowed: impl Fn(u32) -> bool) {
        let Some(last) = list.len().checked_sub(1) else { return };
        for (nodes, products) in self.members.chunks(16).zip(products.chunks(16)) {
            let floor = list[last].similarity;
            // Without a branch, so that the common case is one vector comparison.
            if !products.iter().fold(false, |any, &product| any | (product > floor)) {
                continue;
            }
            for (&node, &similarity) in nodes.iter().zip(products) {
                if similarity > list[last].similarity && is_allowed(node) {
                    let place = list.partition_point(|near| near.similarity >= similarity);
                    list.copy_within(place..last, place + 1);
                    list[place] = Near { node, similarity };
                }
            }
        }
    }
}

/// Leaves the first `count` items of an order, sorted.
pub fn keep_first<T>(items: &mut Vec<T>, count: usize, order: impl Fn(&T, &T) -> Ordering) {
    if count < items.len() {
        items.select_nth_unstable_by(count, &order);
        items.truncate(count);
    }
    items.sort_unstable_by(order);
}

pub(crate) fn gather(from: ArrayView2<f32>, rows: &[u32]) -> Array2<f32> {
    let mut gathered = Array2::zeros((rows.len(), from.ncols()));
    for (mut target, &row) in gathered.rows_mut().into_iter().zip(rows) {
        target.assign(&from.row(row as usize));
    }
    gathered
}
