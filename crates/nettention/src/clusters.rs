//! The groups in a network.

use ndarray::{ArrayView2, Axis, CowArray, Ix2};
use nettention_clusters::{Categories, Clusters, History, Request};
use nettention_models::{Event, Observer};

use crate::training::tell;
use crate::{Embedder, Error, Network, NodeNames, Vectors, with_threads};

/// Which clusters are wanted.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ClusterOptions {
    /// Their number; by default it is chosen.
    pub count: Option<usize>,
    /// The kind of node to cluster; by default the one that acts, such as customers. For a table or a column of ids,
    /// set [`ReadOptions::entity`](crate::ReadOptions) when loading.
    pub entity: Option<String>,
    /// What to call a node where a cluster is named after one; by default its id.
    pub names: Option<NodeNames>,
}

/// Embeds the network and clusters its nodes. A label only describes the clusters, and never forms them. Amounts
/// on the edges count if [`ReadOptions::keep_edges`](crate::ReadOptions) kept them.
///
/// ```
/// use nettention_graph::generate::Planted;
/// use nettention::{ClusterOptions, Embedder, Network};
///
/// let network = Network::from_graph(Planted::default().generate(0).0, None)?;
/// let found = nettention::clusters(&network, &Embedder::new("smoothed").dim(16), &ClusterOptions::default(), None)?;
/// assert_eq!(found.clusters.len(), 3);
/// # Ok::<(), nettention::Error>(())
/// ```
///
/// # Errors
/// Before any training, if there is no such kind or the count is out of range; and if the method fails.
pub fn clusters(
    network: &Network,
    embedder: &Embedder,
    options: &ClusterOptions,
    observer: Option<&dyn Observer>,
) -> Result<Clusters, Error> {
    options.check(network)?;
    with_threads(embedder.threads, || {
        let vectors = embedder.fit_graph(network.graph(), observer)?;
        find(network, vectors.view(), options, embedder.seed, observer)
    })?
}

/// [`clusters`] from ready-made vectors, one for every node, matched by id. For a saved model, pass what
/// [`Model::apply`](crate::Model::apply) returns.
///
/// # Errors
/// As [`clusters`], and if a node has no vector.
pub fn clusters_vectors(
    network: &Network,
    vectors: &Vectors,
    options: &ClusterOptions,
    seed: u64,
    observer: Option<&dyn Observer>,
) -> Result<Clusters, Error> {
    find(network, of_nodes(network, vectors)?.view(), options, seed, observer)
}

/// In the order of the network's nodes.
pub(crate) fn of_nodes<'a>(network: &Network, vectors: &'a Vectors) -> Result<CowArray<'a, f32, Ix2>, Error> {
    let ids = network.graph().ids();
    if vectors.ids() == ids {
        return Ok(vectors.values().into());
    }
    let rows: Vec<usize> = ids.iter().filter_map(|id| Some(vectors.ids().index(id)? as usize)).collect();
    if let Some(missing) = ids.iter().find(|id| vectors.ids().index(id).is_none()) {
        return Err(Error::Unmatched { matched: rows.len(), nodes: ids.len(), missing: missing.into() });
    }
    Ok(vectors.values().select(Axis(0), &rows).into())
}

impl ClusterOptions {
    /// Refuses what [`clusters`] would refuse whatever the vectors, so that none are trained in vain.
    ///
    /// # Errors
    /// If there is no such kind, or the count is out of range.
    pub fn check(&self, network: &Network) -> Result<(), Error> {
        Ok(request(network, self, 0).check(network.graph())?)
    }
}

fn request<'a>(network: &'a Network, options: &'a ClusterOptions, seed: u64) -> Request<'a> {
    let mut request = Request::default();
    (request.count, request.seed, request.encoding) = (options.count, seed, Some(network.encoding()));
    let kinds = network.graph().kinds().map_or(&[][..], |kinds| kinds.names());
    let kind = options.entity.as_deref().filter(|&name| kinds.iter().any(|kind| kind == name));
    request.entity = kind.or(network.entity()).or(options.entity.as_deref());
    request.database = network.database().map(|opened| &opened.database);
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
    let name = |node| NodeNames::or_id(options.names.as_ref(), network.graph(), node);
    let (rows, mut request) = (network.edge_rows(), request(network, options, seed));
    let history =
        (!rows.edges.is_empty()).then(|| History::of_edges(network.graph(), &rows.edges, &rows.columns));
    request.node_name = Some(&name);
    request.history = history.as_ref();
    Ok(nettention_clusters::find(network.graph(), vectors, &request)?)
}
