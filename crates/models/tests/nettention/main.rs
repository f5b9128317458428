//! NETTENTION and `smoothed` on generated graphs.

mod learning;
mod model;
mod parts;
mod run;

use ndarray::{Array2, Axis};
use nettention_graph::Graph;
use nettention_graph::generate::Planted;
use nettention_models::{Error, Fitted, Run, method};
use serde_json::Value;

const DIM: usize = 16;

fn try_fit(name: &str, settings: &Value, graph: &Graph, run: &Run) -> Result<Fitted, Error> {
    method(name, settings.as_object().unwrap())?.fit(graph, run)
}

fn fit(settings: Value, graph: &Graph) -> Fitted {
    try_fit("nettention", &settings, graph, &Run::new(DIM, 0)).unwrap()
}

fn planted() -> (Graph, Vec<usize>) {
    Planted::default().generate(0)
}

/// The share of the nodes from `first` on that lie nearest to their community's mean among the earlier nodes.
fn accuracy(vectors: &Array2<f32>, communities: &[usize], first: usize) -> f32 {
    let mut means = Array2::<f32>::zeros((communities.iter().max().unwrap() + 1, vectors.ncols()));
    for (node, &community) in communities[..first].iter().enumerate() {
        let size = communities[..first].iter().filter(|&&other| other == community).count();
        means.row_mut(community).scaled_add(1.0 / size as f32, &vectors.row(node));
    }
    let is_right = |&node: &usize| {
        let distances = (&means - &vectors.row(node)).pow2().sum_axis(Axis(1));
        distances.iter().filter(|&&distance| distance <= distances[communities[node]]).count() == 1
    };
    (first..communities.len()).filter(is_right).count() as f32 / (communities.len() - first) as f32
}

fn largest_gap(first: &Array2<f32>, second: &Array2<f32>) -> f32 {
    assert_eq!(first.dim(), second.dim());
    (first - second).iter().map(|gap| gap.abs()).max_by(f32::total_cmp).unwrap()
}
