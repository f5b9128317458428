#![doc = include_str!("../README.md")]

mod exact;
mod index;
mod pool;

pub use exact::{at_unit_length, nearest, nearest_among, nearest_to};
pub use index::{COMPARED, Index, approximate_nearest};
pub use pool::{Near, Pool, keep_first};

/// Why vectors cannot be compared.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// A vector is compared with those of another width.
    #[error("a vector of {given} numbers cannot be compared with those of {width}; are they from one model?")]
    Width { given: usize, width: usize },
    /// An index is past the last row.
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
}
