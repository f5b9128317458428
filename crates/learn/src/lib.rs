#![doc = include_str!("../README.md")]

mod blend;
mod boosting;
mod drift;
mod error;
mod folds;
mod forest;
mod intervals;
mod known;
mod labels;
mod linear;
pub mod matrix;
mod measure;
mod network;
mod target;
mod unit;

pub use blend::{Blend, Calibration};
pub use boosting::Boosting;
pub use drift::{Drift, Profile};
pub use error::Error;
pub use folds::{Fold, stratified};
pub use forest::Forest;
pub use intervals::{Estimate, Intervals};
pub use known::Known;
pub use labels::{LabelColumn, joined};
pub use linear::Linear;
pub use measure::Measure;
pub use network::{Network, NetworkInputs, Shape};
pub use target::{Target, TargetKind};
pub use unit::Unit;
