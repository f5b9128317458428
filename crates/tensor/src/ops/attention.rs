use ndarray::Array2;
use rayon::prelude::*;

use crate::kernel::{Small, flat, flat_mut, prefetch, vectorised};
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

    /// Fetches one head's share of an item that has `runs` times the values of an output. A head reads its item
    /// in steps that the processor does not foresee.
    #[inline(always)]
    fn prefetch<T>(self, values: &[T], runs: usize, item: usize, head: usize) {
        let length = runs * self.fields * self.width;
        prefetch(values.chunks(length).nth(item * self.count + head).unwrap_or_default());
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
                    for (at, (output, input)) in
                        outputs.chunks_mut(item).zip(inputs.chunks(3 * item)).enumerate()
                    {
                        for head in 0..heads.count {
                            heads.prefetch(inputs, 3, at + 1, head);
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
                        for (at, (input, slopes)) in
                            inputs.chunks(3 * item).zip(given.chunks(item)).enumerate()
                        {
                            for head in 0..heads.count {
                                for (values, runs) in [(inputs, 3), (given, 1), (&*parts, 3)] {
                                    heads.prefetch(values, runs, at + 1, head);
                                }
                                work.backward(input, head, slopes, &mut parts[3 * item * at..]);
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
                .for_each(|((query, key), mean)| *mean += share * work.weights.get(key, query));
        }
        map
    }
}

/// One head of one item. The weights are recomputed for the derivative, which is cheaper than keeping them.
struct Workspace<T> {
    heads: Heads,
    scale: T,
    queries: Small<T>,
    keys: Small<T>,
    operand: Small<T>,
    transposed: Small<T>,
    result: Small<T>,
    /// `[key, query]`, so that the softmax runs on all queries at once.
    weights: Small<T>,
    d_scores: Small<T>,
}

impl<T: Real> Workspace<T> {
    fn new(heads: Heads) -> Self {
        let Heads { fields, width, .. } = heads;
        let [queries, keys, operand, result] = [(); 4].map(|()| Small::new(fields, width));
        let [weights, d_scores] = [(); 2].map(|()| Small::new(fields, fields));
        let scale = T::of((width as f64).powf(-0.5));
        Self {
            heads,
            scale,
            queries,
            keys,
            operand,
            transposed: Small::new(width, fields),
            result,
            weights,
            d_scores,
        }
    }

    #[inline(always)]
    fn weigh(&mut self, input: &[T], head: usize) {
        self.keys.load(input, self.heads.input(1, head));
        self.queries.load(input, self.heads.input(0, head));
        self.transposed.transpose(&self.queries);
        self.weights.multiply::<false>(self.scale, &self.keys, &self.transposed);
        self.weights.softmax_columns();
    }

    #[inline(always)]
    fn forward(&mut self, input: &[T], head: usize, output: &mut [T]) {
        self.weigh(input, head);
        self.operand.load(input, self.heads.input(2, head));
        self.result.multiply::<true>(T::one(), &self.weights, &self.operand);
        self.result.store(output, self.heads.output(head));
    }

    #[inline(always)]
    fn backward(&mut self, input: &[T], head: usize, given: &[T], part: &mut [T]) {
        let [query, key, value] = [0, 1, 2].map(|which| self.heads.input(which, head));
        self.weigh(input, head);
        self.operand.load(given, self.heads.output(head));
        self.result.multiply::<false>(T::one(), &self.weights, &self.operand);
        self.result.store(part, value);

        self.transposed.transpose(&self.operand);
        self.operand.load(input, value);
        self.d_scores.multiply::<false>(T::one(), &self.operand, &self.transposed);
        self.d_scores.through_softmax_columns(&self.weights);
        self.result.multiply::<true>(self.scale, &self.d_scores, &self.keys);
        self.result.store(part, query);
        self.result.multiply::<false>(self.scale, &self.d_scores, &self.queries);
        self.result.store(part, key);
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
