#![doc = include_str!("../README.md")]

mod error;
mod format;
mod matrix;
mod stored;

pub use error::{Damaged, Error, FormatError};
pub use format::{Format, kind_of, read, write};
pub use matrix::Matrix;
pub use ndarray;
pub use stored::Stored;
