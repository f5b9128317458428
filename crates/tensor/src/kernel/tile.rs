//! The register tile of the matrix product: the only unsafe code in the workspace.

use ndarray::{ArrayView2, ArrayViewMut2};
use pulp::{Arch, Simd, WithSimd};

use crate::Real;

/// Rows of a tile. With two vectors a row, 12 of AVX2's 16 registers hold sums.
pub(super) const ROWS: usize = 6;
/// The longest inner dimension of a block, so that a strip of `a` stays in the first-level cache.
pub(super) const MAX_DEPTH: usize = 384;
const MAX_WIDTH: usize = 64;

/// Columns of a tile, and so of a packed panel.
pub(super) fn panel_width<T: Real>(arch: Arch) -> usize {
    struct Width<T>(std::marker::PhantomData<T>);
    impl<T: Real> WithSimd for Width<T> {
        type Output = usize;
        #[inline(always)]
        fn with_simd<S: Simd>(self, _: S) -> usize {
            lanes::<T, S>() * vectors::<T, S>()
        }
    }
    arch.dispatch(Width::<T>(std::marker::PhantomData))
}

const fn lanes<T: Real, S: Simd>() -> usize {
    size_of::<T::Vector<S>>() / size_of::<T>()
}

/// Vectors in a row of a tile. AVX-512 and NEON have registers for four.
const fn vectors<T: Real, S: Simd>() -> usize {
    if size_of::<T::Vector<S>>() == 32 { 2 } else { 4 }
}

/// `out (+)= a b` for one cache block. Panel `j` of `b` is `a.ncols()` rows of [`panel_width`] values, starting at
/// `panels[j * panel_stride]`.
pub(super) struct Block<'a, T> {
    pub a: ArrayView2<'a, T>,
    pub panels: &'a [T],
    pub panel_stride: usize,
    pub out: ArrayViewMut2<'a, T>,
    pub accumulate: bool,
}

impl<T: Real> WithSimd for Block<'_, T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        if const { vectors::<T, S>() == 2 } { self.sweep::<S, 2>(simd) } else { self.sweep::<S, 4>(simd) }
    }
}

impl<T: Real> Block<'_, T> {
    #[inline(always)]
    fn sweep<S: Simd, const VECTORS: usize>(mut self, simd: S) {
        let width = VECTORS * lanes::<T, S>();
        let ((rows, columns), depth) = (self.out.dim(), self.a.ncols());
        assert!(self.a.nrows() == rows && depth <= MAX_DEPTH && width <= MAX_WIDTH && columns > 0);
        assert!(columns == 1 || self.out.strides()[1] == 1, "the output's rows must be contiguous");
        assert!((columns.div_ceil(width) - 1) * self.panel_stride + depth * width <= self.panels.len());
        let (a_down, a_along, out_down) = (self.a.strides()[0], self.a.strides()[1], self.out.strides()[0]);
        let mut strip = [std::mem::MaybeUninit::<[T; ROWS]>::uninit(); MAX_DEPTH];
        let mut edge = [T::zero(); ROWS * MAX_WIDTH];

        for top in (0..rows).step_by(ROWS) {
            let height = ROWS.min(rows - top);
            // SAFETY: every offset lies inside `a`, `out` or `panels`, by the assertions above. A short strip
            // repeats its last row, and a partial tile is computed in `edge`. `strip` is written before it is read.
            unsafe {
                let mut a_rows: [*const T; ROWS] = std::array::from_fn(|row| {
                    self.a.as_ptr().offset((top + row.min(height - 1)) as isize * a_down)
                });
                let mut a_step = a_along;
                if a_along != 1 {
                    for (step, slot) in strip[..depth].iter_mut().enumerate() {
                        let offset = step as isize * a_along;
                        slot.write(if a_down == 1 && height == ROWS {
                            a_rows[0].offset(offset).cast::<[T; ROWS]>().read()
                        } else {
                            a_rows.map(|row| *row.offset(offset))
                        });
                    }
                    a_rows = std::array::from_fn(|row| strip.as_ptr().cast::<T>().add(row));
                    a_step = ROWS as isize;
                }
                for (panel, left) in (0..columns).step_by(width).enumerate() {
                    let b = self.panels.as_ptr().add(panel * self.panel_stride);
                    let corner = self.out.as_mut_ptr().offset(top as isize * out_down).add(left);
                    let used = width.min(columns - left);
                    let whole = height == ROWS && used.is_multiple_of(lanes::<T, S>());
                    let spare = edge.as_mut_ptr();
                    for row in 0..if whole || !self.accumulate { 0 } else { height } {
                        spare
                            .add(row * width)
                            .copy_from_nonoverlapping(corner.offset(row as isize * out_down), used);
                    }
                    let target = if whole { (corner, out_down) } else { (spare, width as isize) };
                    let (a, b, add) = ((a_rows, a_step), (b, width), self.accumulate);
                    match used.div_ceil(lanes::<T, S>()) {
                        1 => tile::<T, S, 1>(simd, a, b, depth, target, add),
                        2 if VECTORS > 2 => tile::<T, S, 2>(simd, a, b, depth, target, add),
                        3 if VECTORS > 3 => tile::<T, S, 3>(simd, a, b, depth, target, add),
                        _ => tile::<T, S, VECTORS>(simd, a, b, depth, target, add),
                    }
                    for row in 0..if whole { 0 } else { height } {
                        corner
                            .offset(row as isize * out_down)
                            .copy_from_nonoverlapping(spare.add(row * width), used);
                    }
                }
            }
        }
    }
}

/// Each output is one chain of fused multiply-adds in the order of the inner index, so no way of
/// cutting a product into blocks or threads changes its bytes.
#[inline(always)]
unsafe fn tile<T: Real, S: Simd, const VECTORS: usize>(
    simd: S,
    (a_rows, a_step): ([*const T; ROWS], isize),
    (b, b_down): (*const T, usize),
    depth: usize,
    (out, out_down): (*mut T, isize),
    accumulate: bool,
) {
    // SAFETY: the caller passes `depth` steps of each row of `a`, `depth` rows of `b`, and a whole tile of `out`.
    unsafe {
        let out_row = |row: usize| out.offset(row as isize * out_down).cast::<[T::Vector<S>; VECTORS]>();
        let mut sums = [[T::splat(simd, T::zero()); VECTORS]; ROWS];
        if accumulate {
            for (row, sum) in sums.iter_mut().enumerate() {
                *sum = out_row(row).read_unaligned();
            }
        }
        for step in 0..depth {
            let b_row = b.add(step * b_down).cast::<[T::Vector<S>; VECTORS]>().read_unaligned();
            for (sum, a_row) in sums.iter_mut().zip(a_rows) {
                let a = T::splat(simd, *a_row.offset(step as isize * a_step));
                for (sum, b) in sum.iter_mut().zip(b_row) {
                    *sum = T::fused(simd, a, b, *sum);
                }
            }
        }
        for (row, sum) in sums.into_iter().enumerate() {
            out_row(row).write_unaligned(sum);
        }
    }
}
