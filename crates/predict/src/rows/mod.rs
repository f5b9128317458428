//! A column of any table of a database. A dated row is its own cut-off: it sees its cells, the rows that it refers to,
//! and their histories before it, known labels included.

mod check;
mod fit;
mod predictor;
mod scope;
mod shard;
mod tuned;

pub use check::Check;
pub use predictor::RowPredictor;
pub use shard::RowShard;
