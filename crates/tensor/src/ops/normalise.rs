use crate::kernel::{add_scaled, dot, for_each_row, normalise_rows, softmax};
use crate::{Real, Tape, Var};

impl<T: Real> Tape<'_, T> {
    /// Each row scaled to unit length; a zero row stays zero.
    pub fn normalise_rows(&mut self, x: Var) -> Var {
        let mut value = self.copy(x);
        normalise_rows(&mut *value);
        self.record(value, &[x], move |own, mut gradient, values, flow| {
            let (inputs, outputs) = (values.flat(x), values.flat(own));
            for_each_row(
                &mut *gradient,
                #[inline(always)]
                |index, row| {
                    let span = index * row.len()..(index + 1) * row.len();
                    let (input, unit) = (&inputs[span.clone()], &outputs[span]);
                    let length = dot(input, unit);
                    let factor = if length > T::of(1e-12) { length.recip() } else { T::one() };
                    add_scaled(row, -dot(row, unit), unit);
                    row.iter_mut().for_each(|gradient| *gradient *= factor);
                },
            );
            flow.add(x, |_| gradient);
        })
    }

    /// The softmax of each row.
    pub fn softmax_rows(&mut self, x: Var) -> Var {
        let mut value = self.copy(x);
        for_each_row(
            &mut *value,
            #[inline(always)]
            |_, row| _ = softmax(row),
        );
        self.record(value, &[x], move |own, mut gradient, values, flow| {
            let outputs = values.flat(own);
            for_each_row(
                &mut *gradient,
                #[inline(always)]
                |index, row| through_softmax(row, &outputs[index * row.len()..][..row.len()]),
            );
            flow.add(x, |_| gradient);
        })
    }
}

/// Turns the gradient of a softmax's `shares` into that of its logits.
#[inline(always)]
fn through_softmax<T: Real>(gradient: &mut [T], shares: &[T]) {
    let mean = dot(gradient, shares);
    for (gradient, &share) in gradient.iter_mut().zip(shares) {
        *gradient = share * (*gradient - mean);
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use crate::check::{assert_op, value_of};

    #[test]
    fn values_and_derivatives() {
        let unit = value_of([array![[0.0, 4.0], [0.0, 0.0]]], |tape, [x]| tape.normalise_rows(x));
        assert_eq!(unit, array![[0.0, 1.0], [0.0, 0.0]]);
        assert_eq!(value_of([array![[900.0, 900.0]]], |tape, [x]| tape.softmax_rows(x)), array![[0.5, 0.5]]);
        assert_op([(3, 20)], |tape, [x]| tape.normalise_rows(x));
        assert_op([(3, 20)], |tape, [x]| tape.softmax_rows(x));
    }
}
