//! Generated graphs whose labels follow known rules.

mod honesty;
mod learning;
mod stored;
mod support;
