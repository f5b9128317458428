//! The real binary, on tiny graphs.

mod embed;
mod evaluate;
mod fixtures;
mod models;
mod resume;
mod support;
mod usage;
