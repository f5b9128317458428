//! The groups in a network.

use ndarray::{ArrayView2, Axis};
use nettention_clusters::{Categories, Clusters, Request};
use nettention_models::{Event, Observer};

use crate::training::tell;
use crate::{Embedder, Error, Network, NodeNames, Vectors, with_threads};

/// Which clusters are wanted.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ClusterOptions {
    /// Their number; by default it is chosen.
    pub count: Option<usize>,
    /// What to call a node where a cluster is named after one; by default its id.
    pub names: Option<NodeNames>,
}

/// Embeds the network and clusters its nodes. A label only describes the clusters, and never forms them.
pub fn clusters(
    network: &Network,
    embedder: &Embedder,
    options: &ClusterOptions,
    observer: Option<&dyn Observer>,
) -> Result<Clusters, Error> {
    request(network, options, embedder.seed).check(network.graph())?;
    with_threads(embedder.threads, || {
        let vectors = embedder.fit_graph(network.graph(), observer)?;
        find(network, vectors.view(), options, embedder.seed, observer)
    })?
}

/// [`clusters`] from ready-made vectors, one for every node, matched by id. For a saved model, pass what
/// [`Model::apply`](crate::Model::apply) returns.
pub fn clusters_vectors(
    network: &Network,
    vectors: &Vectors,
    options: &ClusterOptions,
    seed: u64,
    observer: Option<&dyn Observer>,
) -> Result<Clusters, Error> {
    let ids = network.graph().ids();
    if vectors.ids() == ids {
        return find(network, vectors.values(), options, seed, observer);
    }
    let rows: Vec<usize> = ids.iter().filter_map(|id| Some(vectors.ids().index(id)? as usize)).collect();
    if let Some(missing) = ids.iter().find(|id| vectors.ids().index(id).is_none()) {
        return Err(Error::Unmatched { matched: rows.len(), nodes: ids.len(), missing: missing.into() });
    }
    find(network, vectors.values().select(Axis(0), &rows).view(), options, seed, observer)
}

fn request<'a>(network: &'a Network, options: &ClusterOptions, seed: u64) -> Request<'a> {
    let mut request = Request::default();
    (request.count, request.seed, request.encoding) = (options.count, seed, Some(network.encoding()));
    request.categories =
        network.labels().map(|labels| Categories::new(&labels.name, &labels.names, &labels.classes));
    request
}

fn find(
    network: &Network,
    vectors: ArrayView2<f32>,
    options: &ClusterOptions,
    seed: u64,
    observer: Option<&dyn Observer>,
) -> Result<Clusters, Error> {
    tell(observer, Event::Stage { name: "finding clusters", steps: 0 })?;
    let name = |node| options.name(network, node);
    let mut request = request(network, options, seed);
    request.node_name = Some(&name);
    Ok(nettention_clusters::find(network.graph(), vectors, &request)?)
}

impl ClusterOptions {
    /// A node's name, or its id if it has none.
    pub(crate) fn name(&self, network: &Network, node: u32) -> String {
        let name = self.names.as_ref().map(|names| names.of(node)).unwrap_or_default();
        if name.trim().is_empty() { network.graph().ids().name(node) } else { name.trim() }.into()
    }
}
