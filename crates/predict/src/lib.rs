#![doc = include_str!("../README.md")]

mod assessment;
mod blend;
mod data;
mod error;
mod features;
mod fit;
mod folds;
mod intervals;
mod known;
mod learners;
mod matrix;
mod measure;
mod predictor;
mod probe;
mod reasons;
#[doc(hidden)]
pub mod shards;
mod target;
mod trial;
mod watch;

pub use assessment::{Assessment, LearnerScore, RareScore, Score, Warning};
pub use data::{Data, NumberColumn};
pub use error::Error;
pub use fit::{Options, fit};
pub use intervals::Estimate;
pub use measure::Measure;
pub use predictor::{Guesses, Predictor};
pub use probe::{Probe, ProbeScore};
pub use reasons::{Evidence, Reason};
pub use target::{Target, TargetKind};
pub use watch::Progress;
