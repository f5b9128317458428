#![doc = include_str!("../README.md")]

mod classifier;
mod clustering;
mod error;
mod evaluation;
mod k_means;
mod links;
mod logistic;
pub mod metrics;
mod protocol;
mod rows;
mod scores;
mod tags;
mod warm_start;

pub use classifier::{Classifier, MAX_CLASSES};
pub use clustering::clustering;
pub use error::Error;
pub use evaluation::{evaluate, evaluate_vectors};
pub use k_means::{Centres, KMeans};
pub use links::{Similarity, link_prediction, matched_non_edges};
pub use logistic::Logistic;
pub use metrics::{F1, Ranking};
pub use ndarray;
pub use protocol::{MAX_SCORED, SHARES, TRIALS, chance_nmi, classification, dataset, split};
pub use scores::{Chance, ClassificationScore, LinkScore, Scores};
pub use tags::{commonest_f1, tagging_while};
