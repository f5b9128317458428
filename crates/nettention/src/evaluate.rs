//! Scoring a method, or vectors from anywhere, on a network.

use ndarray::{ArrayView2, CowArray};
use nettention_events::{Observer, Watch};
use nettention_graph::Vectors;

use crate::{Embedder, Error, Network, Scores, with_threads};

/// Scores a method. It is fitted on the whole graph to predict labels, if there are any, and again from nothing
/// without a fifth of the edges to predict those. Its seed also draws the splits.
///
/// ```
/// use nettention::{Embedder, Network, evaluate};
///
/// let graph = nettention_graph::generate::Planted::default().generate(0).0;
/// let scores = evaluate(&Network::from_graph(graph, None)?, &Embedder::new("smoothed").dim(8), None)?;
/// assert!(scores.links.unwrap().auc > 0.7);
/// # Ok::<(), nettention::Error>(())
/// ```
///
/// # Errors
/// Those of [`Embedder::fit`], and [`Error::Eval`] if the network has neither usable labels nor enough edges.
pub fn evaluate(
    network: &Network,
    embedder: &Embedder,
    observer: Option<&dyn Observer>,
) -> Result<Scores, Error> {
    evaluate_fitted(network, embedder, None, observer)
}

/// [`evaluate`], sparing the first fit if the vectors of the `whole` graph are at hand.
pub(crate) fn evaluate_fitted(
    network: &Network,
    embedder: &Embedder,
    whole: Option<ArrayView2<f32>>,
    observer: Option<&dyn Observer>,
) -> Result<Scores, Error> {
    embedder.checked_settings()?;
    let embed = |graph: &_, is_whole| match whole {
        Some(whole) if is_whole => Ok(CowArray::from(whole)),
        _ if is_whole => embedder.fit_graph(graph, observer).map(CowArray::from),
        _ => {
            let note = format!("training {} without a fifth of the edges, to predict them", embedder.method);
            Watch::new(observer).note(&note).map_err(|_| Error::Interrupted)?;
            embedder.fit_graph(graph, observer).map(CowArray::from)
        }
    };
    let labels = labels_of(network);
    with_threads(embedder.threads, || {
        nettention_eval::evaluate(network.graph(), labels.as_deref(), embedder.seed, observer, embed)
    })?
}

/// Scores ready-made vectors, matched to nodes by id. Nodes without a vector are left out, if they are under half.
///
/// The link scores are inflated, since such vectors saw every edge.
///
/// # Errors
/// [`Error::Eval`] if most nodes have no vector, or there is nothing to score.
pub fn evaluate_vectors(
    network: &Network,
    vectors: &Vectors,
    seed: u64,
    observer: Option<&dyn Observer>,
) -> Result<Scores, Error> {
    Ok(nettention_eval::evaluate_vectors(
        network.graph(),
        labels_of(network).as_deref(),
        vectors,
        seed,
        observer,
    )?)
}

fn labels_of(network: &Network) -> Option<Vec<Vec<usize>>> {
    let (labels, nodes) = (network.labels()?, 0..network.graph().node_count() as u32);
    Some(nodes.map(|node| labels.of(node).iter().map(|&class| class as usize).collect()).collect())
}
