//! Short unit vectors that say what each node is like, from its attributes or from the caller's vectors.

use ndarray::{Array1, Array2, ArrayView2};
use nettention_graph::Graph;
use nettention_projection::principal_axes;
use nettention_tensor::kernel::{normalise, normalise_rows, product, sparse_product};
use nettention_tensor::linalg::truncated_svd;

use crate::Error;
use crate::settings::Settings;
use nettention_nearest::at_unit_length;

/// A node without attributes gets zeros, and a graph without any gets no columns.
pub fn of_attributes(graph: &Graph, settings: &Settings, seed: u64) -> Result<Array2<f32>, Error> {
    let mut matrix = graph.attributes().matrix().clone();
    if matrix.nnz() == 0 {
        return Ok(Array2::zeros((graph.node_count(), 0)));
    }
    let rarities = crate::attributes::rarities(graph);
    let sizes = kind_sizes(graph, |_| true);
    for (mut row, node) in matrix.outer_iterator_mut().zip(0..) {
        let largest = row.iter().fold(f32::MIN_POSITIVE, |largest, (_, value)| largest.max(value.abs()));
        row.iter_mut().for_each(|(column, value)| *value = *value / largest * rarities[column]);
        // Each kind of node weighs the same, however many nodes it has.
        let length =
            (row.iter().map(|(_, value)| value * value).sum::<f32>() * sizes[graph.kind(node)]).sqrt();
        row.iter_mut().for_each(|(_, value)| *value /= length.max(f32::MIN_POSITIVE));
    }
    let axes = truncated_svd(&matrix, settings.widths[1], seed)?.vectors;
    if axes.is_empty() {
        return Ok(Array2::zeros((graph.node_count(), 0)));
    }
    let mut codes = sparse_product(&matrix, axes.view());
    normalise_rows(&mut codes);
    Ok(centred(graph, codes, settings.centring))
}

/// The vectors' leading components.
pub fn of_vectors(graph: &Graph, vectors: Array2<f32>, settings: &Settings) -> Result<Array2<f32>, Error> {
    let unit = centred(graph, at_unit_length(vectors)?, settings.centring);
    if unit.ncols() <= settings.widths[2] {
        return Ok(unit);
    }
    let axes = principal_axes(unit.view())?.vectors;
    let mut codes = product(unit.view(), axes.slice(ndarray::s![.., ..settings.widths[2]]));
    normalise_rows(&mut codes);
    Ok(codes)
}

/// Takes away a `share` of what the nodes of a kind share, as it tells none of them from another.
fn centred(graph: &Graph, mut unit: Array2<f32>, share: f64) -> Array2<f32> {
    let is_known =
        |unit: ArrayView2<f32>, node: u32| unit.row(node as usize).iter().any(|&value| value != 0.0);
    let sizes = kind_sizes(graph, |node| is_known(unit.view(), node));
    let mut sums = vec![Array1::<f64>::zeros(unit.ncols()); sizes.len()];
    for (row, node) in unit.rows().into_iter().zip(0..) {
        sums[graph.kind(node)].zip_mut_with(&row, |sum, &value| *sum += f64::from(value));
    }
    for node in 0..unit.nrows() as u32 {
        if is_known(unit.view(), node) {
            let (kind, mut row) = (graph.kind(node), unit.row_mut(node as usize));
            row.zip_mut_with(&sums[kind], |value, sum| *value -= (share * sum) as f32 / sizes[kind]);
            normalise(row.into_slice().expect("row-major"));
        }
    }
    unit
}

fn kind_sizes(graph: &Graph, counts: impl Fn(u32) -> bool) -> Vec<f32> {
    let mut sizes = vec![0_u32; graph.kinds().map_or(1, |kinds| kinds.names().len())];
    (0..graph.node_count() as u32).filter(|&node| counts(node)).for_each(|node| sizes[graph.kind(node)] += 1);
    sizes.into_iter().map(|size| size as f32).collect()
}
