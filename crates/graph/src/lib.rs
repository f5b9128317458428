#![doc = include_str!("../README.md")]

mod arcs;
mod attributes;
mod builder;
mod convert;
mod edge_table;
mod error;
mod find;
pub mod generate;
mod graph;
mod ids;
mod kinds;
mod relations;
mod split;
mod vectors;
mod walk;

pub use attributes::{Attributes, Field, FieldKind, idf};
pub use builder::{EdgeCounts, GraphBuilder};
pub use edge_table::{Edge, MOST_EDGE_TYPES, Repeats};
pub use error::Error;
pub use graph::Graph;
pub use ids::Ids;
pub use kinds::{MOST_NODE_KINDS, NodeKinds};
pub use petgraph;
pub use relations::{Direction, Relation};
pub use split::EdgeSplit;
pub use vectors::Vectors;

/// A sparse matrix in row-major (CSR) storage.
pub type Sparse = sprs::CsMatI<f32, u32, usize>;

/// Two node indices, the smaller first.
pub type Pair = (u32, u32);
