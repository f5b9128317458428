use ndarray::Array2;
use rayon::prelude::*;

use super::normalise::through_softmax;
use crate::kernel::{flat, flat_mut, softmax, vectorised};
use crate::{Real, Tape, Var};

/// The shape of a multi-head self-attention among the fields of each item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Heads {
    fields: usize,
    count: usize,
    width: usize,
}

impl Heads {
    /// `count` heads of `width` values, among `fields` fields.
    ///
    /// # Panics
    /// If any is 0.
    pub fn new(fields: usize, count: usize, width: usize) -> Self {
        assert!(fields > 0 && count > 0 && width > 0, "attention needs at least one field, head and column");
        Self { fields, count, width }
    }

    /// Values in one item's output; its input has three times as many.
    fn item(self) -> usize {
        self.fields * self.count * self.width
    }

    /// Where part 0, 1 or 2 (query, key, value) of a head starts in an item's input, and the input's row length.
    fn input(self, part: usize, head: usize) -> (usize, usize) {
        ((part * self.count + head) * self.width, 3 * self.count * self.width)
    }

    fn output(self, head: usize) -> (usize, usize) {
        (head * self.width, self.count * self.width)
    }
}

/// Items in one thread's share.
const SHARE: usize = 16;

impl<T: Real> Tape<'_, T> {
    /// `softmax(Q K' / √width) V` for each item and head.
    ///
    /// `qkv` is `[items * fields, 3 * count * width]`: all heads' queries, then keys, then values. The result is
    /// `[items * fields, count * width]`. The cost is quadratic in the fields.
    pub fn attention(&mut self, qkv: Var, heads: Heads) -> Var {
        let (shape, item) = (self.shape(qkv), heads.item());
        assert!(
            shape.0.is_multiple_of(heads.fields) && shape.1 == heads.input(0, 0).1,
            "{shape:?} does not fit {heads:?}"
        );
        let mut value = self.pool().take((shape.0, shape.1 / 3));
        let shares = flat_mut(&mut *value)
            .par_chunks_mut(SHARE * item)
            .zip(self.flat(qkv).par_chunks(3 * SHARE * item));
        shares.for_each(|(outputs, inputs)| {
            let mut work = Workspace::new(heads);
            vectorised(
                #[inline(always)]
                || {
                    for (output, input) in outputs.chunks_mut(item).zip(inputs.chunks(3 * item)) {
                        for head in 0..heads.count {
                            work.forward(input, head, output);
                        }
                    }
                },
            );
        });
        self.record(value, &[qkv], move |_, gradient, values, flow| {
            let mut part = flow.pool.take(shape);
            let shares = flat_mut(&mut *part)
                .par_chunks_mut(3 * SHARE * item)
                .zip(values.flat(qkv).par_chunks(3 * SHARE * item));
            shares.zip(flat(&gradient).par_chunks(SHARE * item)).for_each(|((parts, inputs), given)| {
                let mut work = Workspace::new(heads);
                vectorised(
                    #[inline(always)]
                    || {
                        for ((part, input), given) in
                            parts.chunks_mut(3 * item).zip(inputs.chunks(3 * item)).zip(given.chunks(item))
                        {
                            for head in 0..heads.count {
                                work.backward(input, head, given, part);
                            }
                        }
                    },
                );
            });
            flow.add(qkv, |_| part);
        })
    }

    /// The weights of [`Self::attention`], `[query field, key field]`, as a mean over items and heads.
    pub fn attention_map(&self, qkv: Var, heads: Heads) -> Array2<T> {
        let (mut work, mut map) = (Workspace::new(heads), Array2::zeros((heads.fields, heads.fields)));
        let items = self.flat(qkv).chunks_exact(3 * heads.item());
        let share = T::of(1.0 / (items.len() * heads.count) as f64);
        for (input, head) in items.flat_map(|input| (0..heads.count).map(move |head| (input, head))) {
            work.weigh(input, head);
            map.indexed_iter_mut()
                .for_each(|((query, key), mean)| *mean += share * work.weights.row(query)[key]);
        }
        map
    }
}

/// A small matrix padded to whole vectors in both directions, so that its products need no edge cases.
struct Small<T> {
    chunks: Vec<[T; LANES]>,
    shape: (usize, usize),
    /// Chunks in a row.
    stride: usize,
}

const LANES: usize = 16;

impl<T: Real> Small<T> {
    fn new(rows: usize, columns: usize) -> Self {
        let stride = columns.div_ceil(LANES);
        Self {
            chunks: vec![[T::zero(); LANES]; rows.next_multiple_of(LANES) * stride],
            shape: (rows, columns),
            stride,
        }
    }

    #[inline(always)]
    fn row(&self, row: usize) -> &[T] {
        &self.chunks[row * self.stride..].as_flattened()[..self.shape.1]
    }

    #[inline(always)]
    fn row_mut(&mut self, row: usize) -> &mut [T] {
        &mut self.chunks[row * self.stride..].as_flattened_mut()[..self.shape.1]
    }

    #[inline(always)]
    fn load(&mut self, source: &[T], (start, down): (usize, usize)) {
        for row in 0..self.shape.0 {
            copy(self.row_mut(row), &source[start + row * down..]);
        }
    }

    #[inline(always)]
    fn load_transposed(&mut self, source: &[T], (start, down): (usize, usize)) {
        for column in 0..self.shape.1 {
            let values = &source[start + column * down..][..self.shape.0];
            for (row, &value) in self.chunks.chunks_exact_mut(self.stride).zip(values) {
                row[column / LANES][column % LANES] = value;
            }
        }
    }

    #[inline(always)]
    fn store(&self, target: &mut [T], (start, down): (usize, usize)) {
        for row in 0..self.shape.0 {
            copy(&mut target[start + row * down..][..self.shape.1], self.row(row));
        }
    }

    /// `self = scale a b`, or `scale a' b`.
    #[inline(always)]
    fn multiply<const TRANSPOSED: bool>(&mut self, scale: T, a: &Self, b: &Self) {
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
        Ok(target) => target.copy_from_slice(&source[..LANES]),
        Err(_) => target.copy_from_slice(&source[..target.len()]),
    }
}

/// One head of one item. The weights are recomputed for the derivative, which is cheaper than keeping them.
struct Workspace<T> {
    heads: Heads,
    scale: T,
    queries: Small<T>,
    operand: Small<T>,
    transposed: Small<T>,
    result: Small<T>,
    weights: Small<T>,
    d_scores: Small<T>,
}

impl<T: Real> Workspace<T> {
    fn new(heads: Heads) -> Self {
        let Heads { fields, width, .. } = heads;
        let [queries, operand, result] = [(); 3].map(|()| Small::new(fields, width));
        let [weights, d_scores] = [(); 2].map(|()| Small::new(fields, fields));
        let scale = T::of((width as f64).powf(-0.5));
        Self {
            heads,
            scale,
            queries,
            operand,
            transposed: Small::new(width, fields),
            result,
            weights,
            d_scores,
        }
    }

    #[inline(always)]
    fn weigh(&mut self, input: &[T], head: usize) {
        self.queries.load(input, self.heads.input(0, head));
        self.transposed.load_transposed(input, self.heads.input(1, head));
        self.weights.multiply::<false>(self.scale, &self.queries, &self.transposed);
        for field in 0..self.heads.fields {
            softmax(self.weights.row_mut(field));
        }
    }

    #[inline(always)]
    fn forward(&mut self, input: &[T], head: usize, output: &mut [T]) {
        self.weigh(input, head);
        self.operand.load(input, self.heads.input(2, head));
        self.result.multiply::<false>(T::one(), &self.weights, &self.operand);
        self.result.store(output, self.heads.output(head));
    }

    #[inline(always)]
    fn backward(&mut self, input: &[T], head: usize, given: &[T], part: &mut [T]) {
        let [query, key, value] = [0, 1, 2].map(|which| self.heads.input(which, head));
        self.weigh(input, head);
        self.operand.load(given, self.heads.output(head));
        self.result.multiply::<true>(T::one(), &self.weights, &self.operand);
        self.result.store(part, value);

        self.transposed.load_transposed(input, value);
        self.d_scores.multiply::<false>(T::one(), &self.operand, &self.transposed);
        for field in 0..self.heads.fields {
            through_softmax(self.d_scores.row_mut(field), self.weights.row(field));
        }
        self.result.multiply::<true>(self.scale, &self.d_scores, &self.queries);
        self.result.store(part, key);
        self.operand.load(input, key);
        self.result.multiply::<false>(self.scale, &self.d_scores, &self.operand);
        self.result.store(part, query);
    }
}

#[cfg(test)]
mod tests {
    use ndarray::s;

    use super::*;
    use crate::check::{assert_op, random, value_of};

    #[test]
    fn matches_composed_ops_and_finite_differences() {
        for (fields, width) in [(3, 2), (18, 16)] {
            let (heads, shape) = (Heads::new(fields, 2, width), (2 * fields, 6 * width));
            let fused = value_of([random(shape.0, shape.1, 0)], |tape, [qkv]| tape.attention(qkv, heads));
            let last_item_and_head = value_of([random(shape.0, shape.1, 0)], |tape, [qkv]| {
                let [q, k, v] =
                    [1, 3, 5].map(|run| tape.slice(qkv, fields..2 * fields, run * width..(run + 1) * width));
                let scores = tape.matmul_transposed(q, k);
                let scores = tape.scale(scores, (width as f64).powf(-0.5));
                let weights = tape.softmax_rows(scores);
                tape.matmul(weights, v)
            });
            assert!(
                (&fused.slice(s![fields.., width..]) - &last_item_and_head)
                    .iter()
                    .all(|gap| gap.abs() < 1e-12)
            );
            assert_op([shape], |tape, [qkv]| tape.attention(qkv, heads));
        }
    }
}
