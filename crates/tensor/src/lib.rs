#![doc = include_str!("../README.md")]

pub mod check;
mod gradients;
pub mod kernel;
pub mod linalg;
mod ops;
mod params;
mod pool;
mod real;
mod tape;

pub use gradients::{Gradient, Gradients};
pub use ndarray;
pub use ops::{Heads, SparseOperand, States};
pub use params::{Group, Param, Params};
pub use real::Real;
pub use tape::{Tape, Var};

/// A sparse matrix in row-major (CSR) storage.
pub type Sparse = sprs::CsMatI<f32, u32, usize>;
