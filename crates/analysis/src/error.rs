use crate::shape::GraphShape;

/// Why a question about vectors has no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// A vector is compared with those of another width.
    #[error("a vector of {given} numbers cannot be compared with those of {width}; are they from one model?")]
    Width { given: usize, width: usize },
    /// No node has this id. `close` holds the likeliest ids that were meant.
    #[error("no node has the id {id:?}{}", hint(.close))]
    UnknownId { id: String, close: Vec<String> },
    /// An index is past the last node.
    #[error("there is no node {node}, only {nodes} nodes")]
    Node { node: u32, nodes: usize },
    /// The vectors do not match the nodes.
    #[error("there are {rows} vectors for {nodes} nodes")]
    Rows { rows: usize, nodes: usize },
    /// A value is NaN or infinite.
    #[error("the vector in row {row} holds a value that is not finite")]
    NotFinite { row: usize },
    /// A vector of zeros has no direction to compare.
    #[error("this node's vector is all zeros, so no node is nearer to it than another")]
    ZeroVector,
    /// More pairs were asked for than are kept in memory.
    #[error("{wanted} pairs were asked for, and the limit is {limit}")]
    TooManyPairs { wanted: usize, limit: usize },
    /// There is nothing to tell apart.
    #[error("filling in labels needs two different ones to learn from, and there are {found}")]
    TooFewClasses { found: usize },
    /// The classifier refused its input.
    #[error(transparent)]
    Eval(#[from] nettention_eval::Error),
    /// The scorer of links met a value that is not finite.
    #[error(transparent)]
    Diverged(#[from] nettention_train::Diverged),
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
    /// The caller's function returned an error.
    #[error("stopped")]
    Stopped,
}

fn hint(close: &[String]) -> String {
    let quoted: Vec<String> = close.iter().map(|id| format!("{id:?}")).collect();
    if close.is_empty() { String::new() } else { format!("; did you mean {}?", quoted.join(" or ")) }
}
