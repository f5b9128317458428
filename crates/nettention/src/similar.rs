//! Nodes by their ids, and the nodes most like them.

use nettention_analysis::{Near, find_node, nearest_among, nearest_to};
use nettention_graph::{Graph, Ids, MOST_NODE_KINDS};
use nettention_io::{GraphInMemory, ReadOptions};

use crate::{Error, Network, Vectors};

/// The ids of the `top` nodes nearest to `id` and the cosines of their vectors, best first.
///
/// The error for an unknown id names the likeliest ones that were meant.
pub fn similar<'a>(vectors: &'a Vectors, id: &str, top: usize) -> Result<Vec<(&'a str, f32)>, Error> {
    similar_to_all(vectors, &[id], top, None, None)
}

/// [`similar`] for the mean direction of several nodes, and perhaps only among those of one `kind`.
///
/// A node's kind is the one that it has in `graph`, or without a graph the start of its id `KIND:ID`.
pub fn similar_to_all<'a>(
    vectors: &'a Vectors,
    ids: &[impl AsRef<str>],
    top: usize,
    kind: Option<&str>,
    graph: Option<&Graph>,
) -> Result<Vec<(&'a str, f32)>, Error> {
    let all = vectors.ids();
    let nodes = ids.iter().map(|id| find_any_kind(all, id.as_ref())).collect::<Result<Vec<u32>, Error>>()?;
    of_kind(vectors, kind, graph, |allowed| nearest_among(vectors.values(), &nodes, top, allowed))
}

/// [`similar_to_all`] for a vector of the same space, such as [`Model::vector_of_phrase`](crate::Model).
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
    search: impl FnOnce(&(dyn Fn(u32) -> bool + Sync)) -> Result<Vec<Near>, nettention_analysis::Error>,
) -> Result<Vec<(&'a str, f32)>, Error> {
    let all = vectors.ids();
    let kinds = graph.and_then(|graph| Some((graph.ids(), graph.kinds()?)));
    let kind_of = |node: u32| match kinds {
        Some((ids, kinds)) => {
            Some(kinds.names()[usize::from(kinds.of_nodes()[ids.index(all.name(node))? as usize])].as_str())
        }
        None => all.name(node).split_once(':').map(|(kind, _)| kind),
    };
    if let Some(name) = kind.filter(|&kind| !(0..all.len() as u32).any(|node| kind_of(node) == Some(kind))) {
        let known = kinds.map_or_else(|| prefixes(all), |(_, kinds)| kinds.names().to_vec());
        return Err(Error::NoKind { name: name.into(), known });
    }
    let found = search(&|node| kind.is_none() || kind_of(node) == kind)?;
    Ok(found.into_iter().map(|near| (all.name(near.node), near.similarity)).collect())
}

/// An id needs its `KIND:` only where another kind has it too.
fn find_any_kind(ids: &Ids, id: &str) -> Result<u32, Error> {
    if let Some(node) = ids.index(id) {
        return Ok(node);
    }
    let meanings: Vec<String> = prefixes(ids)
        .iter()
        .map(|kind| format!("{kind}:{id}"))
        .filter(|id| ids.index(id).is_some())
        .collect();
    match &meanings[..] {
        [] => Ok(find_node(ids, id)?),
        [only] => Ok(find_node(ids, only)?),
        _ => Err(Error::AmbiguousId { id: id.into(), meanings }),
    }
}

/// The kinds, if all ids are `KIND:ID` and there are several.
fn prefixes(ids: &Ids) -> Vec<String> {
    let mut kinds = Ids::new();
    let is_kind = |id: &str| {
        id.split_once(':').is_some_and(|(kind, _)| (kinds.insert(kind) as usize) < MOST_NODE_KINDS)
    };
    if ids.iter().all(is_kind) && kinds.len() > 1 {
        kinds.iter().map(String::from).collect()
    } else {
        Vec::new()
    }
}

impl Network {
    /// The index of the node called `id`. The error for an unknown id names the likeliest ones that were meant.
    pub fn node(&self, id: &str) -> Result<u32, Error> {
        find_any_kind(self.graph().ids(), id)
    }

    /// The nodes of `vectors` without edges, joined with the node tables of `options`.
    pub fn of_vectors(vectors: &Vectors, options: &ReadOptions) -> Result<Self, Error> {
        let mut graph = GraphInMemory::default();
        (graph.nodes, graph.kind_names) = (vectors.ids().clone(), prefixes(vectors.ids()));
        Ok(graph.read(options)?.into())
    }
}
