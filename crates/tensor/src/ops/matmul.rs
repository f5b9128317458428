use crate::kernel::{add_product, column_sums};
use crate::{Real, Tape, Var};

impl<T: Real> Tape<'_, T> {
    /// `a b`.
    pub fn matmul(&mut self, a: Var, b: Var) -> Var {
        let value = self.pool().product(self.value(a), self.value(b));
        self.record(value, &[a, b], move |_, gradient, values, flow| {
            flow.add(a, |pool| pool.product(gradient.view(), values.view(b).t()));
            flow.add(b, |pool| pool.product(values.view(a).t(), gradient.view()));
        })
    }

    /// `a b'`: the inner product of every row of `a` with every row of `b`.
    pub fn matmul_transposed(&mut self, a: Var, b: Var) -> Var {
        let value = self.pool().product(self.value(a), self.value(b).t());
        self.record(value, &[a, b], move |_, gradient, values, flow| {
            flow.add(a, |pool| pool.product(gradient.view(), values.view(b)));
            flow.add(b, |pool| pool.product(gradient.t(), values.view(a)));
        })
    }

    /// `x weight + bias`, where `bias` is one row.
    pub fn affine(&mut self, x: Var, weight: Var, bias: Var) -> Var {
        assert_eq!(
            self.shape(bias),
            (1, self.shape(weight).1),
            "the bias must be one row as wide as the weight"
        );
        let offsets = self.flat(bias);
        let mut value =
            self.pool().by_rows((self.shape(x).0, offsets.len()), |_, row| row.copy_from_slice(offsets));
        add_product(self.value(x), self.value(weight), value.view_mut());
        self.record(value, &[x, weight, bias], move |_, gradient, values, flow| {
            flow.add(x, |pool| pool.product(gradient.view(), values.view(weight).t()));
            flow.add(weight, |pool| pool.product(values.view(x).t(), gradient.view()));
            flow.add(bias, |_| column_sums(gradient.view()).into());
        })
    }

    /// `x` with the one row `bias` added to each of its rows.
    pub fn add_row(&mut self, x: Var, bias: Var) -> Var {
        assert_eq!(self.shape(bias), (1, self.shape(x).1), "the bias must be one row as wide as the input");
        let (inputs, offsets) = (self.flat(x), self.flat(bias));
        let value = self.pool().by_rows(
            self.shape(x),
            #[inline(always)]
            |index, row| {
                for ((out, &input), &offset) in
                    row.iter_mut().zip(&inputs[index * offsets.len()..]).zip(offsets)
                {
                    *out = input + offset;
                }
            },
        );
        self.record(value, &[x, bias], move |_, gradient, _, flow| {
            flow.add(bias, |_| column_sums(gradient.view()).into());
            flow.add(x, |_| gradient);
        })
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use crate::check::{assert_op, value_of};

    #[test]
    fn values_and_derivatives() {
        let inputs = [array![[1.0, 2.0]], array![[3.0], [4.0]], array![[5.0]]];
        assert_eq!(value_of(inputs, |tape, [x, w, b]| tape.affine(x, w, b)), array![[16.0]]);
        assert_op([(3, 4), (4, 2)], |tape, [a, b]| tape.matmul(a, b));
        assert_op([(3, 4), (2, 4)], |tape, [a, b]| tape.matmul_transposed(a, b));
        assert_op([(3, 4), (4, 2), (1, 2)], |tape, [x, w, b]| tape.affine(x, w, b));
        assert_op([(3, 4), (1, 4)], |tape, [x, b]| tape.add_row(x, b));
    }
}
