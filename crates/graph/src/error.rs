/// Why a graph could not be built or split, or a node not be found.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// An edge weight is negative, infinite or not a number.
    #[error("weight {0} is not a finite number of at least 0")]
    Weight(f32),
    /// An edge names an index that no node has.
    #[error("node index {index} is outside a graph of {nodes} nodes")]
    NodeIndex { index: u32, nodes: usize },
    /// No node has this id. `close` holds the likeliest ids that were meant.
    #[error("no node has the id {id:?}{}", hint(.close))]
    UnknownId { id: String, close: Vec<String> },
    /// Nodes of several kinds have this id.
    #[error("several kinds of node have the id {id:?}; write {}", .meanings.join(" or "))]
    AmbiguousId { id: String, meanings: Vec<String> },
    /// Two nodes share an id.
    #[error("the id {0:?} appears twice")]
    RepeatedId(String),
    /// A matrix does not have one row per node.
    #[error("{rows} rows do not match {nodes} nodes")]
    Rows { rows: usize, nodes: usize },
    /// An attribute is infinite or not a number.
    #[error("attribute value {value} in row {row}, column {column} is not finite")]
    AttributeValue { value: f32, row: usize, column: usize },
    /// The fields do not cover the attribute matrix.
    #[error("the fields cover {covered} columns of a matrix that has {columns}")]
    Fields { covered: usize, columns: usize },
    /// The share of edges to hold out leaves one side empty.
    #[error("cannot hold out a share of {share} of {edges} edges: both parts need at least one")]
    Split { share: f64, edges: usize },
    /// The graph is too dense to draw the non-edges asked for.
    #[error("{wanted} pairs without an edge are needed, but the graph has only {available}")]
    NonEdges { wanted: usize, available: usize },
    /// There are more edge types than the limit.
    #[error("there are more than {most} edge types, which is the limit")]
    EdgeTypes { most: usize },
    /// There are more kinds of node than the limit.
    #[error("there are more than {most} kinds of node, which is the limit")]
    NodeKinds { most: usize },
    /// An edge has a type that has no name.
    #[error("edge type {index} is not among the {types} that have names")]
    TypeIndex { index: usize, types: usize },
    /// A node has a kind that has no name.
    #[error("kind {index} is not among the {kinds} that have names")]
    KindIndex { index: usize, kinds: usize },
    /// An edge's time is infinite or not a number.
    #[error("time {0} is not a finite number")]
    Time(f64),
}

impl From<Error> for nettention_events::InputError {
    fn from(error: Error) -> Self {
        Self::new(error)
    }
}

fn hint(close: &[String]) -> String {
    let quoted: Vec<String> = close.iter().map(|id| format!("{id:?}")).collect();
    if close.is_empty() { String::new() } else { format!("; did you mean {}?", quoted.join(" or ")) }
}
