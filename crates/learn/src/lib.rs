#![doc = include_str!("../README.md")]

mod blend;
mod boosting;
mod error;
mod folds;
mod forest;
mod intervals;
mod known;
mod linear;
pub mod matrix;
mod measure;
mod network;
mod target;
mod watch;

pub use blend::{Blend, Calibration};
pub use boosting::Boosting;
pub use error::Error;
pub use folds::{Fold, stratified};
pub use forest::Forest;
pub use intervals::{Estimate, Intervals};
pub use known::{Known, Unit};
pub use linear::Linear;
pub use measure::Measure;
pub use network::{Network, NetworkInputs, Shape};
pub use target::{Target, TargetKind};
pub use watch::{Progress, Watch};
