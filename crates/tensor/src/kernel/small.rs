//! The tiny matrices of attention among fields.

use std::array::from_fn;

use super::keep_rolled;
use super::rows::floored_exp;
use crate::Real;

/// A small matrix padded to whole vectors in both directions, so that its products need no edge cases.
pub(crate) struct Small<T> {
    chunks: Vec<[T; LANES]>,
    shape: (usize, usize),
    /// Chunks in a row.
    stride: usize,
}

const LANES: usize = 16;

impl<T: Real> Small<T> {
    pub fn new(rows: usize, columns: usize) -> Self {
        let stride = columns.div_ceil(LANES);
        Self {
            chunks: vec![[T::zero(); LANES]; rows.next_multiple_of(LANES) * stride],
            shape: (rows, columns),
            stride,
        }
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[T] {
        &self.chunks[row * self.stride..].as_flattened()[..self.shape.1]
    }

    #[inline(always)]
    fn row_mut(&mut self, row: usize) -> &mut [T] {
        &mut self.chunks[row * self.stride..].as_flattened_mut()[..self.shape.1]
    }

    #[inline(always)]
    pub fn load(&mut self, source: &[T], (start, down): (usize, usize)) {
        for row in 0..self.shape.0 {
            copy(self.row_mut(row), &source[start + row * down..]);
        }
    }

    #[inline(always)]
    pub fn load_transposed(&mut self, source: &[T], (start, down): (usize, usize)) {
        for column in 0..self.shape.1 {
            let values = &source[start + column * down..][..self.shape.0];
            for (row, &value) in self.chunks.chunks_exact_mut(self.stride).zip(values) {
                row[column / LANES][column % LANES] = value;
            }
        }
    }

    #[inline(always)]
    pub fn store(&self, target: &mut [T], (start, down): (usize, usize)) {
        for row in 0..self.shape.0 {
            copy(&mut target[start + row * down..][..self.shape.1], self.row(row));
        }
    }

    /// Turns each column from logits into probabilities.
    #[inline(always)]
    pub fn softmax_columns(&mut self) {
        for first in 0..self.stride {
            let (mut largest, mut total) = ([T::neg_infinity(); LANES], [T::zero(); LANES]);
            for &values in self.column(first) {
                largest =
                    from_fn(|lane| if values[lane] > largest[lane] { values[lane] } else { largest[lane] });
                keep_rolled();
            }
            for values in self.column_mut(first) {
                for lane in 0..LANES {
                    values[lane] = floored_exp(values[lane] - largest[lane]);
                    total[lane] += values[lane];
                }
                keep_rolled();
            }
            let factors = total.map(T::recip);
            for values in self.column_mut(first) {
                *values = from_fn(|lane| values[lane] * factors[lane]);
                keep_rolled();
            }
        }
    }

    /// Turns the gradient of the `probabilities` that [`Self::softmax_columns`] gave into that of their logits.
    #[inline(always)]
    pub fn through_softmax_columns(&mut self, probabilities: &Self) {
        for first in 0..self.stride {
            let mut mean = [T::zero(); LANES];
            for (&slopes, &chances) in self.column(first).zip(probabilities.column(first)) {
                mean = from_fn(|lane| slopes[lane].mul_add(chances[lane], mean[lane]));
                keep_rolled();
            }
            for (slopes, &chances) in self.column_mut(first).zip(probabilities.column(first)) {
                *slopes = from_fn(|lane| chances[lane] * (slopes[lane] - mean[lane]));
                keep_rolled();
            }
        }
    }

    /// One chunk of each row.
    #[inline(always)]
    fn column(&self, chunk: usize) -> impl Iterator<Item = &[T; LANES]> {
        self.chunks[..self.shape.0 * self.stride].chunks_exact(self.stride).map(move |row| &row[chunk])
    }

    #[inline(always)]
    fn column_mut(&mut self, chunk: usize) -> impl Iterator<Item = &mut [T; LANES]> {
        self.chunks[..self.shape.0 * self.stride]
            .chunks_exact_mut(self.stride)
            .map(move |row| &mut row[chunk])
    }

    /// `self = scale a b`, or `scale a' b`.
    #[inline(always)]
    pub fn multiply<const TRANSPOSED: bool>(&mut self, scale: T, a: &Self, b: &Self) {
        const ROWS: usize = 4;
        let (values, length, depth) = (a.chunks.as_flattened(), a.stride * LANES, b.shape.0);
        for top in (0..self.shape.0).step_by(ROWS) {
            for chunk in 0..self.stride {
                let mut sums = [[T::zero(); LANES]; ROWS];
                for step in 0..depth {
                    let right = &b.chunks[step * b.stride + chunk];
                    for (row, sum) in sums.iter_mut().enumerate() {
                        let left = values[if TRANSPOSED {
                            step * length + top + row
                        } else {
                            (top + row) * length + step
                        }];
                        for lane in 0..LANES {
                            sum[lane] = left.mul_add(right[lane], sum[lane]);
                        }
                    }
                }
                for (row, sum) in sums.iter().enumerate() {
                    let target = &mut self.chunks[(top + row) * self.stride + chunk];
                    for lane in 0..LANES {
                        target[lane] = scale * sum[lane];
                    }
                }
            }
        }
    }
}

/// Fills `target` from the start of `source`; the usual length is copied inline.
#[inline(always)]
fn copy<T: Copy>(target: &mut [T], source: &[T]) {
    match <&mut [T; LANES]>::try_from(&mut *target) {
        Ok(target) => {
            let source = &source[..LANES];
            *target = from_fn(|lane| source[lane]);
            keep_rolled();
        }
        Err(_) => target.copy_from_slice(&source[..target.len()]),
    }
}
