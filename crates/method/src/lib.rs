#![doc = include_str!("../README.md")]

mod error;
mod run;
mod settings;

pub use error::Error;
pub use run::{Run, finite, require_memory};
pub use settings::{Configure, Preset, Settings, refusal, within};
