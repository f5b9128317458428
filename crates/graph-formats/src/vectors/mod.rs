//! Files of node vectors.

mod format;
mod read;
mod write;

pub use format::VectorFormat;
pub use read::read_vectors;
pub use write::write_vectors;
