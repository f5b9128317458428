//! One whole step of NETTENTION's Algorithm 1 on a graph of Cora's size, in walks a second.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, Throughput};
use nettention_graph::Graph;
use nettention_graph::generate::Planted;
use nettention_models::{Event, Run, Settings, method};

const BATCH: u64 = 128;

/// The time of `count` steps after the first, which allocates.
fn time_steps(graph: &Graph, count: u64) -> Duration {
    let (start, elapsed) = (OnceLock::new(), OnceLock::new());
    let observer = |event: Event| {
        if let Event::Step { done, losses: [_, ..] } = event {
            let start = start.get_or_init(Instant::now);
            if done as u64 > count {
                elapsed.get_or_init(|| start.elapsed());
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    };
    let mut run = Run::new(300, 0);
    run.observer = Some(&observer);
    let sizes = [("steps", count + 1), ("batch", BATCH), ("walk_length", 10)];
    let settings: Settings = sizes.into_iter().map(|(key, value)| (key.into(), value.into())).collect();
    let outcome = method("nettention", &settings).and_then(|method| method.fit(graph, &run));
    *elapsed.get().unwrap_or_else(|| panic!("training ended early: {:?}", outcome.err()))
}

fn main() {
    let mut planted = Planted::default();
    (planted.nodes, planted.edges, planted.attributes, planted.attributes_per_node) = (2700, 5300, 1400, 18);
    let graph = planted.generate(0).0;

    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    criterion
        .benchmark_group("nettention")
        .sampling_mode(SamplingMode::Flat)
        .throughput(Throughput::Elements(BATCH))
        .bench_function("training step", |bencher| bencher.iter_custom(|count| time_steps(&graph, count)));
}
