//! Our k-means, logistic regression and projection beside linfa's, on the same rows of about Cora's size.

use std::ops::ControlFlow;

use criterion::{Criterion, SamplingMode};
use linfa::DatasetBase;
use linfa::traits::Fit;
use ndarray::{Array1, Array2};
use nettention_eval::{KMeans, Logistic};
use nettention_graph::generate::Planted;
use nettention_projection::{Projection, weighted};
use nettention_random::stream;
use rayon::prelude::*;

const CLASSES: usize = 7;
const DIM: usize = 128;

fn main() {
    let mut planted = Planted::default();
    (planted.nodes, planted.communities, planted.attributes, planted.attributes_per_node) =
        (2700, CLASSES, 1400, 18);
    let (graph, classes) = planted.generate(100);
    let (attributes, words) = (graph.attributes(), weighted(graph.attributes()));
    let rows = Projection::fit(attributes, false, DIM, 100).expect("finite").apply(&words);
    let members = Array2::from_shape_fn((rows.nrows(), CLASSES), |(row, class)| classes[row] == class);

    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut compare = |name: &str, ours: &dyn Fn(), theirs: &dyn Fn()| {
        let mut group = criterion.benchmark_group(name);
        group.sampling_mode(SamplingMode::Flat).bench_function("ours", |bencher| bencher.iter(ours));
        group.bench_function("linfa", |bencher| bencher.iter(theirs));
    };
    for count in [CLASSES, 50] {
        let theirs = linfa_clustering::KMeans::params_with_rng(count, stream(100, "k-means", 0));
        let theirs = theirs.n_runs(5).max_n_iterations(100).tolerance(1e-3);
        compare(
            &format!("k-means of {count}"),
            &|| _ = KMeans::new(count).fit(rows.view(), 100, &|| ControlFlow::Continue(())),
            &|| _ = theirs.fit(&DatasetBase::from(rows.view())).expect("it converges"),
        );
    }
    let double = rows.mapv(f64::from);
    let theirs = linfa_logistic::LogisticRegression::new().alpha(0.1).max_iterations(500);
    let theirs = theirs.gradient_tolerance(5e-5 * rows.nrows() as f64);
    let one_class = |class| {
        let targets: Array1<bool> = members.column(class).to_owned();
        theirs.fit(&DatasetBase::new(double.view(), targets.view())).expect("it converges");
    };
    compare(
        "logistic regression",
        &|| _ = Logistic::fit_each(rows.view(), members.view(), 10.0).expect("it converges"),
        &|| (0..CLASSES).into_par_iter().for_each(one_class),
    );
    let dense = DatasetBase::from(words.to_dense().mapv(f64::from));
    compare("PCA", &|| _ = Projection::fit(attributes, false, DIM, 100).expect("finite"), &|| {
        _ = linfa_reduction::Pca::params(DIM).fit(&dense).expect("it converges");
    });
}
