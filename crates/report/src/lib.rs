#![doc = include_str!("../README.md")]

mod column;
mod edges;
mod error;
mod layout;
mod map;
mod page;
mod report;

pub use error::Error;
pub use map::{MOST_NODES, Map};
pub use report::Report;
pub use {ndarray, nettention_graph as graph};
