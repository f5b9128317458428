//! The walk code's input: a linear map under which linked nodes' codes lie close.

use ndarray::{Array2, ArrayView2};
use nettention_graph::Graph;
use nettention_projection::dense::{pick, rotation, sample};
use nettention_projection::principal_axes;
use nettention_tensor::kernel::{for_each_row, normalise_rows, product, weighted_sum};
use nettention_tensor::linalg::eigen;

use crate::Error;
use crate::inputs::strength;
use crate::nettention::constants::metric::*;

/// Solves `Z'N v = w (Z'Z + r I) v`, with `N` the neighbours' mean of the codes `Z` and `r` the mean eigenvalue of
/// `Z'Z`, and scales each `v` by the root of its `w`. The result is `[rank, width]`, rotated so that no column is
/// large enough to saturate an LSTM.
pub(crate) fn fit_metric(
    graph: &Graph,
    codes: &Array2<f32>,
    width: usize,
    seed: u64,
) -> Result<Array2<f32>, Error> {
    let nodes = sample(graph.node_count(), SAMPLE, seed, "metric");
    let (own, all) = (pick(codes.view(), &nodes), codes.as_slice().expect("row-major"));
    let mut means = Array2::zeros(own.dim());
    for_each_row(
        &mut means,
        #[inline(always)]
        |at, mean| {
            weighted_sum(graph.neighbours(nodes[at]), graph.weights(nodes[at]), all, mean);
            let total = strength(graph, nodes[at]).max(f32::MIN_POSITIVE);
            mean.iter_mut().for_each(|value| *value /= total);
        },
    );
    let spread = principal_axes(own.view())?;
    let ridge = spread.values.mean().unwrap_or_default().max(1e-6);
    let whitening = spread.vectors / spread.values.mapv(|value| (value.max(0.0) + ridge).sqrt());
    let agreement = product(product(own.t(), means.view()).view(), whitening.view());
    let solved = eigen(product(whitening.t(), agreement.view()).view())?;
    let floor = FLOOR * solved.values[0].max(1e-6);
    let scaled = solved.vectors * solved.values.mapv(|value| (value.max(0.0) + floor).sqrt());
    let metric = product(whitening.view(), scaled.view());
    Ok(product(metric.view(), rotation(codes.ncols(), width, seed)?.view()))
}

/// The codes under the metric, as unit rows.
pub(crate) fn measure(codes: ArrayView2<f32>, metric: &Array2<f32>) -> Array2<f32> {
    let mut measured = product(codes, metric.view());
    normalise_rows(&mut measured);
    measured
}
