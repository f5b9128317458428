#![doc = include_str!("../README.md")]

mod clusters;
mod error;
mod evidence;
mod find;
mod louvain;
mod marks;
mod request;
mod space;

pub use clusters::{Cluster, Clusters, Tie};
pub use error::Error;
pub use evidence::{Evidence, Verdict};
pub use find::find;
pub use marks::{Mark, Relation};
pub use request::{Categories, MOST_CLUSTERS, Request};
pub use {ndarray, nettention_graph as graph};
