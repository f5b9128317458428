use crate::kernel::{add_short, dot, flat, flat_mut, vectorised};
use crate::{Real, Tape, Var};

impl<'a, T: Real> Tape<'a, T> {
    /// Row `i` of the result is `Σ weights[i, j] * table[index[i, j]]`. `index` is row-major and shaped as `weights`.
    pub fn weighted_gather(&mut self, weights: Var, table: Var, index: &'a [u32]) -> Var {
        let ((rows, count), shape) = (self.shape(weights), self.shape(table));
        assert_eq!(index.len(), rows * count, "each weight needs one row of the table");
        let row = move |index: usize| index * shape.1..(index + 1) * shape.1;
        let (shares, source) = (self.flat(weights), self.flat(table));
        let value = self.pool().by_rows(
            (rows, shape.1),
            #[inline(always)]
            |at, sum| {
                sum.fill(T::zero());
                for entry in at * count..(at + 1) * count {
                    add_short(sum, shares[entry], &source[row(index[entry] as usize)]);
                }
            },
        );
        self.record(value, &[weights, table], move |_, gradient, values, flow| {
            let (shares, source, slopes) = (values.flat(weights), values.flat(table), flat(&*gradient));
            flow.add(weights, |pool| {
                pool.by_rows(
                    (rows, count),
                    #[inline(always)]
                    |at, parts| {
                        for (part, &other) in parts.iter_mut().zip(&index[at * count..]) {
                            *part = dot(&slopes[row(at)], &source[row(other as usize)]);
                        }
                    },
                )
            });
            flow.add(table, |pool| {
                let mut part = pool.zeros(shape);
                let target = flat_mut(&mut *part);
                vectorised(
                    #[inline(always)]
                    || {
                        for at in 0..rows {
                            for entry in at * count..(at + 1) * count {
                                add_short(
                                    &mut target[row(index[entry] as usize)],
                                    shares[entry],
                                    &slopes[row(at)],
                                );
                            }
                        }
                    },
                );
                part
            });
        })
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use crate::check::{assert_op, value_of};

    #[test]
    fn values_and_derivatives() {
        let inputs = [array![[1.0, 2.0], [0.5, 0.5]], array![[1.0], [10.0], [100.0]]];
        let value =
            value_of(inputs, |tape, [weights, table]| tape.weighted_gather(weights, table, &[2, 0, 1, 1]));
        assert_eq!(value, array![[102.0], [10.0]]);
        assert_op([(2, 3), (4, 31)], |tape, [weights, table]| {
            tape.weighted_gather(weights, table, &[3, 0, 3, 1, 0, 3])
        });
    }
}
