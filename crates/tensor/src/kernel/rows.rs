//! Kernels on single rows, and the loop that runs them on a matrix.

use ndarray::{Array2, ArrayBase, ArrayView2, Data, DataMut, Ix2};
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use super::vectorised;
use crate::Real;

/// Values in one thread's share of a light loop.
const BLOCK: usize = 1 << 14;
/// Independent partial sums: the compiler may not reorder one running sum into vectors.
const LANES: usize = 16;

pub(crate) fn flat<T>(matrix: &ArrayBase<impl Data<Elem = T>, Ix2>) -> &[T] {
    matrix.as_slice().expect("the matrix must be row-major")
}

pub(crate) fn flat_mut<T>(matrix: &mut ArrayBase<impl DataMut<Elem = T>, Ix2>) -> &mut [T] {
    matrix.as_slice_mut().expect("the matrix must be row-major")
}

/// Calls `work(index, row)` on each row of a row-major matrix, in parallel and [`vectorised`].
#[inline(always)]
pub fn for_each_row<T: Real>(
    matrix: &mut ArrayBase<impl DataMut<Elem = T>, Ix2>,
    work: impl Fn(usize, &mut [T]) + Sync,
) {
    let width = matrix.ncols().max(1);
    let height = BLOCK.div_ceil(width);
    in_blocks(flat_mut(matrix), height * width, &|block, values| {
        vectorised(
            #[inline(always)]
            || {
                for (offset, row) in values.chunks_exact_mut(width).enumerate() {
                    work(block * height + offset, row);
                }
            },
        )
    });
}

/// Takes `dyn`, so that rayon's plumbing is compiled once and not for each caller.
fn in_blocks<T: Send>(values: &mut [T], length: usize, work: &(dyn Fn(usize, &mut [T]) + Sync)) {
    if values.len() <= length {
        return work(0, values);
    }
    values.par_chunks_mut(length).enumerate().for_each(|(block, values)| work(block, values));
}

/// The inner product of two rows of one length.
#[inline(always)]
pub fn dot<T: Real>(a: &[T], b: &[T]) -> T {
    Arch::new().dispatch(Dot(a, b))
}

/// Written in vectors, since the compiler picks the narrowest ones for it.
struct Dot<'a, T>(&'a [T], &'a [T]);

impl<T: Real> WithSimd for Dot<'_, T> {
    type Output = T;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> T {
        let (a, b) = (T::vectors::<S>(self.0), T::vectors::<S>(self.1));
        let mut sums = T::splat(simd, T::zero());
        for (&a, &b) in a.iter().zip(b) {
            sums = T::fused(simd, a, b, sums);
        }
        let (mut sum, done) = (T::total(simd, sums), size_of_val(a) / size_of::<T>());
        for (&a, &b) in self.0[done..].iter().zip(&self.1[done..]) {
            sum += a * b;
        }
        sum
    }
}

#[inline(always)]
fn across<T: Real>(mut lanes: [T; LANES], combine: impl Fn(T, T) -> T) -> T {
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            lanes[lane] = combine(lanes[lane], lanes[lane + half]);
        }
    }
    lanes[0]
}

#[inline(always)]
fn reduce<T: Real>(values: &[T], start: T, combine: impl Fn(T, T) -> T + Copy) -> T {
    let (chunks, rest) = values.as_chunks::<LANES>();
    let mut lanes = [start; LANES];
    for chunk in chunks {
        for lane in 0..LANES {
            lanes[lane] = combine(lanes[lane], chunk[lane]);
        }
    }
    rest.iter().fold(across(lanes, combine), |total, &value| combine(total, value))
}

#[inline(always)]
pub(crate) fn sum<T: Real>(values: &[T]) -> T {
    reduce(values, T::zero(), |a, b| a + b)
}

/// `target += scale * source`.
#[inline(always)]
pub fn add_scaled<T: Real>(target: &mut [T], scale: T, source: &[T]) {
    for (target, &source) in target.iter_mut().zip(source) {
        *target += scale * source;
    }
}

/// `target += source`, in parallel.
pub(crate) fn add_into<T: Real>(target: &mut [T], source: &[T]) {
    in_blocks(target, BLOCK, &|block, values| {
        vectorised(
            #[inline(always)]
            || add_scaled(values, T::one(), &source[block * BLOCK..]),
        )
    });
}

/// Scales a row to unit length and returns the factor. A row of length under 1e-12 stays as it is.
#[inline(always)]
pub fn normalise<T: Real>(row: &mut [T]) -> T {
    let length = dot(row, row).sqrt();
    let factor = if length > T::of(1e-12) { length.recip() } else { T::one() };
    for value in row {
        *value *= factor;
    }
    factor
}

/// Scales each row of a row-major matrix to unit length.
pub fn normalise_rows<T: Real>(matrix: &mut ArrayBase<impl DataMut<Elem = T>, Ix2>) {
    for_each_row(
        matrix,
        #[inline(always)]
        |_, row| _ = normalise(row),
    );
}

/// Turns logits into probabilities, and returns the largest logit and the sum of the exponentials under it.
#[inline(always)]
pub fn softmax<T: Real>(row: &mut [T]) -> (T, T) {
    let largest = reduce(row, T::neg_infinity(), |a, b| if a > b { a } else { b });
    for value in row.iter_mut() {
        *value = floored_exp(*value - largest);
    }
    let total = sum(row);
    let factor = total.recip();
    for value in row {
        *value *= factor;
    }
    (largest, total)
}

/// The floor keeps denormals, which are slow, out of later products.
#[inline(always)]
pub(super) fn floored_exp<T: Real>(power: T) -> T {
    if power < T::of(-50.0) { T::zero() } else { power.fast_exp() }
}

/// The sum of a row-major matrix's rows, as one row.
pub fn column_sums<T: Real>(matrix: ArrayView2<T>) -> Array2<T> {
    let width = matrix.ncols().max(1);
    let add_up = |rows: &[T]| {
        let mut sums = vec![T::zero(); width];
        vectorised(
            #[inline(always)]
            || rows.chunks_exact(width).for_each(|row| add_scaled(&mut sums, T::one(), row)),
        );
        sums
    };
    let partial: Vec<Vec<T>> = flat(&matrix).par_chunks(512 * width).map(add_up).collect();
    let sums = add_up(&partial.concat());
    Array2::from_shape_fn((1, matrix.ncols()), |(_, column)| sums[column])
}

/// `target[index[i]] += source[i]`. Each thread owns some rows of `target`, so the order of additions is fixed.
pub(crate) fn scatter_rows<T: Real>(source: &[T], index: &[u32], target: &mut Array2<T>) {
    let width = target.ncols().max(1);
    let shares = if source.len() > 4 * BLOCK { rayon::current_num_threads() } else { 1 };
    let height = target.nrows().div_ceil(shares).max(1);
    in_blocks(flat_mut(target), height * width, &|block, rows| {
        vectorised(
            #[inline(always)]
            || {
                for (&row, values) in index.iter().zip(source.chunks_exact(width)) {
                    let local = (row as usize).wrapping_sub(block * height);
                    if local < height {
                        add_scaled(&mut rows[local * width..][..width], T::one(), values);
                    }
                }
            },
        )
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::random;
    use crate::kernel::every_instruction_set;

    #[test]
    fn every_path_matches_a_plain_inner_product() {
        for width in [0, 3, 16, 45, 300] {
            let [a, b] = [0, 1].map(|seed| random(1, width, seed).mapv(|x| x as f32));
            for arch in every_instruction_set() {
                let found = arch.dispatch(Dot(flat(&a), flat(&b)));
                assert!((found - (&a * &b).sum()).abs() < 1e-4, "{arch:?} on {width} values");
            }
        }
    }

    #[test]
    fn softmax_gives_the_scalar_bytes_on_every_path() {
        let on = |arch: Arch| {
            let mut row = flat(&random(1, 301, 0).mapv(|x| x as f32)).to_vec();
            arch.dispatch(
                #[inline(always)]
                || softmax(&mut row),
            );
            row
        };
        let results: Vec<_> = every_instruction_set().into_iter().map(on).collect();
        assert!(results.iter().all(|result| *result == results[0]));
        assert!((results[0].iter().sum::<f32>() - 1.0).abs() < 1e-5);
    }
}
