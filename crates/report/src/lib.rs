#![doc = include_str!("../README.md")]

mod column;
mod error;
mod layout;
mod map;
mod report;

pub use error::Error;
pub use map::{MOST_NODES, Map};
pub use report::Report;
pub use {ndarray, nettention_graph as graph};
