#![doc = include_str!("../README.md")]

mod convolution;
mod field_attention;
mod init;
mod linear;
mod lstm;
mod mlp;
mod row_attention;

pub use convolution::Convolution;
pub use field_attention::FieldAttention;
pub use init::Init;
pub use linear::Linear;
pub use lstm::Lstm;
pub use mlp::{Activation, Mlp};
pub use row_attention::RowAttention;
