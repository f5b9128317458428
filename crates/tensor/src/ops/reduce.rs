use ndarray::{Array2, array};

use crate::kernel::{column_sums, sum, vectorised};
use crate::{Real, Tape, Var};

impl<T: Real> Tape<'_, T> {
    /// The sum of all values, 1 x 1.
    pub fn sum(&mut self, x: Var) -> Var {
        let shape = self.shape(x);
        let total = vectorised(
            #[inline(always)]
            || self.flat(x).chunks(4096).fold(T::zero(), |total, chunk| total + sum(chunk)),
        );
        self.record(array![[total]].into(), &[x], move |_, gradient, _, flow| {
            flow.add(x, |pool| pool.by_rows(shape, |_, row| row.fill(gradient[[0, 0]])));
        })
    }

    /// The mean of all values, 1 x 1.
    pub fn mean(&mut self, x: Var) -> Var {
        let total = self.sum(x);
        self.scale(total, T::of(1.0 / self.value(x).len() as f64))
    }

    /// The sum of each row, as a column.
    pub fn row_sums(&mut self, x: Var) -> Var {
        let (shape, inputs) = (self.shape(x), self.flat(x));
        let value = Array2::from_shape_fn((shape.0, 1), |(row, _)| sum(&inputs[row * shape.1..][..shape.1]));
        self.record(value.into(), &[x], move |_, gradient, _, flow| {
            flow.add(x, |pool| pool.by_rows(shape, |index, row| row.fill(gradient[[index, 0]])));
        })
    }

    /// The mean of each column, as a row.
    pub fn column_means(&mut self, x: Var) -> Var {
        let shape = self.shape(x);
        let share = T::of(1.0 / shape.0 as f64);
        self.record((column_sums(self.value(x)) * share).into(), &[x], move |_, gradient, _, flow| {
            let each: Vec<T> = gradient.iter().map(|&gradient| gradient * share).collect();
            flow.add(x, |pool| pool.by_rows(shape, |_, row| row.copy_from_slice(&each)));
        })
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use crate::check::{assert_op, value_of};

    #[test]
    fn values_and_derivatives() {
        let input = || [array![[1.0, 2.0], [3.0, 6.0]]];
        assert_eq!(value_of(input(), |tape, [x]| tape.mean(x)), array![[3.0]]);
        assert_eq!(value_of(input(), |tape, [x]| tape.row_sums(x)), array![[3.0], [9.0]]);
        assert_eq!(value_of(input(), |tape, [x]| tape.column_means(x)), array![[2.0, 4.0]]);
        assert_op([(3, 4)], |tape, [x]| tape.sum(x));
        assert_op([(3, 4)], |tape, [x]| tape.mean(x));
        assert_op([(3, 4)], |tape, [x]| tape.row_sums(x));
        assert_op([(3, 4)], |tape, [x]| tape.column_means(x));
    }
}
