//! The main kernels. An element of throughput is one floating-point operation, and the run ends with each
//! kernel's share of the processor's measured peak.

mod peak;

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Criterion, Throughput};
use ndarray::Array2;
use nettention_random::stream;
use nettention_tensor::kernel::{product_into, sparse_product};
use nettention_tensor::linalg::truncated_svd;
use nettention_tensor::{Heads, Params, Sparse, States, Tape, Var, check};

const FROM_MEMORY: &str = "sparse product from memory";

struct Kernels {
    criterion: Criterion,
    /// Operations a second of the kernels that ran.
    rates: Vec<(String, f64)>,
}

impl Kernels {
    fn measure(&mut self, group: &str, case: &str, operations: usize, mut work: impl FnMut() + Send) {
        let mut times = Vec::new();
        let mut benchmarks = self.criterion.benchmark_group(group);
        benchmarks.throughput(Throughput::Elements(operations as u64)).bench_function(case, |bencher| {
            bencher.iter_custom(|count| {
                let start = Instant::now();
                // Inside the pool, as in training.
                rayon::scope(|_| (0..count).for_each(|_| work()));
                times.push(start.elapsed().as_secs_f64() / count as f64);
                start.elapsed()
            })
        });
        times.sort_by(f64::total_cmp);
        let median = times.get(times.len() / 2);
        self.rates.extend(median.map(|time| (format!("{group}/{case}"), operations as f64 / time)));
    }

    /// Runs `op` on parameters of these shapes. Its backward pass does twice the forward pass's `operations`.
    fn measure_op<const N: usize>(
        &mut self,
        name: &str,
        shapes: [(usize, usize); N],
        operations: usize,
        op: impl Fn(&mut Tape, [Var; N]) -> Var + Sync,
    ) {
        let mut params = Params::new();
        let group = params.group();
        let inputs: [_; N] = std::array::from_fn(|at| {
            params.add(group, format!("input {at}"), dense(shapes[at].0, shapes[at].1) * 0.05)
        });
        let run = |trained: &[_]| {
            let mut tape = Tape::new(&params, trained);
            let inputs = inputs.map(|input| tape.param(input));
            let output = op(&mut tape, inputs);
            let loss = tape.sum(output);
            black_box(tape.backward(loss));
        };
        self.measure(name, "forward", operations, || run(&[]));
        self.measure(name, "forward and backward", 3 * operations, || run(&[group]));
    }
}

fn dense(rows: usize, columns: usize) -> Array2<f32> {
    check::random(rows, columns, 0).mapv(|value| value as f32)
}

fn sparse(rows: usize, columns: usize, per_row: usize) -> Sparse {
    let mut rng = stream(0, "benchmark", 0);
    let row = |_| {
        let mut drawn = rand::seq::index::sample(&mut rng, columns, per_row).into_vec();
        drawn.sort_unstable();
        drawn.into_iter().map(|column| column as u32)
    };
    let starts = (0..=rows).map(|row| row * per_row).collect();
    Sparse::new((rows, columns), starts, (0..rows).flat_map(row).collect(), vec![1.0; rows * per_row])
}

fn main() {
    let criterion = Criterion::default().sample_size(20).warm_up_time(Duration::from_secs(1));
    let criterion = criterion.measurement_time(Duration::from_secs(2)).configure_from_args();
    let mut kernels = Kernels { criterion, rates: Vec::new() };

    for (rows, depth, columns) in [(128, 300, 1200), (1280, 300, 1200), (2048, 2048, 2048)] {
        let (a, b, mut out) = (dense(rows, depth), dense(depth, columns), Array2::zeros((rows, columns)));
        let case = format!("{rows}x{depth}x{columns}");
        kernels.measure("product", &case, 2 * rows * depth * columns, || {
            product_into(a.view(), b.view(), out.view_mut())
        });
    }

    let (words, basis) = (sparse(20_000, 1000, 50), dense(1000, 128));
    kernels.measure("sparse product", "20000x1000x128", 2 * words.nnz() * basis.ncols(), || {
        black_box(sparse_product(&words, basis.view()));
    });

    // Each product reads ten gigabytes of rows, at random from half a gigabyte.
    let (edges, states) = (sparse(1_000_000, 1_000_000, 20), Array2::<f32>::ones((1_000_000, 128)));
    kernels.measure(FROM_MEMORY, "1000000x1000000x128", 2 * edges.nnz() * states.ncols(), || {
        black_box(sparse_product(&edges, states.view()));
    });
    let bandwidth = peak::bandwidth(&states);
    drop((edges, states));

    let (batch, steps, width) = (128, 10, 300);
    let index: Vec<u32> = (0..(batch * steps) as u32).collect();
    // The first step starts from a zero state, and needs no product.
    let operations = 2 * batch * (steps - 1) * width * 4 * width;
    kernels.measure_op(
        "lstm",
        [(batch * steps, 4 * width), (width, 4 * width)],
        operations,
        |tape, [x, w]| tape.lstm(x, &index, batch, w, States::All),
    );

    let (rows, fields, heads, width) = (1024, 16, 4, 16);
    let operations = 4 * rows * heads * fields * fields * width;
    kernels.measure_op("attention", [(rows * fields, 3 * heads * width)], operations, |tape, [qkv]| {
        tape.attention(qkv, Heads::new(fields, heads, width))
    });

    let mut svd = kernels.criterion.benchmark_group("svd");
    svd.throughput(Throughput::Elements(words.nnz() as u64))
        .bench_function("20000x1000 to 128", |bencher| bencher.iter(|| truncated_svd(&words, 128, 0)));
    svd.finish();

    let peak = peak::measure();
    println!("\npeak on {} threads: {:.0} GFLOP/s", rayon::current_num_threads(), peak / 1e9);
    for (name, rate) in &kernels.rates {
        println!("{name:<32} {:>5.0} GFLOP/s {:>4.0}% of peak", rate / 1e9, 100.0 * rate / peak);
        if name.starts_with(FROM_MEMORY) {
            // Two operations for each value that is read.
            let read = rate / 2.0 * size_of::<f32>() as f64;
            let share = 100.0 * read / bandwidth;
            println!("  it reads {:.1} GB/s, {share:.0}% of the {:.1} in order", read / 1e9, bandwidth / 1e9);
        }
    }
}
