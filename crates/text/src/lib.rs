#![doc = include_str!("../README.md")]

mod bert;
mod cache;
mod encoder;
mod error;
mod hub;
mod recipe;
mod text_model;
mod watch;
mod weights;

pub use error::Error;
pub use text_model::TextModel;
pub use watch::Progress;
