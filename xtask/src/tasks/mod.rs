//! Real prediction and link tasks, on which the command line is run as a user would run it.

mod known;
mod scorer;

pub use known::{Known, known};
pub use scorer::Scorer;
