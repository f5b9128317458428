//! Sparse x dense products.

use ndarray::{Array2, ArrayView2};

use super::{add_scaled, flat, flat_mut, for_each_row, vectorised};
use crate::{Real, Sparse};

/// `out = Σ weights[i] * dense[rows[i]]`, where `dense` is row-major and as wide as `out`.
#[inline(always)]
pub fn weighted_sum<T: Real>(rows: &[u32], weights: &[f32], dense: &[T], out: &mut [T]) {
    let done = columns::<T, 64>(rows, weights, dense, out, 0);
    let done = columns::<T, 32>(rows, weights, dense, out, done);
    let done = columns::<T, 16>(rows, weights, dense, out, done);
    let done = columns::<T, 8>(rows, weights, dense, out, done);
    let done = columns::<T, 4>(rows, weights, dense, out, done);
    columns::<T, 1>(rows, weights, dense, out, done);
}

/// Fills `out` from `left` on in runs of `RUN` columns, whose sums stay in registers. Returns where it stopped.
#[inline(always)]
fn columns<T: Real, const RUN: usize>(
    rows: &[u32],
    weights: &[f32],
    dense: &[T],
    out: &mut [T],
    mut left: usize,
) -> usize {
    let width = out.len();
    while left + RUN <= width {
        let mut sums = [T::zero(); RUN];
        for (&row, &weight) in rows.iter().zip(weights) {
            let (weight, values) = (T::of(weight.into()), &dense[row as usize * width + left..][..RUN]);
            for lane in 0..RUN {
                sums[lane] += weight * values[lane];
            }
        }
        out[left..left + RUN].copy_from_slice(&sums);
        left += RUN;
    }
    left
}

/// `sparse dense`, for a row-major `dense`. It costs the non-zeros times the columns of `dense`.
pub fn sparse_product<T: Real>(sparse: &Sparse, dense: ArrayView2<T>) -> Array2<T> {
    let mut out = Array2::zeros((sparse.rows(), dense.ncols()));
    sparse_product_into(sparse, dense, &mut out);
    out
}

pub(crate) fn sparse_product_into<T: Real>(sparse: &Sparse, dense: ArrayView2<T>, out: &mut Array2<T>) {
    assert!(
        sparse.is_csr() && sparse.cols() == dense.nrows(),
        "cannot multiply CSR {:?} by {:?}",
        sparse.shape(),
        dense.dim()
    );
    let (starts, dense) = (sparse.proper_indptr(), dense.as_standard_layout());
    let (columns, values, dense) = (sparse.indices(), sparse.data(), flat(&dense));
    for_each_row(
        out,
        #[inline(always)]
        |row, out| {
            let span = starts[row]..starts[row + 1];
            weighted_sum(&columns[span.clone()], &values[span], dense, out);
        },
    );
}

/// `out = sparse' dense` on one thread, for a matrix that is not worth transposing.
pub(crate) fn sparse_transposed_product_into<T: Real>(
    sparse: &Sparse,
    dense: &Array2<T>,
    out: &mut Array2<T>,
) {
    let (width, out) = (dense.ncols().max(1), flat_mut(out));
    out.fill(T::zero());
    vectorised(
        #[inline(always)]
        || {
            for (row, source) in sparse.outer_iterator().zip(flat(dense).chunks_exact(width)) {
                for (&column, &value) in row.indices().iter().zip(row.data()) {
                    add_scaled(&mut out[column as usize * width..][..width], T::of(value.into()), source);
                }
            }
        },
    );
}
