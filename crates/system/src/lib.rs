#![doc = include_str!("../README.md")]

mod files;
mod memory;

pub use files::{check_writable, destination, remove_unfinished, together, write_whole};
pub use memory::{MemoryGauge, MemoryLimit, memory_limit};
