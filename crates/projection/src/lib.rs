#![doc = include_str!("../README.md")]

pub mod dense;
mod projection;
pub mod sparse;
mod weighting;

pub use projection::{Projection, principal_axes};
pub use weighting::{Weighting, weighted};
