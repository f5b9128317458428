//! Buffers that outlive a tape. Fresh memory costs a page fault every 4 KiB, and each step needs the same sizes.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, PoisonError};

use ndarray::{Array1, Array2, ArrayView2, s};

use crate::Real;
use crate::kernel::{for_each_row, product_into};

/// Smaller buffers are cheap to get from the allocator.
const SMALLEST: usize = 1 << 13;
/// Values in a cache line, at most. A matrix starts on one, or each narrow row would be fetched in two.
const LINE: usize = 16;

#[derive(Clone, Debug, Default)]
pub(crate) struct Pool<T>(Arc<Mutex<Vec<Vec<T>>>>);

/// A row-major matrix that returns to its pool when dropped.
#[derive(Debug)]
pub(crate) struct Buffer<T> {
    matrix: Array2<T>,
    home: Option<Pool<T>>,
}

impl<T: Real> Pool<T> {
    /// A matrix of stale values, all of which the caller overwrites.
    pub fn take(&self, shape: (usize, usize)) -> Buffer<T> {
        let length = shape.0 * shape.1;
        if length < SMALLEST {
            return Array2::zeros(shape).into();
        }
        let mut free = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let fitting =
            (0..free.len()).filter(|&at| (length + LINE..2 * length).contains(&free[at].capacity()));
        let mut values = match fitting.min_by_key(|&at| free[at].capacity()) {
            Some(at) => free.swap_remove(at),
            // Room to spare, since a batch's count of distinct nodes varies.
            None => Vec::with_capacity(length + length / 8),
        };
        drop(free);
        let skip = values.as_ptr().align_offset(64).min(LINE);
        values.resize(skip + length, T::zero());
        let matrix = Array1::from(values).slice_move(s![skip..]).into_shape_with_order(shape);
        Buffer { matrix: matrix.expect("the length fits"), home: Some(self.clone()) }
    }

    pub fn zeros(&self, shape: (usize, usize)) -> Buffer<T> {
        let mut buffer = self.take(shape);
        buffer.fill(T::zero());
        buffer
    }

    /// A matrix whose rows `fill(index, row)` writes.
    #[inline(always)]
    pub fn by_rows(&self, shape: (usize, usize), fill: impl Fn(usize, &mut [T]) + Sync) -> Buffer<T> {
        let mut buffer = self.take(shape);
        for_each_row(&mut *buffer, fill);
        buffer
    }

    pub fn copy(&self, source: ArrayView2<T>) -> Buffer<T> {
        let mut buffer = self.take(source.dim());
        buffer.assign(&source);
        buffer
    }

    pub fn product(&self, a: ArrayView2<T>, b: ArrayView2<T>) -> Buffer<T> {
        let mut buffer = self.take((a.nrows(), b.ncols()));
        product_into(a, b, buffer.view_mut());
        buffer
    }
}

impl<T> Buffer<T> {
    pub fn reshaped(mut self, shape: (usize, usize)) -> Self {
        self.matrix =
            self.detach().into_shape_with_order(shape).expect("a row-major matrix of that many values");
        self
    }

    fn detach(&mut self) -> Array2<T> {
        std::mem::replace(
            &mut self.matrix,
            Array2::from_shape_vec((0, 0), Vec::new()).expect("an empty shape"),
        )
    }
}

impl<T: Clone> From<Array2<T>> for Buffer<T> {
    fn from(matrix: Array2<T>) -> Self {
        let matrix =
            if matrix.is_standard_layout() { matrix } else { matrix.as_standard_layout().into_owned() };
        Self { matrix, home: None }
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        if let Some(home) = self.home.take() {
            let values = self.detach().into_raw_vec_and_offset().0;
            home.0.lock().unwrap_or_else(PoisonError::into_inner).push(values);
        }
    }
}

impl<T> Deref for Buffer<T> {
    type Target = Array2<T>;

    fn deref(&self) -> &Array2<T> {
        &self.matrix
    }
}

impl<T> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut Array2<T> {
        &mut self.matrix
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dropped_buffer_is_used_again_and_starts_on_a_cache_line() {
        let pool = Pool::<f32>::default();
        let first = pool.take((1000, 16)).as_ptr();
        let second = pool.take((999, 16));
        assert_eq!((second.as_ptr(), second.dim()), (first, (999, 16)));
        assert!(first.addr().is_multiple_of(64));
    }
}
