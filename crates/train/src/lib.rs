#![doc = include_str!("../README.md")]

mod adversary;
mod descent;
mod optimiser;
mod schedule;
mod stopping;
mod training_loop;
mod weights;

pub use adversary::Adversary;
pub use descent::{Descent, Diverged};
pub use optimiser::Optimiser;
pub use schedule::Schedule;
pub use stopping::EarlyStopping;
pub use training_loop::{Checkpoints, Error, Learner, Loop, Losses, Step};
pub use weights::{copy_weights, restore_weights, store_weights};
