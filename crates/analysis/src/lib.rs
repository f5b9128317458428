#![doc = include_str!("../README.md")]

mod error;
mod index;
mod labels;
mod links;
mod nearest;

pub use error::Error;
#[doc(hidden)]
pub use index::approximate_nearest;
pub use labels::{CrossValidation, LabelFiller};
pub use links::{Link, LinkRequest, Precision, Suggestions, suggest_links};
pub use nearest::{Near, find_node, nearest};
pub use {ndarray, nettention_graph as graph};
