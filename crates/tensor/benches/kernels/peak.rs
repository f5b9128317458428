//! The processor's peak: fused multiply-adds that never touch memory.

use std::hint::black_box;
use std::time::Instant;

use pulp::{Arch, Simd, WithSimd};

/// Independent sums, enough to fill every pipeline.
const CHAINS: usize = 12;
const ROUNDS: usize = 10_000_000;

struct Chains;

impl WithSimd for Chains {
    /// The operations done.
    type Output = usize;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> usize {
        let [factor, offset] = black_box([simd.splat_f32s(0.5), simd.splat_f32s(1.0)]);
        let mut sums = black_box([offset; CHAINS]);
        for _ in 0..ROUNDS {
            for sum in &mut sums {
                *sum = simd.mul_add_e_f32s(*sum, factor, offset);
            }
        }
        black_box(sums);
        2 * ROUNDS * CHAINS * size_of::<S::f32s>() / size_of::<f32>()
    }
}

/// Operations a second on all of rayon's threads, the best of several tries.
pub fn measure() -> f64 {
    let once = |_| {
        let start = Instant::now();
        let done: usize = rayon::broadcast(|_| Arch::new().dispatch(Chains)).into_iter().sum();
        done as f64 / start.elapsed().as_secs_f64()
    };
    (0..10).map(once).fold(0.0, f64::max)
}
