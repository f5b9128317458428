//! Diagonal Gaussians given by their means and the logarithms of their standard deviations.

use ndarray::{Array2, array};
use nettention_random::stream;
use rand_distr::{Distribution, StandardNormal};
use rayon::prelude::*;

use crate::kernel::{flat, flat_mut, sum, vectorised};
use crate::pool::{Buffer, Pool};
use crate::{Real, Tape, Var};

/// Values in one thread's share, and in one random stream.
const SHARE: usize = 1 << 12;
/// A larger logarithm counts as this one, so that a variance stays finite.
const LARGEST_LOG: f64 = 10.0;

#[inline(always)]
fn spread<T: Real>(log: T) -> T {
    (if log > T::of(LARGEST_LOG) { T::of(LARGEST_LOG) } else { log }).fast_exp()
}

/// A matrix that `fill(offset, values)` writes share by share.
#[inline(always)]
fn by_shares<T: Real>(
    pool: &Pool<T>,
    shape: (usize, usize),
    fill: impl Fn(usize, &mut [T]) + Sync,
) -> Buffer<T> {
    let mut buffer = pool.take(shape);
    flat_mut(&mut *buffer).par_chunks_mut(SHARE).enumerate().for_each(|(share, values)| {
        vectorised(
            #[inline(always)]
            || fill(share * SHARE, values),
        )
    });
    buffer
}

impl<T: Real> Tape<'_, T> {
    /// `mean + e^log_spread * noise`, with standard normal noise that depends on `seed` alone.
    pub fn sample_gaussian(&mut self, mean: Var, log_spread: Var, seed: u64) -> Var {
        let shape = self.shape(mean);
        assert_eq!(shape, self.shape(log_spread), "a Gaussian needs one spread for each mean");
        let (means, logs) = (self.flat(mean), self.flat(log_spread));
        let value = by_shares(
            self.pool(),
            shape,
            #[inline(always)]
            |at, values| {
                let mut rng = stream(seed, "noise", at as u64);
                values.fill_with(|| T::of(StandardNormal.sample(&mut rng)));
                for ((value, &mean), &log) in values.iter_mut().zip(&means[at..]).zip(&logs[at..]) {
                    *value = mean + spread(log) * *value;
                }
            },
        );
        self.record(value, &[mean, log_spread], move |own, gradient, values, flow| {
            let (samples, means, slopes) = (values.flat(own), values.flat(mean), flat(&*gradient));
            flow.add(log_spread, |pool| {
                by_shares(
                    pool,
                    shape,
                    #[inline(always)]
                    |at, parts| {
                        let inputs = samples[at..].iter().zip(&means[at..]).zip(&slopes[at..]);
                        for (part, ((&sample, &mean), &slope)) in parts.iter_mut().zip(inputs) {
                            *part = slope * (sample - mean);
                        }
                    },
                )
            });
            flow.add(mean, |_| gradient);
        })
    }

    /// The Kullback-Leibler divergence from the standard normal, summed over all values, 1 x 1.
    pub fn gaussian_divergence(&mut self, mean: Var, log_spread: Var) -> Var {
        let shape = self.shape(mean);
        assert_eq!(shape, self.shape(log_spread), "a Gaussian needs one spread for each mean");
        let of_share = |(means, logs): (&[T], &[T])| {
            vectorised(
                #[inline(always)]
                || {
                    let mut terms = [T::zero(); SHARE];
                    for ((term, &mean), &log) in terms.iter_mut().zip(means).zip(logs) {
                        *term = (mean * mean + spread(log + log) - T::one()) * T::of(0.5) - log;
                    }
                    sum(&terms)
                },
            )
        };
        let shares = self.flat(mean).par_chunks(SHARE).zip(self.flat(log_spread).par_chunks(SHARE));
        let total: Array2<T> = array![[sum(&shares.map(of_share).collect::<Vec<T>>())]];
        self.record(total.into(), &[mean, log_spread], move |_, gradient, values, flow| {
            let (factor, means, logs) = (gradient[[0, 0]], values.flat(mean), values.flat(log_spread));
            flow.add(mean, |pool| {
                by_shares(
                    pool,
                    shape,
                    #[inline(always)]
                    |at, parts| {
                        for (part, &mean) in parts.iter_mut().zip(&means[at..]) {
                            *part = factor * mean;
                        }
                    },
                )
            });
            flow.add(log_spread, |pool| {
                by_shares(
                    pool,
                    shape,
                    #[inline(always)]
                    |at, parts| {
                        for (part, &log) in parts.iter_mut().zip(&logs[at..]) {
                            *part = factor * (spread(log + log) - T::one());
                        }
                    },
                )
            });
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::{assert_op, value_of};

    #[test]
    fn values_and_derivatives() {
        let gaussian = || [3.0, 2.0f64.ln()].map(|value| Array2::from_elem((100, 100), value));
        let samples = value_of(gaussian(), |tape, [mean, log]| tape.sample_gaussian(mean, log, 0));
        assert!((samples.mean().unwrap() - 3.0).abs() < 0.06 && (samples.std(0.0) - 2.0).abs() < 0.06);
        let divergence = value_of(gaussian(), |tape, [mean, log]| tape.gaussian_divergence(mean, log));
        assert!((divergence[[0, 0]] / 1e4 - (6.0 - 2.0f64.ln())).abs() < 1e-9);
        assert_op([(3, 4); 2], |tape, [mean, log]| tape.sample_gaussian(mean, log, 0));
        assert_op([(3, 4); 2], |tape, [mean, log]| tape.gaussian_divergence(mean, log));
    }
}
