use ndarray::ArrayView2;

use crate::kernel::flat;
use crate::pool::{Buffer, Pool};
use crate::{Real, Tape, Var};

#[inline(always)]
fn combine<T: Real>(
    pool: &Pool<T>,
    a: ArrayView2<T>,
    b: ArrayView2<T>,
    op: impl Fn(T, T) -> T + Sync,
) -> Buffer<T> {
    assert_eq!(a.dim(), b.dim(), "an element-wise op needs equal shapes");
    let (shape, a, b) = (a.dim(), flat(&a), flat(&b));
    pool.by_rows(
        shape,
        #[inline(always)]
        |index, row| {
            let start = index * row.len();
            for ((out, &a), &b) in row.iter_mut().zip(&a[start..]).zip(&b[start..]) {
                *out = op(a, b);
            }
        },
    )
}

impl<T: Real> Tape<'_, T> {
    /// `a + factor * b`.
    pub fn add_scaled(&mut self, a: Var, factor: T, b: Var) -> Var {
        let value = combine(self.pool(), self.value(a), self.value(b), |a, b| a + factor * b);
        self.record(value, &[a, b], move |_, gradient, _, flow| {
            flow.add(b, |pool| {
                combine(pool, gradient.view(), gradient.view(), |gradient, _| factor * gradient)
            });
            flow.add(a, |_| gradient);
        })
    }

    /// `a + b`.
    pub fn add(&mut self, a: Var, b: Var) -> Var {
        self.add_scaled(a, T::one(), b)
    }

    /// `a - b`.
    pub fn sub(&mut self, a: Var, b: Var) -> Var {
        self.add_scaled(a, -T::one(), b)
    }

    /// The element-wise product.
    pub fn mul(&mut self, a: Var, b: Var) -> Var {
        let value = combine(self.pool(), self.value(a), self.value(b), |a, b| a * b);
        self.record(value, &[a, b], move |_, gradient, values, flow| {
            for (input, other) in [(a, b), (b, a)] {
                flow.add(input, |pool| combine(pool, gradient.view(), values.view(other), |a, b| a * b));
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
        let inputs = || [array![[2.0]], array![[5.0]]];
        assert_eq!(value_of(inputs(), |tape, [a, b]| tape.sub(a, b)), array![[-3.0]]);
        assert_eq!(value_of(inputs(), |tape, [a, b]| tape.mul(a, b)), array![[10.0]]);
        assert_op([(2, 3); 2], |tape, [a, b]| tape.add(a, b));
        assert_op([(2, 3); 2], |tape, [a, b]| tape.sub(a, b));
        assert_op([(2, 3); 2], |tape, [a, b]| tape.add_scaled(a, 0.3, b));
        assert_op([(2, 3); 2], |tape, [a, b]| tape.mul(a, b));
        assert_op([(2, 3)], |tape, [a]| tape.mul(a, a));
    }
}
