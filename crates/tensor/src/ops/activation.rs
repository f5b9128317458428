use crate::kernel::for_each_row;
use crate::{Real, Tape, Var};

impl<'a, T: Real> Tape<'a, T> {
    /// An element-wise function, whose `slope` is given the input and the output.
    #[inline(always)]
    fn map(
        &mut self,
        x: Var,
        function: impl Fn(T) -> T + Sync,
        slope: impl Fn(T, T) -> T + Sync + 'a,
    ) -> Var {
        let inputs = self.flat(x);
        let value = self.pool().by_rows(
            self.shape(x),
            #[inline(always)]
            |index, row| {
                let inputs = &inputs[index * row.len()..];
                for (output, &input) in row.iter_mut().zip(inputs) {
                    *output = function(input);
                }
            },
        );
        self.record(value, &[x], move |own, mut gradient, values, flow| {
            let (inputs, outputs) = (values.flat(x), values.flat(own));
            for_each_row(
                &mut *gradient,
                #[inline(always)]
                |index, row| {
                    let start = index * row.len();
                    for ((gradient, &input), &output) in
                        row.iter_mut().zip(&inputs[start..]).zip(&outputs[start..])
                    {
                        *gradient *= slope(input, output);
                    }
                },
            );
            flow.add(x, |_| gradient);
        })
    }

    /// `factor * x`.
    pub fn scale(&mut self, x: Var, factor: T) -> Var {
        self.map(x, move |x| factor * x, move |_, _| factor)
    }

    /// `x + offset`.
    pub fn shift(&mut self, x: Var, offset: T) -> Var {
        self.map(x, move |x| x + offset, |_, _| T::one())
    }

    /// `x²`.
    pub fn square(&mut self, x: Var) -> Var {
        self.map(x, |x| x * x, |x, _| x + x)
    }

    /// `max(x, 0)`.
    pub fn relu(&mut self, x: Var) -> Var {
        self.leaky_relu(x, T::zero())
    }

    /// `x` where it is positive, else `leak * x`.
    pub fn leaky_relu(&mut self, x: Var, leak: T) -> Var {
        let slope = move |x: T| if x > T::zero() { T::one() } else { leak };
        self.map(x, move |x| slope(x) * x, move |x, _| slope(x))
    }

    /// `1 / (1 + e^-x)`.
    pub fn sigmoid(&mut self, x: Var) -> Var {
        self.map(x, T::sigmoid, |_, y| y * (T::one() - y))
    }

    /// The hyperbolic tangent.
    pub fn tanh(&mut self, x: Var) -> Var {
        self.map(x, T::fast_tanh, |_, y| T::one() - y * y)
    }

    /// `e^x`.
    pub fn exp(&mut self, x: Var) -> Var {
        self.map(x, T::fast_exp, |_, y| y)
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use crate::check::{assert_op, value_of};
    use crate::{Tape, Var};

    #[test]
    fn values_and_derivatives() {
        type Case = (fn(&mut Tape<f64>, Var) -> Var, fn(f64) -> f64);
        let cases: [Case; 8] = [
            (|tape, x| tape.scale(x, 3.0), |x| 3.0 * x),
            (|tape, x| tape.shift(x, 3.0), |x| 3.0 + x),
            (|tape, x| tape.square(x), |x| x * x),
            (|tape, x| tape.relu(x), |x| x.max(0.0)),
            (|tape, x| tape.leaky_relu(x, 0.2), |x| x.max(0.2 * x)),
            (|tape, x| tape.sigmoid(x), |x| 1.0 / (1.0 + (-x).exp())),
            (|tape, x| tape.tanh(x), f64::tanh),
            (|tape, x| tape.exp(x), f64::exp),
        ];
        for (op, expected) in cases {
            let value = value_of([array![[-1.5, 0.7]]], |tape, [x]| op(tape, x));
            assert!((value[[0, 0]] - expected(-1.5)).abs() + (value[[0, 1]] - expected(0.7)).abs() < 1e-12);
            assert_op([(3, 4)], |tape, [x]| op(tape, x));
        }
    }
}
