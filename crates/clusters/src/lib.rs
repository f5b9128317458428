#![doc = include_str!("../README.md")]

mod clusters;
mod communities;
mod constants;
mod error;
mod find;
mod habits;
mod history;
mod kinds;
mod louvain;
mod marks;
mod members;
mod names;
mod quality;
mod request;
mod segments;
mod space;
mod words;

pub use clusters::{Cluster, Clusters, Tie};
pub use error::Error;
pub use find::find;
pub use history::History;
pub use kinds::{acting_kind, lasting_kinds};
pub use marks::{Mark, Relation};
pub use nettention_graph as graph;
pub use quality::{Quality, Verdict};
pub use request::{Categories, MOST_CLUSTERS, Request};
