use crate::kernel::{add_short, dot, flat, flat_mut, vectorised};
use crate::{Real, Tape, Var};

impl<T: Real> Tape<'_, T> {
    /// For each pair `(i, j)`, the inner product of row `i` of `a` and row `j` of `b`, as a column.
    pub fn pair_dot(&mut self, a: Var, b: Var, pairs: Vec<(u32, u32)>) -> Var {
        let width = self.shape(a).1;
        assert_eq!(width, self.shape(b).1, "inner products need equal widths");
        let row = move |index: u32| index as usize * width..(index as usize + 1) * width;
        let (left, right) = (self.flat(a), self.flat(b));
        let value = self.pool().by_rows(
            (pairs.len(), 1),
            #[inline(always)]
            |at, out| out[0] = dot(&left[row(pairs[at].0)], &right[row(pairs[at].1)]),
        );
        self.record(value, &[a, b], move |_, gradient, values, flow| {
            let side = |input: Var, other: Var, flipped: bool| {
                flow.wants(input).then(|| {
                    let mut part = flow.pool.zeros(values.view(input).dim());
                    let (target, source) = (flat_mut(&mut *part), values.flat(other));
                    vectorised(
                        #[inline(always)]
                        || {
                            for (&(i, j), &gradient) in pairs.iter().zip(flat(&gradient)) {
                                let (to, from) = if flipped { (j, i) } else { (i, j) };
                                add_short(&mut target[row(to)], gradient, &source[row(from)]);
                            }
                        },
                    );
                    part
                })
            };
            let (for_a, for_b) = rayon::join(|| side(a, b, false), || side(b, a, true));
            for (input, part) in [(a, for_a), (b, for_b)] {
                flow.add(input, |_| part.expect("computed when wanted"));
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use crate::check::{assert_op, value_of};

    #[test]
    fn values_and_derivatives() {
        let value =
            value_of([array![[1.0, 2.0], [3.0, 4.0]]], |tape, [x]| tape.pair_dot(x, x, vec![(0, 1), (1, 1)]));
        assert_eq!(value, array![[11.0], [25.0]]);
        assert_op([(3, 4), (2, 4)], |tape, [a, b]| tape.pair_dot(a, b, vec![(0, 1), (2, 1), (0, 0)]));
        assert_op([(3, 35)], |tape, [x]| tape.pair_dot(x, x, vec![(0, 1), (2, 2)]));
    }
}
