#![doc = include_str!("../README.md")]

mod assessment;
mod data;
mod explanation;
mod features;
mod fit;
mod giveaways;
mod guard;
mod learners;
mod prediction;
mod predictor;
mod probe;
mod rounds;
mod rows;
mod run;
#[doc(hidden)]
pub mod shards;
mod trial;
mod tuned;

pub use assessment::{Answering, Assessment, LearnerScore, RareScore, Score, Warning};
pub use data::{Data, NumberColumn, without_columns};
pub use fit::{Options, fit};
pub use nettention_events::Event;
pub use nettention_features::{Account, Influence, Reason, why};
pub use nettention_learn::{Error, Estimate, LabelColumn, Measure, Target, TargetKind, joined};
pub use prediction::{Prediction, Summary, certainty, settle};
pub use predictor::{Guesses, Predictor};
pub use probe::{Probe, ProbeScore};
pub use rows::{Check, RowPredictor, RowShard};
