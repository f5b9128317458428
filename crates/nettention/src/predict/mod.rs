//! Filling in any column: vectors, then the learners of `nettention_predict`.

mod evidence;
mod learn;
mod options;
mod prediction;
mod predictor;
mod shards;

pub use learn::predict_vectors;
pub use options::PredictOptions;
pub use prediction::Prediction;
pub use predictor::{Predictor, predict};
pub use shards::PredictorSteps;
