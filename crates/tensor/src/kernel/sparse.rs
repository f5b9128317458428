//! Sparse x dense products.

use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis};
use pulp::{Arch, Scalar, Simd, WithSimd};
use rayon::prelude::*;

use super::{flat, flat_mut, keep_rolled, sparse_panels, vectorised};
use crate::{Real, Sparse};

/// A smaller matrix is near the processor anyway.
const CACHED_BYTES: usize = 4 << 20;
/// Of one sum's rows, so that a hub's do not push each other out again.
const PREFETCHED_BYTES: usize = 256 << 10;
/// The rows of a product that one thread takes at a time.
const BLOCK: usize = 128;

/// `out = Σ weights[i] * dense[rows[i]]`, where `dense` is row-major and as wide as `out`.
#[inline(always)]
pub fn weighted_sum<T: Real>(rows: &[u32], weights: &[f32], dense: &[T], out: &mut [T]) {
    Arch::new().dispatch(WeightedSum { rows, weights, next: &[], dense, stride: out.len(), out });
}

/// A [`weighted_sum`] in each row of `out`, whose rows and weights `terms` gives. The rows of `dense` begin `stride`
/// values apart, and are read as far as `out` is wide.
pub fn weighted_sums<'a, T: Real>(
    terms: impl Fn(usize) -> (&'a [u32], &'a [f32]),
    dense: &[T],
    stride: usize,
    mut out: ArrayViewMut2<T>,
) {
    let ((count, width), arch) = (out.dim(), Arch::new());
    for (at, out) in out.rows_mut().into_iter().enumerate().filter(|_| width > 0) {
        let next = if size_of_val(dense) > CACHED_BYTES && at + 1 < count { terms(at + 1).0 } else { &[] };
        let next = &next[..next.len().min(PREFETCHED_BYTES / (width * size_of::<T>()))];
        let ((rows, weights), out) = (terms(at), out.into_slice().expect("rows are contiguous"));
        arch.dispatch(WeightedSum { rows, weights, next, dense, stride, out });
    }
}

/// Starts to bring `values` into the second-level cache, which has room for more requests than the first.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub(crate) fn prefetch<T>(values: &[T]) {
    #[cfg(target_arch = "x86_64")]
    for value in values.iter().step_by(64 / size_of::<T>()).chain(values.last()) {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing.
        #[allow(unsafe_code)]
        unsafe {
            _mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(value).cast());
        }
    }
}

/// Written in vectors, since the compiler cuts such sums into uneven pieces.
struct WeightedSum<'a, T> {
    rows: &'a [u32],
    weights: &'a [f32],
    /// The rows of the next sum. One is fetched for each that is added, since a burst of requests would stall both.
    next: &'a [u32],
    dense: &'a [T],
    stride: usize,
    out: &'a mut [T],
}

impl<T: Real> WithSimd for WeightedSum<'_, T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let done = self.columns::<S, 8>(simd, 0);
        let done = self.columns::<S, 4>(simd, done);
        let done = self.columns::<S, 2>(simd, done);
        let done = self.columns::<S, 1>(simd, done);
        let (width, lanes) = (self.out.len(), size_of::<T::Vector<S>>() / size_of::<T>());
        if done < width && width >= lanes {
            // The last vector overlaps the one before it, and repeats its sums.
            self.columns::<S, 1>(simd, width - lanes);
        } else if done < width {
            let done = self.columns::<_, 4>(Scalar, 0);
            self.columns::<_, 1>(Scalar, done);
        }
    }
}

impl<T: Real> WeightedSum<'_, T> {
    /// Fills `out` from `left` on in runs of `RUN` vectors, whose sums stay in registers. Returns where it stopped.
    #[inline(always)]
    fn columns<S: Simd, const RUN: usize>(&mut self, simd: S, mut left: usize) -> usize {
        let (width, run) = (self.out.len(), RUN * size_of::<T::Vector<S>>() / size_of::<T>());
        while left + run <= width {
            let mut sums = [T::splat(simd, T::zero()); RUN];
            let mut next = std::mem::take(&mut self.next).iter();
            let fetch = |&row: &u32| prefetch(&self.dense[row as usize * self.stride..][..width]);
            for (&row, &weight) in self.rows.iter().zip(self.weights) {
                if let Some(row) = next.next() {
                    fetch(row);
                }
                let weight = T::splat(simd, T::of(weight.into()));
                let values = T::vectors::<S>(&self.dense[row as usize * self.stride + left..][..run]);
                for (sum, &values) in sums.iter_mut().zip(values) {
                    *sum = T::unfused(simd, weight, values, *sum);
                }
            }
            next.for_each(fetch);
            T::vectors_mut::<S>(&mut self.out[left..][..run]).copy_from_slice(&sums);
            left += run;
        }
        left
    }
}

/// [`add_scaled`](super::add_scaled) in runs of fixed lengths, since its loop is slow to start on a narrow row.
#[inline(always)]
pub(crate) fn add_short<T: Real>(target: &mut [T], scale: T, source: &[T]) {
    let rest = add_runs::<T, 16>((target, source), scale);
    let rest = add_runs::<T, 4>(rest, scale);
    add_runs::<T, 1>(rest, scale);
}

/// Returns what is left of both rows.
#[inline(always)]
fn add_runs<'a, T: Real, const RUN: usize>(
    (target, source): (&'a mut [T], &'a [T]),
    scale: T,
) -> (&'a mut [T], &'a [T]) {
    let ((targets, target_rest), (sources, rest)) =
        (target.as_chunks_mut::<RUN>(), source.as_chunks::<RUN>());
    for (target, &source) in targets.iter_mut().zip(sources) {
        *target = std::array::from_fn(|lane| target[lane] + scale * source[lane]);
        keep_rolled();
    }
    (target_rest, rest)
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
    if sparse_panels::pay_off(sparse.shape(), sparse.nnz(), out.ncols()) {
        return sparse_panels::product_into(sparse, dense, out);
    }
    let width = out.ncols();
    out.axis_chunks_iter_mut(Axis(0), BLOCK).into_par_iter().enumerate().for_each(|(block, out)| {
        let span = |at: usize| starts[block * BLOCK + at]..starts[block * BLOCK + at + 1];
        weighted_sums(|at| (&columns[span(at)], &values[span(at)]), dense, width, out);
    });
}

/// `out = sparse' dense`. Each thread owns some rows of `out`, so the order of additions is fixed.
pub(crate) fn sparse_transposed_product_into<T: Real>(
    sparse: &Sparse,
    dense: &Array2<T>,
    out: &mut Array2<T>,
) {
    let width = dense.ncols().max(1);
    // Only a wide product repays transposing.
    if width >= 128 && sparse_panels::pay_off((sparse.cols(), sparse.rows()), sparse.nnz(), width) {
        return sparse_panels::product_into(&sparse.transpose_view().to_csr(), flat(dense), out);
    }
    let shares = if sparse.nnz() * width > 1 << 18 { rayon::current_num_threads() } else { 1 };
    let height = out.nrows().div_ceil(shares).max(1);
    flat_mut(out).par_chunks_mut(height * width).enumerate().for_each(|(share, out)| {
        out.fill(T::zero());
        let first = share * height;
        vectorised(
            #[inline(always)]
            || {
                for (row, source) in sparse.outer_iterator().zip(flat(dense).chunks_exact(width)) {
                    let [start, end] = [first, first + height]
                        .map(|edge| row.indices().partition_point(|&at| (at as usize) < edge));
                    let (rows, weights) = (&row.indices()[start..end], &row.data()[start..end]);
                    let done = scatter::<T, 64>(rows, first, weights, source, out, 0);
                    let done = scatter::<T, 32>(rows, first, weights, source, out, done);
                    let done = scatter::<T, 16>(rows, first, weights, source, out, done);
                    let done = scatter::<T, 4>(rows, first, weights, source, out, done);
                    scatter::<T, 1>(rows, first, weights, source, out, done);
                }
            },
        )
    });
}

/// `out[rows[i] - first] += weights[i] * source` from `left` on, in runs of `RUN` columns that stay in registers.
/// Returns where it stopped.
#[inline(always)]
fn scatter<T: Real, const RUN: usize>(
    rows: &[u32],
    first: usize,
    weights: &[f32],
    source: &[T],
    out: &mut [T],
    mut left: usize,
) -> usize {
    while let Some(&values) = source[left..].first_chunk::<RUN>() {
        for (&row, &weight) in rows.iter().zip(weights) {
            let target = &mut out[(row as usize - first) * source.len() + left..][..RUN];
            for lane in 0..RUN {
                target[lane] += T::of(weight.into()) * values[lane];
            }
        }
        left += RUN;
    }
    left
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::random;
    use crate::kernel::every_instruction_set;

    #[test]
    fn every_path_gives_the_bytes_of_a_plain_weighted_sum() {
        let (rows, weights) = ([4, 0, 2], [0.5, -2.0, 0.3]);
        for width in [1, 7, 16, 33, 64, 125, 253] {
            let dense = random(5, width, 0).mapv(|x| x as f32);
            let term = |at: usize| &dense.row(rows[at] as usize) * weights[at];
            let expected = (term(0) + term(1) + term(2)).to_vec();
            for arch in every_instruction_set() {
                let mut out = vec![f32::NAN; width];
                arch.dispatch(WeightedSum {
                    rows: &rows,
                    weights: &weights,
                    next: &[1, 3, 3, 0],
                    dense: flat(&dense),
                    stride: width,
                    out: &mut out,
                });
                assert_eq!(out, expected, "{arch:?}");
            }
        }
    }
}
