#![doc = include_str!("../README.md")]

mod classifier;
mod error;
mod links;
mod logistic;
pub mod metrics;
mod protocol;
mod rows;
mod warm_start;

pub use classifier::{Classifier, MAX_CLASSES};
pub use error::Error;
pub use links::{Similarity, link_prediction};
pub use logistic::Logistic;
pub use metrics::{F1, Ranking};
pub use protocol::{MAX_SCORED, SHARES, TRIALS, classification, clustering, dataset, split};
pub use {linfa, ndarray};
