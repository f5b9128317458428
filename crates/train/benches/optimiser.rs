//! One clipped optimiser step on a million weights, in weights a second.

use std::time::{Duration, Instant};

use criterion::{Criterion, Throughput};
use nettention_tensor::ndarray::Array2;
use nettention_tensor::{Params, Tape};
use nettention_train::{Descent, Optimiser};

const SIDE: usize = 1000;

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let mut benchmarks = criterion.benchmark_group("optimiser");
    benchmarks.throughput(Throughput::Elements((SIDE * SIDE) as u64));

    let mut params = Params::new();
    let group = params.group();
    let weight = params.add(group, "weight", Array2::ones((SIDE, SIDE)));
    for (name, optimiser) in [("sgd", Optimiser::sgd(group, 1e-3)), ("adam", Optimiser::adam(group, 1e-3))] {
        let mut optimiser = optimiser.with_clipping(1.0);
        let mut timed_step = |_| {
            let mut tape = Tape::new(&params, &[group]);
            let weight = tape.param(weight);
            let loss = tape.sum(weight);
            let descent = Descent::of(tape, loss, name, 0).expect("the loss is finite");
            let start = Instant::now();
            descent.apply(&mut params, [&mut optimiser]).expect("the gradient is finite");
            start.elapsed()
        };
        benchmarks.bench_function(name, |bencher| {
            bencher.iter_custom(|count| (0..count).map(&mut timed_step).sum::<Duration>())
        });
    }
}
