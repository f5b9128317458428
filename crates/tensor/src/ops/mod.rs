//! The ops of a tape. Each file holds a value, its derivative and their test.

mod activation;
mod arithmetic;
mod attend;
mod attention;
mod cross_entropy;
mod gather;
mod gaussian;
mod layout;
mod lstm;
mod matmul;
mod normalise;
mod pair_dot;
mod reduce;
mod sparse;
mod weighted_gather;

pub use attention::Heads;
pub use lstm::States;
pub use sparse::SparseOperand;
