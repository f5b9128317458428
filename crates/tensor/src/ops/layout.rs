use std::ops::Range;

use ndarray::s;

use crate::{Real, Tape, Var};

impl<T: Real> Tape<'_, T> {
    /// The parts side by side.
    pub fn concat(&mut self, parts: &[Var]) -> Var {
        let rows = self.shape(parts[0]).0;
        assert!(parts.iter().all(|&part| self.shape(part).0 == rows), "every part must have {rows} rows");
        let sources: Vec<_> = parts.iter().map(|&part| (self.flat(part), self.shape(part).1)).collect();
        let width = sources.iter().map(|source| source.1).sum();
        let value = self.pool().by_rows((rows, width), |index, row| {
            let mut left = 0;
            for &(source, width) in &sources {
                row[left..left + width].copy_from_slice(&source[index * width..][..width]);
                left += width;
            }
        });
        let kept = parts.to_vec();
        self.record(value, parts, move |_, gradient, values, flow| {
            let mut left = 0;
            for part in kept {
                let right = left + values.view(part).ncols();
                flow.add(part, |pool| pool.copy(gradient.slice(s![.., left..right])));
                left = right;
            }
        })
    }

    /// A rectangle of `x`.
    pub fn slice(&mut self, x: Var, rows: Range<usize>, columns: Range<usize>) -> Var {
        let (shape, window) = (self.shape(x), s![rows, columns]);
        let value = self.pool().copy(self.value(x).slice(window));
        self.record(value, &[x], move |_, gradient, _, flow| {
            let mut part = flow.pool.zeros(shape);
            part.slice_mut(window).assign(&gradient);
            flow.add(x, |_| part);
        })
    }

    /// The same values, in row-major order, in another shape.
    pub fn reshape(&mut self, x: Var, shape: (usize, usize)) -> Var {
        let (value, original) = (self.copy(x).reshaped(shape), self.shape(x));
        self.record(value, &[x], move |_, gradient, _, flow| flow.add(x, |_| gradient.reshaped(original)))
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use crate::check::{assert_op, value_of};

    #[test]
    fn values_and_derivatives() {
        let value = value_of([array![[1.0], [4.0]], array![[2.0, 3.0], [5.0, 6.0]]], |tape, [a, b]| {
            let joined = tape.concat(&[a, b]);
            let tall = tape.reshape(joined, (3, 2));
            tape.slice(tall, 1..3, 0..1)
        });
        assert_eq!(value, array![[3.0], [5.0]]);
        assert_op([(2, 3), (2, 1)], |tape, [a, b]| tape.concat(&[a, b, a]));
        assert_op([(4, 3)], |tape, [x]| tape.slice(x, 1..3, 1..3));
        assert_op([(4, 3)], |tape, [x]| tape.reshape(x, (2, 6)));
    }
}
