#![doc = include_str!("../README.md")]

pub mod notes;
mod progress;
mod shown;

pub use progress::{Event, Interrupted, Observer, Watch};
pub use shown::{brief, excerpt, printable};
