#![doc = include_str!("../README.md")]

mod classifier;
mod clustering;
mod error;
mod k_means;
mod links;
mod logistic;
pub mod metrics;
mod protocol;
mod rows;
mod warm_start;

pub use classifier::{Classifier, MAX_CLASSES};
pub use clustering::{clustering, clustering_while};
pub use error::Error;
pub use k_means::{Centres, KMeans};
pub use links::{Similarity, link_prediction};
pub use logistic::Logistic;
pub use metrics::{F1, Ranking};
pub use protocol::{MAX_SCORED, SHARES, TRIALS, classification, dataset, split};
pub use {linfa, ndarray};
