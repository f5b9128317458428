//! Dense matrix products: packing, cache blocks and threads around the tile.
//!
//! A library's product would do for one call. This one can keep a packed operand across the steps of an LSTM, and
//! gives a row the same bytes whichever rows are beside it, which row blocks, shards and threads all rely on.

use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, s};
use pulp::Arch;

use super::tile::{Block, MAX_DEPTH, ROWS, panel_width};
use crate::Real;

/// Bytes of `b` in one block: well inside a second-level cache.
const BLOCK_BYTES: usize = 240 << 10;
/// Threads share the columns of an unpacked `b` in multiples of this, which fills any vector.
const COLUMN_RUN: usize = 16;
/// Multiply-adds under which a second thread costs more than it saves.
const WORTH_SPLITTING: usize = 1 << 20;

/// A right-hand operand laid out once for many products.
#[derive(Debug)]
pub struct Packed<T: Real = f32> {
    panels: Aligned<T>,
    shape: (usize, usize),
    arch: Arch,
}

impl<T: Real> Packed<T> {
    /// Copies `b`, which may be a transposed view.
    pub fn new(b: ArrayView2<T>) -> Self {
        Self::for_arch(b, Arch::new())
    }

    fn for_arch(b: ArrayView2<T>, arch: Arch) -> Self {
        let width = panel_width::<T>(arch);
        let mut panels = Aligned::new(b.nrows() * b.ncols().next_multiple_of(width));
        pack(b, width, panels.as_mut());
        Self { panels, shape: b.dim(), arch }
    }

    /// `out = a b`.
    pub fn product_into(&self, a: ArrayView2<T>, out: ArrayViewMut2<T>) {
        start(a, Right::Panels(self.panels.as_ref(), 0), self.shape, out, false, self.arch);
    }

    /// `out += a b`.
    pub fn add_product(&self, a: ArrayView2<T>, out: ArrayViewMut2<T>) {
        start(a, Right::Panels(self.panels.as_ref(), 0), self.shape, out, true, self.arch);
    }
}

/// `a b`, for views of any layout.
pub fn product<T: Real>(a: ArrayView2<T>, b: ArrayView2<T>) -> Array2<T> {
    let mut out = Array2::zeros((a.nrows(), b.ncols()));
    product_into(a, b, out.view_mut());
    out
}

/// `out = a b`. The rows of `out` must be contiguous.
pub fn product_into<T: Real>(a: ArrayView2<T>, b: ArrayView2<T>, out: ArrayViewMut2<T>) {
    start(a, Right::Plain(b), b.dim(), out, false, Arch::new());
}

/// `out += a b`. The rows of `out` must be contiguous.
pub fn add_product<T: Real>(a: ArrayView2<T>, b: ArrayView2<T>, out: ArrayViewMut2<T>) {
    start(a, Right::Plain(b), b.dim(), out, true, Arch::new());
}

#[derive(Clone, Copy)]
enum Right<'a, T> {
    Plain(ArrayView2<'a, T>),
    /// With the first column that this job uses.
    Panels(&'a [T], usize),
}

pub struct Job<'a, T> {
    a: ArrayView2<'a, T>,
    b: Right<'a, T>,
    out: ArrayViewMut2<'a, T>,
    accumulate: bool,
    arch: Arch,
    pieces: usize,
}

fn start<T: Real>(
    a: ArrayView2<T>,
    b: Right<T>,
    b_shape: (usize, usize),
    mut out: ArrayViewMut2<T>,
    accumulate: bool,
    arch: Arch,
) {
    assert!(
        a.ncols() == b_shape.0 && out.dim() == (a.nrows(), b_shape.1),
        "cannot multiply {:?} by {b_shape:?} into {:?}",
        a.dim(),
        out.dim()
    );
    if a.ncols() == 0 && !accumulate {
        out.fill(T::zero());
    }
    if a.ncols() > 0 && !out.is_empty() {
        let b = match b {
            Right::Plain(view) => Right::Plain(view.reborrow()),
            Right::Panels(panels, first) => Right::Panels(panels, first),
        };
        let pieces = rayon::current_num_threads();
        T::multiply(Job { a: a.reborrow(), b, out: out.view_mut(), accumulate, arch, pieces });
    }
}

pub(crate) fn run<T: Real>(job: Job<T>) {
    let Job { a, b, out, accumulate, arch, pieces } = job;
    let ((rows, columns), width) = (out.dim(), panel_width::<T>(arch));
    let by_rows = rows >= columns || columns < 2 * width;
    if pieces < 2 || rows * columns * a.ncols() < WORTH_SPLITTING || (by_rows && rows < 2 * ROWS) {
        return blocks(a, b, out, accumulate, arch);
    }
    let cut = |length: usize, unit: usize| (length * (pieces / 2) / pieces).next_multiple_of(unit);
    let ((a0, a1), (b0, b1), (out0, out1)) = if by_rows {
        let at = cut(rows, ROWS);
        (a.split_at(Axis(0), at), (b, b), out.split_at(Axis(0), at))
    } else {
        let at = cut(columns, if matches!(b, Right::Plain(_)) { COLUMN_RUN } else { width });
        let halves = match b {
            Right::Plain(view) => {
                let (left, right) = view.split_at(Axis(1), at);
                (Right::Plain(left), Right::Plain(right))
            }
            Right::Panels(panels, first) => (b, Right::Panels(panels, first + at)),
        };
        ((a, a), halves, out.split_at(Axis(1), at))
    };
    rayon::join(
        || run(Job { a: a0, b: b0, out: out0, accumulate, arch, pieces: pieces / 2 }),
        || run(Job { a: a1, b: b1, out: out1, accumulate, arch, pieces: pieces - pieces / 2 }),
    );
}

fn blocks<T: Real>(a: ArrayView2<T>, b: Right<T>, mut out: ArrayViewMut2<T>, accumulate: bool, arch: Arch) {
    let (inner, columns, width) = (a.ncols(), out.ncols(), panel_width::<T>(arch));
    let depth = inner.div_ceil(inner.div_ceil(MAX_DEPTH));
    let widest = BLOCK_BYTES / size_of::<T>() / depth;
    let span = columns.div_ceil(columns.div_ceil(widest).max(1)).max(1).next_multiple_of(width);
    let mut scratch = Aligned::new(if matches!(b, Right::Plain(_)) { depth * span } else { 0 });
    for left in (0..columns).step_by(span) {
        let right = columns.min(left + span);
        for near in (0..inner).step_by(depth) {
            let far = inner.min(near + depth);
            let (panels, panel_stride) = match b {
                Right::Plain(view) => {
                    pack(view.slice(s![near..far, left..right]), width, scratch.as_mut());
                    (scratch.as_ref(), (far - near) * width)
                }
                Right::Panels(panels, first) => {
                    (&panels[(first + left) * inner + near * width..], inner * width)
                }
            };
            let (a, out) = (a.slice(s![.., near..far]), out.slice_mut(s![.., left..right]));
            arch.dispatch(Block { a, panels, panel_stride, out, accumulate: accumulate || near > 0 });
        }
    }
}

/// Lays `b` out as panels of `width` columns, each row-major. The last one's spare columns are never read back.
fn pack<T: Real>(b: ArrayView2<T>, width: usize, panels: &mut [T]) {
    const CHUNK: usize = 4;
    let panel_length = b.nrows() * width;
    if b.is_empty() {
        return;
    }
    if b.strides()[1] == 1 {
        for (step, row) in b.rows().into_iter().enumerate() {
            let row = row.to_slice().expect("a stride of 1");
            for (panel, piece) in row.chunks(width).enumerate() {
                let target = &mut panels[panel * panel_length + step * width..][..piece.len()];
                // Fixed-size copies are inlined, where one of unknown length would be a call.
                let ((target, target_rest), (source, rest)) =
                    (target.as_chunks_mut::<CHUNK>(), piece.as_chunks());
                target
                    .iter_mut()
                    .zip(source)
                    .for_each(|(target, source)| *target = source.map(std::convert::identity));
                target_rest.iter_mut().zip(rest).for_each(|(target, source)| *target = *source);
            }
        }
        return;
    }
    for (group, panel) in b.axis_chunks_iter(Axis(1), width).zip(panels.chunks_mut(panel_length)) {
        for (lane, columns) in (0..).step_by(CHUNK).zip(group.axis_chunks_iter(Axis(1), CHUNK)) {
            let contiguous =
                |column: usize| columns.index_axis_move(Axis(1), column.min(columns.ncols() - 1)).to_slice();
            if let [Some(c0), Some(c1), Some(c2), Some(c3)] = [0, 1, 2, 3].map(contiguous) {
                for ((((row, v0), v1), v2), v3) in
                    panel.chunks_exact_mut(width).zip(c0).zip(c1).zip(c2).zip(c3)
                {
                    row[lane..lane + CHUNK].copy_from_slice(&[*v0, *v1, *v2, *v3]);
                }
            } else {
                columns
                    .indexed_iter()
                    .for_each(|((step, column), value)| panel[step * width + lane + column] = *value);
            }
        }
    }
}

/// Zeroed values that start on a cache line, so that no vector load straddles two.
#[derive(Debug)]
struct Aligned<T> {
    storage: Vec<T>,
    skip: usize,
}

impl<T: Real> Aligned<T> {
    fn new(length: usize) -> Self {
        let storage = vec![T::zero(); if length == 0 { 0 } else { length + 16 }];
        Self { skip: storage.as_ptr().align_offset(64).min(16).min(storage.len()), storage }
    }

    fn as_ref(&self) -> &[T] {
        &self.storage[self.skip..]
    }

    fn as_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.skip..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::random;
    use crate::kernel::every_instruction_set;

    const SHAPES: [(usize, usize, usize); 9] = [
        (12, 9, 96),
        (12, 9, 112),
        (1, 1, 1),
        (5, 7, 3),
        (6, 16, 16),
        (13, 400, 37),
        (130, 300, 421),
        (300, 50, 90),
        (3, 0, 2),
    ];

    #[test]
    fn every_path_and_layout_matches_a_plain_product() {
        for (rows, inner, columns) in SHAPES {
            let (a, b) = (random(rows, inner, 1), random(inner, columns, 2));
            let expected = a.dot(&b);
            let (a, b) = (a.mapv(|x| x as f32), b.mapv(|x| x as f32));
            let (a_t, b_t) =
                (a.t().as_standard_layout().into_owned(), b.t().as_standard_layout().into_owned());
            let b_spread = Array2::from_shape_fn((2 * inner, 2 * columns), |(i, j)| b[[i / 2, j / 2]]);
            for arch in every_instruction_set() {
                for (a, b) in
                    [(a.view(), b.view()), (a_t.t(), b_t.t()), (a.view(), b_spread.slice(s![..;2, ..;2]))]
                {
                    let mut out = Array2::from_elem((rows, columns), f32::NAN);
                    start(a, Right::Plain(b), b.dim(), out.view_mut(), false, arch);
                    Packed::for_arch(b, arch).add_product(a, out.view_mut());
                    let close = out
                        .iter()
                        .zip(&expected)
                        .all(|(&twice, once)| (f64::from(twice) - 2.0 * once).abs() < 1e-3);
                    assert!(close, "{arch:?} on {rows} x {inner} x {columns}");
                }
            }
        }
    }

    #[test]
    fn threads_and_neighbouring_rows_change_no_byte() {
        let (a, b) = (random(130, 500, 1).mapv(|x| x as f32), random(500, 421, 2).mapv(|x| x as f32));
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| product(a.view(), b.view()))
        };
        assert_eq!(on(1), on(5));
        assert_eq!(on(1).slice(s![7..9, ..]), product(a.slice(s![7..9, ..]), b.view()));
    }
}
