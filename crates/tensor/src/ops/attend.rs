//! Attention of many queries over one shared set of keys. The weights are found again tile by tile in the backward
//! pass, so no queries x keys matrix is ever stored.

#![expect(clippy::needless_range_loop, reason = "loops of a constant length unroll into registers")]

use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use crate::kernel::{dot, flat, flat_mut, keep_rolled, sum, vectorised};
use crate::{Real, Tape, Var};

/// Keys in a tile.
const KEYS: usize = 64;
const LANES: usize = 16;
/// Queries that use a tile while it is in the first-level cache.
const BLOCK: usize = 16;
/// Partial sums of the keys' gradients. A fixed count keeps the result the same at any thread count.
const SHARES: usize = 8;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Run<T, const N: usize>([T; N]);

/// One column of a tile of keys or values.
type Column<T> = Run<T, KEYS>;

/// A matrix cut into tiles of [`KEYS`] rows, each stored column by column.
#[derive(Clone)]
struct Tiles<T> {
    columns: Vec<Column<T>>,
    shape: (usize, usize),
}

impl<T: Real> Tiles<T> {
    fn zeros(shape: (usize, usize)) -> Self {
        Self { columns: vec![Run([T::zero(); KEYS]); shape.0.div_ceil(KEYS) * shape.1], shape }
    }

    fn of(matrix: ArrayView2<T>) -> Self {
        let mut tiles = Self::zeros(matrix.dim());
        for ((row, column), &value) in matrix.indexed_iter() {
            tiles.columns[row / KEYS * matrix.ncols() + column].0[row % KEYS] = value;
        }
        tiles
    }

    fn total<'a>(parts: impl Iterator<Item = &'a Self> + Clone, shape: (usize, usize)) -> Array2<T> {
        Array2::from_shape_fn(shape, |(row, column)| {
            parts.clone().map(|part| part.columns[row / KEYS * shape.1 + column].0[row % KEYS]).sum()
        })
    }

    #[inline(always)]
    fn tile(&self, tile: usize) -> &[Column<T>] {
        &self.columns[tile * self.shape.1..][..self.shape.1]
    }

    /// The inner product of `row` with each row of a tile.
    #[inline(always)]
    fn dots(&self, tile: usize, row: &[T]) -> [T; KEYS] {
        let mut dots = [T::zero(); KEYS];
        for (column, &factor) in self.tile(tile).iter().zip(row) {
            for key in 0..KEYS {
                dots[key] = factor.mul_add(column.0[key], dots[key]);
            }
            keep_rolled();
        }
        dots
    }

    /// Adds the weighted sum of a tile's rows to `sums`, whose lanes are still to be added up.
    #[inline(always)]
    fn add_mix(&self, tile: usize, weights: &[T; KEYS], sums: &mut [Run<T, LANES>]) {
        for (column, sums) in self.tile(tile).iter().zip(sums) {
            let mut lanes = sums.0;
            for first in (0..KEYS).step_by(LANES) {
                for lane in 0..LANES {
                    lanes[lane] = weights[first + lane].mul_add(column.0[first + lane], lanes[lane]);
                }
            }
            sums.0 = lanes;
            keep_rolled();
        }
    }

    /// Adds `weights[key] * row` to each row of a tile.
    #[inline(always)]
    fn add_outer(&mut self, tile: usize, weights: &[T; KEYS], row: &[T]) {
        for (column, &factor) in self.columns[tile * self.shape.1..].iter_mut().zip(row) {
            for key in 0..KEYS {
                column.0[key] = factor.mul_add(weights[key], column.0[key]);
            }
            keep_rolled();
        }
    }
}

struct Memory<T> {
    keys: Tiles<T>,
    values: Tiles<T>,
    /// The key that each query ignores.
    skipped: Vec<Option<u32>>,
}

impl<T: Real> Memory<T> {
    fn tile_count(&self) -> usize {
        self.keys.shape.0.div_ceil(KEYS)
    }

    #[inline(always)]
    fn logits(&self, tile: usize, queries: &[T], query: usize) -> [T; KEYS] {
        let (count, width) = self.keys.shape;
        let mut logits = self.keys.dots(tile, &queries[query * width..][..width]);
        let present = (count - tile * KEYS) as u32;
        let skipped = self.skipped[query].map_or(u32::MAX, |key| key.wrapping_sub((tile * KEYS) as u32));
        if present.min(skipped) < KEYS as u32 {
            for (key, logit) in (0..).zip(&mut logits) {
                *logit = if (key >= present) | (key == skipped) { T::neg_infinity() } else { *logit };
            }
        }
        logits
    }

    /// Fills the outputs of up to [`BLOCK`] queries from `first` on, and the logarithms of their partition sums.
    #[inline(always)]
    fn forward(&self, queries: &[T], first: usize, outputs: &mut [T], levels: &mut [T]) {
        let width = self.values.shape.1;
        let mut largest = [Run([T::min_value(); LANES]); BLOCK];
        for tile in 0..self.tile_count() {
            for (at, largest) in largest[..levels.len()].iter_mut().enumerate() {
                let logits = self.logits(tile, queries, first + at);
                for logits in logits.as_chunks::<LANES>().0 {
                    for lane in 0..LANES {
                        largest.0[lane] =
                            if logits[lane] > largest.0[lane] { logits[lane] } else { largest.0[lane] };
                    }
                }
            }
        }
        for (level, largest) in levels.iter_mut().zip(&largest) {
            *level = largest.0.iter().fold(T::min_value(), |best, &logit| best.max(logit));
        }
        let mut totals = [Run([T::zero(); KEYS]); BLOCK];
        let mut sums = vec![Run([T::zero(); LANES]); outputs.len()];
        for tile in 0..self.tile_count() {
            for (at, sums) in sums.chunks_exact_mut(width).enumerate() {
                let weights = exponentials(self.logits(tile, queries, first + at), levels[at]);
                for key in 0..KEYS {
                    totals[at].0[key] += weights[key];
                }
                self.values.add_mix(tile, &weights, sums);
            }
        }
        for (at, (outputs, sums)) in outputs.chunks_exact_mut(width).zip(sums.chunks_exact(width)).enumerate()
        {
            // The largest logit alone gives 1, unless the query has no key at all.
            let total = sum(&totals[at].0).max(T::one());
            levels[at] += total.ln();
            for (output, sums) in outputs.iter_mut().zip(sums) {
                *output = sum(&sums.0) / total;
                keep_rolled();
            }
        }
    }

    /// Fills the gradients of up to [`BLOCK`] queries from `first` on, and adds to those of the keys and values.
    #[inline(always)]
    fn backward(&self, pass: &Pass<T>, first: usize, for_queries: &mut [T], totals: &mut [Tiles<T>; 2]) {
        let (key_width, width) = (self.keys.shape.1, self.values.shape.1);
        let row = |query: usize| query * width..(query + 1) * width;
        let mut means = [T::zero(); BLOCK];
        for (query, mean) in (first..).zip(&mut means[..for_queries.len() / key_width]) {
            *mean = dot(&pass.slopes[row(query)], &pass.outputs[row(query)]);
        }
        let mut sums = vec![Run([T::zero(); LANES]); for_queries.len()];
        for tile in 0..self.tile_count() {
            for ((query, sums), &mean) in (first..).zip(sums.chunks_exact_mut(key_width)).zip(&means) {
                let weights = exponentials(self.logits(tile, pass.queries, query), pass.levels[query]);
                totals[1].add_outer(tile, &weights, &pass.slopes[row(query)]);
                let mut slopes = self.values.dots(tile, &pass.slopes[row(query)]);
                for key in 0..KEYS {
                    slopes[key] = weights[key] * (slopes[key] - mean);
                }
                totals[0].add_outer(tile, &slopes, &pass.queries[query * key_width..][..key_width]);
                self.keys.add_mix(tile, &slopes, sums);
            }
        }
        for (gradient, sums) in for_queries.iter_mut().zip(&sums) {
            *gradient = sum(&sums.0);
            keep_rolled();
        }
    }
}

/// What the backward pass knows of each query.
struct Pass<'a, T> {
    queries: &'a [T],
    outputs: &'a [T],
    levels: &'a [T],
    slopes: &'a [T],
}

#[inline(always)]
fn exponentials<T: Real>(mut logits: [T; KEYS], level: T) -> [T; KEYS] {
    for logit in &mut logits {
        // The floor keeps denormals, which are slow, out of later products.
        let below = *logit - level;
        *logit = if below < T::of(-30.0) { T::zero() } else { below.fast_exp() };
    }
    logits
}

impl<T: Real> Tape<'_, T> {
    /// `softmax(queries keys') values`, where query `i` ignores the key `skipped[i]`. A query without keys gets zeros.
    ///
    /// Its time is queries x keys, but its memory only queries + keys.
    pub fn attend(&mut self, queries: Var, keys: Var, values: Var, skipped: Vec<Option<u32>>) -> Var {
        let ((count, key_width), (key_count, width)) = (self.shape(queries), self.shape(values));
        assert!(
            self.shape(keys) == (key_count, key_width)
                && skipped.len() == count
                && key_width > 0
                && width > 0,
            "queries {:?}, keys {:?} and values {:?} do not fit",
            self.shape(queries),
            self.shape(keys),
            self.shape(values)
        );
        let memory =
            Memory { keys: Tiles::of(self.value(keys)), values: Tiles::of(self.value(values)), skipped };
        let (mut value, mut levels) = (self.pool().take((count, width)), vec![T::zero(); count]);
        let asked = self.flat(queries);
        let blocks = flat_mut(&mut *value).par_chunks_mut(BLOCK * width).zip(levels.par_chunks_mut(BLOCK));
        blocks.enumerate().for_each(|(block, (outputs, levels))| {
            vectorised(
                #[inline(always)]
                || memory.forward(asked, block * BLOCK, outputs, levels),
            )
        });
        self.record(value, &[queries, keys, values], move |own, gradient, known, flow| {
            let (asked, outputs) = (known.flat(queries), known.flat(own));
            let pass = Pass { queries: asked, outputs, levels: &levels, slopes: flat(&*gradient) };
            let (mut for_queries, height) =
                (flow.pool.take((count, key_width)), count.div_ceil(SHARES).max(1));
            let of_share = |(share, rows): (usize, &mut [T])| {
                let mut totals = [memory.keys.shape, memory.values.shape].map(Tiles::zeros);
                for (block, rows) in rows.chunks_mut(BLOCK * key_width).enumerate() {
                    vectorised(
                        #[inline(always)]
                        || memory.backward(&pass, share * height + block * BLOCK, rows, &mut totals),
                    );
                }
                totals
            };
            let shares = flat_mut(&mut *for_queries).par_chunks_mut(height * key_width);
            let parts: Vec<[Tiles<T>; 2]> = shares.enumerate().map(of_share).collect();
            flow.add(queries, |_| for_queries);
            for (at, input) in [keys, values].into_iter().enumerate() {
                flow.add(input, |_| {
                    Tiles::total(parts.iter().map(|part| &part[at]), known.view(input).dim()).into()
                });
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use crate::check::{assert_op, random, value_of};

    #[test]
    fn it_matches_the_composed_ops() {
        let inputs = || [random(150, 3, 0) * 20.0, random(70, 3, 1), random(70, 5, 2)];
        let fused = value_of(inputs(), |tape, [q, k, v]| tape.attend(q, k, v, vec![None; 150]));
        let composed = value_of(inputs(), |tape, [q, k, v]| {
            let logits = tape.matmul_transposed(q, k);
            let weights = tape.softmax_rows(logits);
            tape.matmul(weights, v)
        });
        assert!((fused - composed).iter().all(|gap| gap.abs() < 1e-9));
    }

    #[test]
    fn a_skipped_key_has_no_weight() {
        let inputs = [array![[1.0], [1.0]], array![[9.0]], array![[4.0]]];
        let value = value_of(inputs, |tape, [q, k, v]| tape.attend(q, k, v, vec![None, Some(0)]));
        assert_eq!(value, array![[4.0], [0.0]]);
    }

    #[test]
    fn derivatives() {
        let skipped = || (0..140).map(|query| (query < 66).then_some(query)).collect();
        assert_op([(140, 2), (66, 2), (66, 1)], |tape, [q, k, v]| tape.attend(q, k, v, skipped()));
    }
}
