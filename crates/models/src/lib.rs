#![doc = include_str!("../README.md")]

mod avgae;
mod baselines;
mod dense;
mod edges;
mod error;
mod method;
mod model;
mod nettention;
mod projection;
mod registry;
mod run;
mod settings;
mod smoothed;
mod weighting;
mod weights;

#[doc(hidden)]
pub use baselines::starred::append_attributes;
pub use error::Error;
pub use method::{Fitted, Method};
pub use model::fitted::Model;
#[doc(hidden)]
pub use model::steps::Steps;
pub use nettention_store::Stored;
pub use registry::{MethodInfo, method, methods};
pub use run::{Checkpoints, Event, Observer, Run};
pub use settings::{Preset, Settings};
