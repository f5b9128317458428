#![doc = include_str!("../README.md")]

mod field_attention;
mod init;
mod linear;
mod lstm;
mod mlp;

pub use field_attention::FieldAttention;
pub use init::Init;
pub use linear::Linear;
pub use lstm::Lstm;
pub use mlp::{Activation, Mlp};
