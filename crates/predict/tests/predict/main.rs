//! Generated graphs whose labels follow known rules.

mod honesty;
mod learning;
mod probe;
mod rows;
mod stored;
mod support;
