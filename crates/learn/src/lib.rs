#![doc = include_str!("../README.md")]

mod amounts;
mod blend;
mod boosting;
mod drift;
mod ensemble;
mod error;
mod folds;
mod forest;
mod forest_paths;
mod intervals;
mod known;
mod labels;
mod linear;
pub mod matrix;
mod measure;
mod network;
mod squash;
mod target;
mod tuned;
mod unit;

pub use amounts::Amounts;
pub use blend::{Blend, Calibration};
pub use boosting::{Boosting, Growth};
pub use drift::{Drift, Profile};
pub use ensemble::{Ensemble, Lineup, Problem, Tested, Trial, settle};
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
