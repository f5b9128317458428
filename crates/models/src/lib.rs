#![doc = include_str!("../README.md")]

mod avgae;
mod checkpoint;
mod inputs;
mod method;
mod model;
mod nettention;
mod registry;
mod smoothed;
mod training;

pub use checkpoint::Checkpoint;
pub use method::{Fitted, Method};
pub use model::fitted::Model;
#[doc(hidden)]
pub use model::steps::Steps;
#[doc(hidden)]
pub use nettention_baselines::append_attributes;
pub use nettention_events::{Event, Observer};
pub use nettention_method::{Error, Preset, Run, Settings};
pub use nettention_store::Stored;
pub use nettention_train::Checkpoints;
pub use registry::{MethodInfo, method, methods};
pub use training::{LossCurve, Training, train};
