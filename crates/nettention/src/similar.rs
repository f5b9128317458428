//! Nodes by their ids, and the nodes most like them.

use nettention_graph::Graph;
use nettention_io::{GraphInMemory, ReadOptions};
use nettention_nearest::{Near, nearest_among, nearest_to};

use crate::{Error, Network, Vectors};

/// The ids of the `top` nodes nearest to `id` and the cosines of their vectors, best first.
///
/// ```
/// use ndarray::array;
/// use nettention::{Vectors, similar};
/// use nettention_graph::Ids;
///
/// let vectors = Vectors::new(Ids::from_distinct(["ann", "bo", "cy"])?, array![[1.0, 0.0], [0.0, 1.0], [3.0, 1.0]])?;
/// assert_eq!(similar(&vectors, "ann", 1)?[0].0, "cy");
/// # Ok::<(), nettention::Error>(())
/// ```
///
/// # Errors
/// If the node's vector is all zeros, or the id is unknown. That error names the likeliest ones that were meant.
pub fn similar<'a>(vectors: &'a Vectors, id: &str, top: usize) -> Result<Vec<(&'a str, f32)>, Error> {
    similar_to_all(vectors, &[id], top, None, None)
}

/// [`similar`] for the mean direction of several nodes, and perhaps only among those of one `kind`.
///
/// A node's kind is the one that it has in `graph`, or without a graph the start of its id `KIND:ID`.
///
/// # Errors
/// [`Error::NoKind`], and those of [`similar`].
pub fn similar_to_all<'a>(
    vectors: &'a Vectors,
    ids: &[impl AsRef<str>],
    top: usize,
    kind: Option<&str>,
    graph: Option<&Graph>,
) -> Result<Vec<(&'a str, f32)>, Error> {
    let nodes = ids.iter().map(|id| vectors.ids().find(id.as_ref())).collect::<Result<Vec<u32>, _>>()?;
    of_kind(vectors, kind, graph, |allowed| nearest_among(vectors.values(), &nodes, top, allowed))
}

/// [`similar_to_all`] for a vector of the same space, such as [`Model::vector_of_phrase`](crate::Model).
///
/// # Errors
/// [`Error::NoKind`], or if the vector has another width or no direction.
pub fn similar_to_vector<'a>(
    vectors: &'a Vectors,
    vector: &[f32],
    top: usize,
    kind: Option<&str>,
    graph: Option<&Graph>,
) -> Result<Vec<(&'a str, f32)>, Error> {
    let direction = ndarray::aview1(vector).mapv(f64::from);
    of_kind(vectors, kind, graph, |allowed| nearest_to(vectors.values(), direction.view(), top, allowed))
}

/// What `search` finds among the nodes of `kind`.
fn of_kind<'a>(
    vectors: &'a Vectors,
    kind: Option<&str>,
    graph: Option<&Graph>,
    search: impl FnOnce(&(dyn Fn(u32) -> bool + Sync)) -> Result<Vec<Near>, nettention_nearest::Error>,
) -> Result<Vec<(&'a str, f32)>, Error> {
    let all = vectors.ids();
    let graph = graph.filter(|graph| graph.kinds().is_some());
    let kind_of = |node: u32| match graph {
        Some(graph) => graph.kind_name(graph.ids().index(all.name(node))?),
        None => all.name(node).split_once(':').map(|(kind, _)| kind),
    };
    if let Some(name) = kind.filter(|&kind| !(0..all.len() as u32).any(|node| kind_of(node) == Some(kind))) {
        let known =
            graph.and_then(Graph::kinds).map_or_else(|| all.prefixes(), |kinds| kinds.names().to_vec());
        return Err(Error::NoKind { name: name.into(), known });
    }
    let found = search(&|node| kind.is_none() || kind_of(node) == kind)?;
    Ok(found.into_iter().map(|near| (all.name(near.node), near.similarity)).collect())
}

impl Network {
    /// The index of the node called `id`. The error for an unknown id names the likeliest ones that were meant.
    ///
    /// # Errors
    /// If there is no such node.
    pub fn node(&self, id: &str) -> Result<u32, Error> {
        Ok(self.graph().ids().find(id)?)
    }

    /// The nodes of `vectors` without edges, joined with the node tables of `options`.
    ///
    /// # Errors
    /// Those of [`Network::load`] for the node tables.
    pub fn of_vectors(vectors: &Vectors, options: &ReadOptions) -> Result<Self, Error> {
        let mut graph = GraphInMemory::default();
        (graph.nodes, graph.kind_names) = (vectors.ids().clone(), vectors.ids().prefixes());
        Ok(graph.read(options)?.into())
    }
}
