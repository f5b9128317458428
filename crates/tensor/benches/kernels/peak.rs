//! The machine's peaks: fused multiply-adds that never touch memory, and memory read in order.

use std::hint::black_box;
use std::time::Instant;

use ndarray::Array2;
use nettention_tensor::kernel::dot;
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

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

/// Bytes a second when all threads read `matrix` in order, the best of several tries.
pub fn bandwidth(matrix: &Array2<f32>) -> f64 {
    let values = matrix.as_slice().expect("row-major");
    let once = |_| {
        let start = Instant::now();
        values.par_chunks(1 << 20).for_each(|run| _ = black_box(dot(run, run)));
        size_of_val(values) as f64 / start.elapsed().as_secs_f64()
    };
    (0..10).map(once).fold(0.0, f64::max)
}
