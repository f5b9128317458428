#![doc = include_str!("../README.md")]

mod error;
mod index;
mod labels;
mod largest;
mod links;
mod nearest;

pub use error::Error;
pub use index::approximate_nearest;
pub use labels::{CrossValidation, LabelFiller};
pub use largest::Near;
pub use links::{Link, LinkRequest, Precision, Suggestions, suggest_links};
pub use nearest::{find_node, nearest};
pub use {ndarray, nettention_graph as graph};
