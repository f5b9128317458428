//! Losses on logits. Each finds its gradient along with its value.

use ndarray::{Array2, Zip, array};

use crate::kernel::{for_each_row, softmax, sum, vectorised};
use crate::pool::Buffer;
use crate::{Real, Sparse, Tape, Var};

impl<T: Real> Tape<'_, T> {
    /// The mean over rows of `-ln softmax(row)[class]`.
    pub fn cross_entropy(&mut self, logits: Var, classes: &[u32]) -> Var {
        let (starts, ones) = ((0..=classes.len()).collect(), vec![1.0; classes.len()]);
        let targets = Sparse::new((classes.len(), self.shape(logits).1), starts, classes.to_vec(), ones);
        self.soft_cross_entropy(logits, &targets)
    }

    /// The mean over rows of `-Σ target ln softmax(row)`. A row without targets costs nothing.
    pub fn soft_cross_entropy(&mut self, logits: Var, targets: &Sparse) -> Var {
        let rows = targets.rows();
        self.loss_by_rows(
            logits,
            targets,
            T::of(1.0 / rows as f64),
            #[inline(always)]
            |logits, mass, slopes| {
                slopes.copy_from_slice(logits);
                let (largest, total) = softmax(slopes);
                slopes.iter_mut().for_each(|slope| *slope *= mass);
                mass * (largest + total.ln())
            },
        )
    }

    /// The mean over all values of the binary cross-entropy between `sigmoid(logits)` and `targets`.
    pub fn binary_cross_entropy(&mut self, logits: Var, targets: &Sparse) -> Var {
        let count = self.value(logits).len();
        self.loss_by_rows(
            logits,
            targets,
            T::of(1.0 / count as f64),
            #[inline(always)]
            |logits, _, slopes| softplus(logits, slopes),
        )
    }

    /// The mean of `ln(1 + e^x)`: the binary cross-entropy of logits whose target is 0.
    pub fn mean_softplus(&mut self, x: Var) -> Var {
        let count = self.value(x).len();
        let mut slopes = self.pool().take(self.shape(x));
        let total = vectorised(
            #[inline(always)]
            || softplus(self.flat(x), slopes.as_slice_mut().expect("row-major")),
        );
        self.loss(x, total, T::of(1.0 / count as f64), slopes)
    }

    /// A loss of the form `scale Σ (partition(row) - row · target)`. `partition(row, Σ target, slopes)` also
    /// writes its derivative.
    #[inline(always)]
    fn loss_by_rows(
        &mut self,
        logits: Var,
        targets: &Sparse,
        scale: T,
        partition: impl Fn(&[T], T, &mut [T]) -> T + Sync,
    ) -> Var {
        assert!(
            targets.is_csr() && targets.shape() == self.shape(logits),
            "the targets must be CSR, shaped as the logits"
        );
        let (mut slopes, mut losses) =
            (self.pool().take(targets.shape()), Array2::zeros((targets.rows(), 1)));
        let inputs = self.value(logits);
        Zip::indexed(slopes.rows_mut()).and(losses.column_mut(0)).par_for_each(|index, slopes, loss| {
            let (slopes, logits) =
                (slopes.into_slice().expect("row-major"), inputs.row(index).to_slice().expect("row-major"));
            let target = targets.outer_view(index).expect("as many rows");
            let mass = T::of(target.data().iter().sum::<f32>().into());
            *loss = vectorised(
                #[inline(always)]
                || partition(logits, mass, slopes),
            );
            for (column, &weight) in target.iter() {
                *loss -= T::of(weight.into()) * logits[column];
                slopes[column] -= T::of(weight.into());
            }
        });
        self.loss(logits, losses.sum(), scale, slopes)
    }

    fn loss(&mut self, logits: Var, total: T, scale: T, mut slopes: Buffer<T>) -> Var {
        self.record(array![[total * scale]].into(), &[logits], move |_, gradient, _, flow| {
            let factor = gradient[[0, 0]] * scale;
            for_each_row(
                &mut *slopes,
                #[inline(always)]
                |_, row| row.iter_mut().for_each(|slope| *slope *= factor),
            );
            flow.add(logits, |_| slopes);
        })
    }
}

/// Returns `Σ ln(1 + e^x)` and writes each `sigmoid(x)`.
#[inline(always)]
fn softplus<T: Real>(inputs: &[T], sigmoids: &mut [T]) -> T {
    // ln(1 + e^x) = max(x, 0) + ln(1 + e^-|x|). The second terms are multiplied first, for one logarithm a chunk.
    const CHUNK: usize = 64;
    let mut total = T::zero();
    for (inputs, sigmoids) in inputs.chunks(CHUNK).zip(sigmoids.chunks_mut(CHUNK)) {
        let (mut factors, mut positives) = ([T::one(); CHUNK], [T::zero(); CHUNK]);
        for (((&x, sigmoid), factor), positive) in
            inputs.iter().zip(sigmoids).zip(&mut factors).zip(&mut positives)
        {
            let small = (-x.abs()).fast_exp();
            *factor = T::one() + small;
            *sigmoid = if x > T::zero() { T::one() } else { small } / *factor;
            *positive = if x > T::zero() { x } else { T::zero() };
        }
        for half in [32, 16, 8, 4, 2, 1] {
            for lane in 0..half {
                factors[lane] *= factors[lane + half];
            }
        }
        total += sum(&positives) + factors[0].ln();
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::{assert_op, value_of};

    #[test]
    fn values_and_derivatives() {
        let logits = || [array![[0.0, 3.0f64.ln()]]];
        let second = Sparse::new((1, 2), vec![0, 1], vec![1], vec![1.0]);
        let close =
            |value: Array2<f64>, expected: f64| assert!((value[[0, 0]] - expected).abs() < 1e-12, "{value}");
        close(value_of(logits(), |tape, [x]| tape.cross_entropy(x, &[1])), -0.75f64.ln());
        close(
            value_of(logits(), |tape, [x]| tape.binary_cross_entropy(x, &second)),
            -(0.5f64 * 0.75).ln() / 2.0,
        );
        close(value_of([array![[900.0, -900.0]]], |tape, [x]| tape.mean_softplus(x)), 450.0);

        let targets = Sparse::new((3, 70), vec![0, 2, 2, 3], vec![0, 69, 1], vec![0.25, 0.5, 1.0]);
        assert_op([(3, 4)], |tape, [x]| tape.cross_entropy(x, &[3, 0, 0]));
        assert_op([(3, 70)], |tape, [x]| tape.soft_cross_entropy(x, &targets));
        assert_op([(3, 70)], |tape, [x]| tape.binary_cross_entropy(x, &targets));
        assert_op([(3, 70)], |tape, [x]| tape.mean_softplus(x));
    }
}
