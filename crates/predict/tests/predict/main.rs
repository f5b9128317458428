//! Generated graphs whose labels follow known rules.

mod honesty;
mod learning;
mod probe;
mod stored;
mod support;
