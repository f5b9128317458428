#![doc = include_str!("../README.md")]

mod adversary;
mod descent;
mod optimiser;
mod schedule;

pub use adversary::Adversary;
pub use descent::{Descent, Diverged};
pub use optimiser::{Moments, Optimiser};
pub use schedule::cyclic_rate;
