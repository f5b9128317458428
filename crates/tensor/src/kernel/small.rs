//! The tiny matrices of attention among fields.

#![expect(clippy::needless_range_loop, reason = "loops of a constant length unroll into registers")]

use std::array::from_fn;

use super::keep_rolled;
use super::rows::floored_exp;
use crate::Real;

const LANES: usize = 16;
/// Rows of a product whose sums stay in registers together.
const ROWS: usize = 8;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Square<T>([[T; LANES]; LANES]);

/// A small matrix padded to whole squares, so that its products need no edge cases and no bounds checks.
pub(crate) struct Small<T> {
    squares: Vec<Square<T>>,
    shape: (usize, usize),
    /// Squares side by side.
    stride: usize,
}

impl<T: Real> Small<T> {
    pub fn new(rows: usize, columns: usize) -> Self {
        let (zeros, stride) = (Square([[T::zero(); LANES]; LANES]), columns.div_ceil(LANES));
        Self { squares: vec![zeros; rows.div_ceil(LANES) * stride], shape: (rows, columns), stride }
    }

    pub fn get(&self, row: usize, column: usize) -> T {
        self.squares[row / LANES * self.stride + column / LANES].0[row % LANES][column % LANES]
    }

    #[inline(always)]
    pub fn load(&mut self, source: &[T], (start, down): (usize, usize)) {
        let (rows, columns) = self.shape;
        for top in (0..rows).step_by(LANES) {
            for left in (0..columns).step_by(LANES) {
                let square = &mut self.squares[top / LANES * self.stride + left / LANES];
                for (values, row) in square.0.iter_mut().zip(top..rows) {
                    copy(&mut values[..LANES.min(columns - left)], &source[start + row * down + left..]);
                }
            }
        }
    }

    #[inline(always)]
    pub fn store(&self, target: &mut [T], (start, down): (usize, usize)) {
        let (rows, columns) = self.shape;
        for top in (0..rows).step_by(LANES) {
            for left in (0..columns).step_by(LANES) {
                let square = &self.squares[top / LANES * self.stride + left / LANES];
                for (values, row) in square.0.iter().zip(top..rows) {
                    copy(&mut target[start + row * down + left..][..LANES.min(columns - left)], values);
                }
            }
        }
    }

    /// `self = other'`.
    #[inline(always)]
    pub fn transpose(&mut self, other: &Self) {
        for top in 0..other.stride {
            for left in 0..self.stride {
                let (square, mut half) = (&mut self.squares[top * self.stride + left], other.squares[0]);
                // Four perfect shuffles, each of which is one instruction a row.
                shuffle(&mut half, &other.squares[left * other.stride + top]);
                shuffle(square, &half);
                shuffle(&mut half, square);
                shuffle(square, &half);
            }
        }
    }

    /// Turns each column from logits into probabilities.
    #[inline(always)]
    pub fn softmax_columns(&mut self) {
        for left in 0..self.stride {
            let (mut largest, mut total) = ([T::neg_infinity(); LANES], [T::zero(); LANES]);
            for (square, rows) in self.column(left) {
                for &values in &self.squares[square].0[..rows] {
                    largest =
                        from_fn(
                            |lane| if values[lane] > largest[lane] { values[lane] } else { largest[lane] },
                        );
                    keep_rolled();
                }
            }
            for (square, rows) in self.column(left) {
                for values in &mut self.squares[square].0[..rows] {
                    for lane in 0..LANES {
                        values[lane] = floored_exp(values[lane] - largest[lane]);
                        total[lane] += values[lane];
                    }
                    keep_rolled();
                }
            }
            let factors = total.map(T::recip);
            for (square, rows) in self.column(left) {
                for values in &mut self.squares[square].0[..rows] {
                    *values = from_fn(|lane| values[lane] * factors[lane]);
                    keep_rolled();
                }
            }
        }
    }

    /// Turns the gradient of the `probabilities` that [`Self::softmax_columns`] gave into that of their logits.
    #[inline(always)]
    pub fn through_softmax_columns(&mut self, probabilities: &Self) {
        for left in 0..self.stride {
            let mut mean = [T::zero(); LANES];
            for (at, rows) in self.column(left) {
                for (&slopes, &chances) in self.squares[at].0[..rows].iter().zip(&probabilities.squares[at].0)
                {
                    mean = from_fn(|lane| slopes[lane].mul_add(chances[lane], mean[lane]));
                    keep_rolled();
                }
            }
            for (at, rows) in self.column(left) {
                for (slopes, &chances) in
                    self.squares[at].0[..rows].iter_mut().zip(&probabilities.squares[at].0)
                {
                    *slopes = from_fn(|lane| chances[lane] * (slopes[lane] - mean[lane]));
                    keep_rolled();
                }
            }
        }
    }

    /// The positions of the squares below each other, each with its number of rows.
    #[inline(always)]
    fn column(&self, left: usize) -> impl Iterator<Item = (usize, usize)> + use<T> {
        let (rows, stride) = (self.shape.0, self.stride);
        (0..rows.div_ceil(LANES)).map(move |top| (top * stride + left, LANES.min(rows - top * LANES)))
    }

    /// `self = scale a b`, or `scale a' b`.
    #[inline(always)]
    pub fn multiply<const TRANSPOSED: bool>(&mut self, scale: T, a: &Self, b: &Self) {
        for first in 0..self.shape.0.div_ceil(ROWS) {
            let (top, first) = (first * ROWS / LANES, first * ROWS % LANES);
            for left in 0..self.stride {
                let mut sums = [[T::zero(); LANES]; ROWS];
                for (inner, (square, depth)) in b.column(left).enumerate() {
                    let factors = &a.squares
                        [if TRANSPOSED { inner * a.stride + top } else { top * a.stride + inner }]
                    .0;
                    for step in 0..depth.min(LANES) {
                        let right = b.squares[square].0[step];
                        for row in 0..ROWS {
                            let factor = if TRANSPOSED {
                                factors[step][first + row]
                            } else {
                                factors[first + row][step]
                            };
                            for lane in 0..LANES {
                                sums[row][lane] = factor.mul_add(right[lane], sums[row][lane]);
                            }
                        }
                    }
                }
                let target = &mut self.squares[top * self.stride + left].0;
                for row in 0..ROWS {
                    target[first + row] = from_fn(|lane| scale * sums[row][lane]);
                }
            }
        }
    }
}

/// Interleaves each row of the upper half with its row of the lower half.
#[inline(always)]
fn shuffle<T: Copy>(target: &mut Square<T>, source: &Square<T>) {
    const HALF: usize = LANES / 2;
    for row in 0..HALF {
        let pair = [source.0[row], source.0[HALF + row]];
        target.0[2 * row] = from_fn(|lane| pair[lane % 2][lane / 2]);
        target.0[2 * row + 1] = from_fn(|lane| pair[lane % 2][HALF + lane / 2]);
        keep_rolled();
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
