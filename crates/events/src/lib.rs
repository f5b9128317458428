#![doc = include_str!("../README.md")]

mod input_error;
pub mod notes;
mod progress;
mod shown;

pub use input_error::{InputError, Place};
pub use progress::{Event, Interrupted, Observer, Watch};
pub use shown::{brief, counted, excerpt, listed, printable, shown};
