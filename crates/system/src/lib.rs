#![doc = include_str!("../README.md")]

mod environment;
mod files;
mod memory;

#[cfg(feature = "web")]
pub use environment::web_config;
pub use environment::{cache_folder, path_variable, variable, with_home};
pub use files::{check_writable, destination, remove_unfinished, together, write_whole};
pub use memory::{MemoryGauge, MemoryLimit, memory_limit};
