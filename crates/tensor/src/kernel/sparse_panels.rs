//! Sparse x dense for a matrix with many entries in each row and column, such as a bag of words.
//!
//! Such a product waits for the rows of the dense side. So that side is copied piece by piece into aligned panels
//! that stay in the second-level cache. Each sum keeps its order, and so the bytes of the plain product.

use std::ops::Range;

use ndarray::Array2;
use rayon::prelude::*;

use super::{flat_mut, vectorised};
use crate::{Real, Sparse};

/// Columns of a panel.
const WIDTH: usize = 32;
/// Rows of a panel.
const HEIGHT: usize = 2048;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line<T>([T; WIDTH]);

/// Whether a sparse matrix of this shape uses each panel enough to repay the copies.
pub(super) fn pay_off((rows, columns): (usize, usize), entries: usize, width: usize) -> bool {
    width >= WIDTH && entries > 16 * columns && entries > 8 * rows * columns.div_ceil(HEIGHT)
}

/// `out = sparse dense`, where `dense` is row-major and as wide as `out`.
pub(super) fn product_into<T: Real>(sparse: &Sparse, dense: &[T], out: &mut Array2<T>) {
    let (starts, width) = (sparse.proper_indptr(), out.ncols());
    let height = out.nrows().div_ceil(rayon::current_num_threads());
    flat_mut(out).par_chunks_mut(height * width).enumerate().for_each(|(share, out)| {
        let starts = &starts[share * height..][..=out.len() / width];
        let mut spans: Vec<Range<usize>> = starts.windows(2).map(|row| row[0]..row[0]).collect();
        let mut panel = Vec::with_capacity(HEIGHT.min(sparse.cols()));
        for (top, strip) in (0..).step_by(HEIGHT).zip(dense.chunks(HEIGHT * width)) {
            for (span, &end) in spans.iter_mut().zip(&starts[1..]) {
                let rest = &sparse.indices()[span.end..end];
                let inside = |&column: &u32| (column as usize) < top + HEIGHT;
                let count =
                    if top + HEIGHT >= sparse.cols() { rest.len() } else { rest.partition_point(inside) };
                *span = span.end..span.end + count;
            }
            for left in (0..width).step_by(WIDTH) {
                vectorised(
                    #[inline(always)]
                    || {
                        panel.clear();
                        for row in strip.chunks_exact(width) {
                            panel.push(Line(load(&row[left..])));
                        }
                        for (span, out) in spans.iter().zip(out.chunks_exact_mut(width)) {
                            let (columns, weights) =
                                (&sparse.indices()[span.clone()], &sparse.data()[span.clone()]);
                            add_lines(columns, weights, &panel, top, &mut out[left..]);
                        }
                    },
                );
            }
        }
    });
}

/// The first [`WIDTH`] values, with zeros after the last.
#[inline(always)]
fn load<T: Real>(values: &[T]) -> [T; WIDTH] {
    if let Some(&whole) = values.first_chunk() {
        return whole;
    }
    let mut padded = [T::zero(); WIDTH];
    padded[..values.len()].copy_from_slice(values);
    padded
}

/// Adds weighted lines of the panel that starts at row `top` to the first values of `out`. The first panel
/// overwrites them.
#[inline(always)]
fn add_lines<T: Real>(columns: &[u32], weights: &[f32], panel: &[Line<T>], top: usize, out: &mut [T]) {
    let mut sums = if top == 0 { [T::zero(); WIDTH] } else { load(out) };
    for (&column, &weight) in columns.iter().zip(weights) {
        let (weight, line) = (T::of(weight.into()), &panel[column as usize - top].0);
        for lane in 0..WIDTH {
            sums[lane] += weight * line[lane];
        }
    }
    match out.first_chunk_mut() {
        Some(whole) => *whole = sums,
        None => out.copy_from_slice(&{ sums }[..out.len()]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::random;
    use crate::kernel::{flat, weighted_sum};

    #[test]
    fn panels_give_the_bytes_of_the_plain_product() {
        let (rows, columns) = (9, 2 * HEIGHT + 5);
        let mut sparse = Sparse::zero((0, columns));
        for (row, values) in random(rows, columns, 0).rows().into_iter().enumerate() {
            // From an empty row to one that reaches the last panel.
            let kept = (0..row * columns / (rows - 1)).filter(|&at| values[at] > 0.0);
            let (indices, weights) = kept.map(|at| (at as u32, values[at] as f32)).unzip();
            sparse = sparse.append_outer_csvec(sprs::CsVecI::new(columns, indices, weights).view());
        }
        for width in [WIDTH, 2 * WIDTH + 7] {
            let dense = random(columns, width, 1).mapv(|x| x as f32);
            let mut found = Array2::from_elem((rows, width), f32::NAN);
            product_into(&sparse, flat(&dense), &mut found);
            for (row, found) in sparse.outer_iterator().zip(found.rows()) {
                let mut plain = vec![0.0; width];
                weighted_sum(row.indices(), row.data(), flat(&dense), &mut plain);
                assert_eq!(found.to_vec(), plain);
            }
        }
    }
}
