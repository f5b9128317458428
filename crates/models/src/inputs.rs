//! What the methods read from a graph's edges and attributes.

use nettention_graph::{Attributes, Graph, Pair};
use nettention_projection::Projection;
use nettention_projection::dense::sample;

use crate::Error;

/// The most values in a matrix of one row for each attribute column: half a gibibyte.
const MAX_WEIGHTS: usize = 1 << 27;

/// Refuses attributes so wide that the weights on them would not fit.
pub(crate) fn check_columns(attributes: &Attributes, width: usize) -> Result<(), Error> {
    let (columns, most) = (attributes.matrix().cols(), MAX_WEIGHTS / width);
    if columns > most {
        let advice = "drop the rarest columns or lower the dimension";
        return Err(Error::Unsuitable(format!("{columns} attribute columns are more than {most}; {advice}")));
    }
    Ok(())
}

/// [`Projection::fit`], if it fits.
pub(crate) fn project(
    attributes: &Attributes,
    damped: bool,
    count: usize,
    seed: u64,
) -> Result<Projection, Error> {
    check_columns(attributes, count)?;
    Ok(Projection::fit(attributes, damped, count, seed)?)
}

/// The sum of a node's edge weights.
pub(crate) fn strength(graph: &Graph, node: u32) -> f32 {
    graph.weights(node).iter().sum()
}

/// The mean weight of an edge, which a node gives itself in an average. 1 without edges.
pub(crate) fn mean_weight(graph: &Graph) -> f32 {
    if !graph.is_weighted() {
        return 1.0;
    }
    (graph.weighted_edges().map(|edge| f64::from(edge.2)).sum::<f64>() / graph.edge_count() as f64) as f32
}

/// The mean sum of a node's edge weights; 1 without edges.
pub(crate) fn mean_strength(graph: &Graph) -> f32 {
    match graph.edge_count() {
        0 => 1.0,
        edges => mean_weight(graph) * (2.0 * edges as f32 / graph.node_count() as f32),
    }
}

/// Up to `limit` edges, drawn at random.
pub(crate) fn some_edges(graph: &Graph, limit: usize, seed: u64) -> Vec<Pair> {
    let mut chosen = sample(graph.edge_count(), limit, seed, "some edges").into_iter().peekable();
    graph.edges().zip(0..).filter_map(|(edge, at)| chosen.next_if_eq(&at).map(|_| edge)).collect()
}
