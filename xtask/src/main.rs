//! Reproduces the papers and runs the peer benchmarks.

fn main() {}
