//! What a node's place in the network is like, whoever its neighbours are.

use ndarray::{Array2, ArrayView2, Axis, Zip};
use nettention_graph::{Graph, Sparse};
use nettention_tensor::kernel::sparse_product;
use rayon::prelude::*;

use super::neighbours::{Neighbours, SAMPLED};
use crate::matrix::{entries, side_by_side};

const DAMPING: f32 = 0.85;
const PAGE_RANK_ROUNDS: usize = 12;

/// Log degree in each relation, log strength, log PageRank and clustering; their means one and two edges away; and
/// their extremes among the neighbours.
pub(crate) fn roles(graph: &Graph, neighbours: &Neighbours, sampled: &[u32], weighted: bool) -> Array2<f32> {
    let nodes = graph.node_count();
    let column = |value: &(dyn Fn(usize) -> f32 + Sync)| {
        ndarray::Array1::from_vec((0..nodes).into_par_iter().map(value).collect()).insert_axis(Axis(1))
    };
    let degree = |matrix: &Sparse| column(&|node| (entries(matrix, node).0.len() as f32).ln_1p());
    let mut parts: Vec<_> = neighbours.means.iter().map(|mean| degree(mean.matrix())).collect();
    let strengths = column(&|node| graph.weights(node as u32).iter().sum::<f32>().clamp(1e-30, 1e30));
    parts.extend(weighted.then(|| strengths.mapv(f32::ln_1p)));
    parts.push(page_rank(neighbours.all(), &strengths).mapv(f32::ln));
    parts.push(column(&|node| {
        clustering(graph, &sampled[node * SAMPLED..][..graph.degree(node as u32).min(SAMPLED)])
    }));
    let own = side_by_side(nodes, &parts);
    let near = sparse_product(neighbours.all(), own.view());
    let (far, extremes) = (sparse_product(neighbours.all(), near.view()), extremes(graph, own.view()));
    side_by_side(nodes, &[own, near, far, extremes])
}

/// With a mean near 1. The edges are symmetric, so what a node receives is its strength times the mean of what
/// its neighbours send along each unit of weight.
fn page_rank(mean: &Sparse, strengths: &Array2<f32>) -> Array2<f32> {
    (0..PAGE_RANK_ROUNDS).fold(Array2::ones(strengths.dim()), |ranks, _| {
        (sparse_product(mean, (ranks / strengths).view()) * strengths)
            .mapv(|sum| 1.0 - DAMPING + DAMPING * sum.min(1e8))
    })
}

/// The share of pairs among `others` that are linked.
fn clustering(graph: &Graph, others: &[u32]) -> f32 {
    let linked = |at: usize| others[..at].iter().filter(|&&other| graph.has_edge(others[at], other)).count();
    let pairs = others.len() * others.len().saturating_sub(1) / 2;
    (0..others.len()).map(linked).sum::<usize>() as f32 / pairs.max(1) as f32
}

/// For each column its largest value among a node's neighbours, then its smallest; zeros for a node without any.
pub(crate) fn extremes(graph: &Graph, values: ArrayView2<f32>) -> Array2<f32> {
    let (values, width) = (values.as_standard_layout(), values.ncols());
    let values = values.as_slice().expect("row-major");
    let mut found = Array2::<f32>::zeros((graph.node_count(), 2 * width));
    Zip::indexed(found.rows_mut()).par_for_each(|node, row| {
        let (highest, lowest) = row.into_slice().expect("row-major").split_at_mut(width);
        for (at, &other) in graph.neighbours(node as u32).iter().enumerate() {
            let theirs = &values[other as usize * width..][..width];
            for ((high, low), &value) in highest.iter_mut().zip(lowest.iter_mut()).zip(theirs) {
                (*high, *low) = if at == 0 { (value, value) } else { (high.max(value), low.min(value)) };
            }
        }
    });
    found
}
