#![doc = include_str!("../README.md")]

mod assessment;
mod data;
mod features;
mod fit;
mod learners;
mod predictor;
mod probe;
mod reasons;
#[doc(hidden)]
pub mod shards;
mod trial;

pub use assessment::{Assessment, LearnerScore, RareScore, Score, Warning};
pub use data::{Data, NumberColumn};
pub use fit::{Options, fit};
pub use nettention_events::Event;
pub use nettention_learn::{Error, Estimate, LabelColumn, Measure, Target, TargetKind, joined};
pub use predictor::{Guesses, Predictor};
pub use probe::{Probe, ProbeScore};
pub use reasons::{Evidence, Reason};
