#![doc = include_str!("../README.md")]

mod chart;
mod column;
mod diagram;
mod edges;
mod error;
mod findings;
mod layout;
mod list;
mod map;
mod page;
mod report;
mod words;

pub use chart::{Axis, Chart};
pub use error::Error;
pub use findings::{Similarity, doubted};
pub use list::{List, MOST_ROWS};
pub use map::{MOST_NODES, Map};
pub use nettention_graph as graph;
pub use report::Report;
