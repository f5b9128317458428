use crate::kernel::{add_short, dot, flat, flat_mut, vectorised, with_known_width};
use crate::{Real, Tape, Var};

impl<T: Real> Tape<'_, T> {
    /// For each pair `(i, j)`, the inner product of row `i` of `a` and row `j` of `b`, as a column.
    pub fn pair_dot(&mut self, a: Var, b: Var, pairs: Vec<(u32, u32)>) -> Var {
        let width = self.shape(a).1;
        assert_eq!(width, self.shape(b).1, "inner products need equal widths");
        let (left, right) = (self.flat(a), self.flat(b));
        let value = self.pool().by_rows(
            (pairs.len(), 1),
            #[inline(always)]
            |at, out| out[0] = dot(row(left, pairs[at].0, width), row(right, pairs[at].1, width)),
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
                                with_known_width(
                                    width,
                                    #[inline(always)]
                                    |width| {
                                        let target = &mut target[to as usize * width..][..width];
                                        add_short(target, gradient, row(source, from, width));
                                    },
                                );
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

#[inline(always)]
fn row<T>(matrix: &[T], index: u32, width: usize) -> &[T] {
    &matrix[index as usize * width..][..width]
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
        for width in [16, 32, 35] {
            assert_op([(3, width)], |tape, [x]| tape.pair_dot(x, x, vec![(0, 1), (2, 2)]));
        }
    }
}
