use ndarray::NdFloat;
use pulp::Simd;

use crate::kernel::product::{Job, run};

/// `f32` for training, or `f64` for checking gradients.
pub trait Real: NdFloat + Default + std::iter::Sum + sealed::Lanes {
    /// The nearest value of this type.
    fn of(value: f64) -> Self;

    /// `e^x` in a form that vectorises. For `f32` it is within 2 units in the last place, and saturates
    /// outside -87 to 88.
    fn fast_exp(self) -> Self;

    /// `1 / (1 + e^-x)`.
    #[inline(always)]
    fn sigmoid(self) -> Self {
        Self::one() / (Self::one() + (-self).fast_exp())
    }

    /// `tanh` in a form that vectorises, within 2e-7.
    #[inline(always)]
    fn fast_tanh(self) -> Self {
        Self::one() - Self::of(2.0) / ((self + self).fast_exp() + Self::one())
    }
}

impl Real for f32 {
    #[inline(always)]
    fn of(value: f64) -> Self {
        value as f32
    }

    #[inline(always)]
    fn fast_exp(self) -> Self {
        // Adding 1.5 * 2^23 rounds to a whole number, which lands in the low bits.
        const ROUND: f32 = 12_582_912.0;
        const LN_2: (f32, f32) = (0.693_359_4, -2.121_944_4e-4);
        let x = self.clamp(-87.0, 88.0);
        let shifted = x.mul_add(std::f32::consts::LOG2_E, ROUND);
        let power = shifted - ROUND;
        let rest = power.mul_add(-LN_2.1, power.mul_add(-LN_2.0, x));
        let mut series = 1.0f32 / 5040.0;
        for coefficient in [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
            series = series.mul_add(rest, coefficient);
        }
        series * f32::from_bits((shifted.to_bits() << 23).wrapping_add(127 << 23))
    }
}

impl Real for f64 {
    #[inline(always)]
    fn of(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn fast_exp(self) -> Self {
        self.exp()
    }
}

pub(crate) mod sealed {
    use super::*;

    pub trait Lanes: Sized {
        type Vector<S: Simd>: Copy;
        fn splat<S: Simd>(simd: S, value: Self) -> Self::Vector<S>;
        fn fused<S: Simd>(
            simd: S,
            a: Self::Vector<S>,
            b: Self::Vector<S>,
            c: Self::Vector<S>,
        ) -> Self::Vector<S>;
        /// `a b + c` with two roundings, as plain arithmetic has.
        fn unfused<S: Simd>(
            simd: S,
            a: Self::Vector<S>,
            b: Self::Vector<S>,
            c: Self::Vector<S>,
        ) -> Self::Vector<S>;
        fn total<S: Simd>(simd: S, vector: Self::Vector<S>) -> Self;
        /// The whole vectors at the start of `values`.
        fn vectors<S: Simd>(values: &[Self]) -> &[Self::Vector<S>];
        fn vectors_mut<S: Simd>(values: &mut [Self]) -> &mut [Self::Vector<S>];
        /// Not generic, so that the product is compiled once, in this crate.
        fn multiply(job: Job<Self>);
    }

    macro_rules! lanes {
        ($float:ty, $vector:ident, $splat:ident, $fused:ident, $mul:ident, $add:ident, $total:ident, $cut:ident, $cut_mut:ident) => {
            impl Lanes for $float {
                type Vector<S: Simd> = S::$vector;

                #[inline(always)]
                fn splat<S: Simd>(simd: S, value: Self) -> S::$vector {
                    simd.$splat(value)
                }

                #[inline(always)]
                fn fused<S: Simd>(simd: S, a: S::$vector, b: S::$vector, c: S::$vector) -> S::$vector {
                    simd.$fused(a, b, c)
                }

                #[inline(always)]
                fn unfused<S: Simd>(simd: S, a: S::$vector, b: S::$vector, c: S::$vector) -> S::$vector {
                    simd.$add(simd.$mul(a, b), c)
                }

                #[inline(always)]
                fn total<S: Simd>(simd: S, vector: S::$vector) -> Self {
                    simd.$total(vector)
                }

                #[inline(always)]
                fn vectors<S: Simd>(values: &[Self]) -> &[S::$vector] {
                    S::$cut(values).0
                }

                #[inline(always)]
                fn vectors_mut<S: Simd>(values: &mut [Self]) -> &mut [S::$vector] {
                    S::$cut_mut(values).0
                }

                fn multiply(job: Job<Self>) {
                    run(job)
                }
            }
        };
    }

    lanes!(
        f32,
        f32s,
        splat_f32s,
        mul_add_e_f32s,
        mul_f32s,
        add_f32s,
        reduce_sum_f32s,
        as_simd_f32s,
        as_mut_simd_f32s
    );
    lanes!(
        f64,
        f64s,
        splat_f64s,
        mul_add_e_f64s,
        mul_f64s,
        add_f64s,
        reduce_sum_f64s,
        as_simd_f64s,
        as_mut_simd_f64s
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::every_instruction_set;

    #[test]
    fn exp_and_tanh_match_the_standard_library_on_every_path() {
        let inputs: Vec<f32> = (-8000..8000).map(|step| step as f32 / 100.0).collect();
        for arch in every_instruction_set() {
            let mut outputs = vec![(0.0, 0.0); inputs.len()];
            arch.dispatch(
                #[inline(always)]
                || outputs.iter_mut().zip(&inputs).for_each(|(out, x)| *out = (x.fast_exp(), x.fast_tanh())),
            );
            for (&x, (exp, tanh)) in inputs.iter().zip(outputs) {
                assert!((f64::from(exp) / f64::from(x).exp() - 1.0).abs() < 2.4e-7, "{arch:?} exp({x})");
                assert!((f64::from(tanh) - f64::from(x).tanh()).abs() < 2e-7, "{arch:?} tanh({x})");
            }
        }
        assert!(f32::NAN.fast_exp().is_nan());
        assert_eq!((1e30f32.fast_tanh(), (-1e30f32).fast_tanh()), (1.0, -1.0));
    }
}
