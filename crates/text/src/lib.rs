#![doc = include_str!("../README.md")]

mod bert;
mod cache;
mod client;
mod encoder;
mod error;
mod hub;
mod recipe;
mod source;
mod text_model;
mod weights;

pub use error::Error;
pub use text_model::TextModel;
