use crate::shape::GraphShape;

/// Why no links can be suggested.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// The vectors do not match the nodes, or hold a value that is not finite.
    #[error(transparent)]
    Vectors(#[from] nettention_nearest::Error),
    /// An index is past the last node.
    #[error("there is no node {node}, only {nodes} nodes")]
    Node { node: u32, nodes: usize },
    /// More pairs were asked for than are kept in memory.
    #[error("{wanted} pairs were asked for, and the limit is {limit}")]
    TooManyPairs { wanted: usize, limit: usize },
    /// Training met a value that is not finite.
    #[error(transparent)]
    Training(nettention_train::Error),
    /// An index is past the last edge type.
    #[error("there is no edge type {edge_type}, only {types} types")]
    EdgeType { edge_type: u16, types: usize },
    /// A saved ranker was given another kind of graph.
    #[error("the ranker learned on a graph with {learned}, and this one has {given}; read it the same way")]
    OtherShape { learned: GraphShape, given: GraphShape },
    /// A plain graph was to be ranked without vectors.
    #[error("the pairs of a plain graph are ranked with vectors, and there are none")]
    NoVectors,
    /// The edges or attributes could not be factorised.
    #[error(transparent)]
    Factors(#[from] nettention_tensor::linalg::EigenError),
    /// A saved ranker learned with attributes that the graph lacks; `kind` is empty if it is no one kind's.
    #[error("the ranker learned with a table of {}, and this graph has none", match &**kind {
        "" => "nodes".into(),
        kind => format!("the kind {kind:?}"),
    })]
    NoAttributes { kind: String },
    /// Most edges have a type that a saved ranker never saw. Both are lists for a message.
    #[error("most edges have types that the ranker does not know: {unknown}; it learned {known}")]
    UnknownTypes { unknown: String, known: String },
    /// A table of questions or targets cannot be used.
    #[error("{0}")]
    Table(String),
    /// An id is unknown or ambiguous.
    #[error(transparent)]
    Graph(#[from] nettention_graph::Error),
    /// The parts of a loaded ranker do not fit.
    #[error("{0}")]
    Damaged(String),
    /// The observer asked to stop.
    #[error("interrupted")]
    Interrupted,
}

impl From<nettention_events::Interrupted> for Error {
    fn from(_: nettention_events::Interrupted) -> Self {
        Self::Interrupted
    }
}

impl From<nettention_train::Error> for Error {
    fn from(error: nettention_train::Error) -> Self {
        match error {
            nettention_train::Error::Interrupted(_) => Self::Interrupted,
            error => Self::Training(error),
        }
    }
}
