//! Random walks on a graph with hubs, in steps a second.

use criterion::{Criterion, Throughput};
use nettention_graph::generate::Planted;

const LENGTH: usize = 40;

fn main() {
    let mut planted = Planted::default();
    (planted.nodes, planted.edges, planted.hubs) = (100_000, 1_000_000, true);
    let graph = planted.generate(0).0;
    let roots: Vec<u32> = (0..graph.node_count() as u32).collect();

    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    criterion
        .benchmark_group("walks")
        .throughput(Throughput::Elements((roots.len() * LENGTH) as u64))
        .bench_function("100000 of length 40", |bencher| bencher.iter(|| graph.walks(&roots, LENGTH, 0)));
}
