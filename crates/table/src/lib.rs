#![doc = include_str!("../README.md")]

mod date;
mod error;
mod names;
mod number;
mod rows;
mod stack;
mod table;

pub use date::{Date, DateOrder, is_date};
pub use error::{Error, settling};
pub use names::{find_name, fold, is_key_name};
pub use number::{DecimalMark, Number, is_missing};
pub use rows::SparseRows;
pub use table::{Cells, Column, Table};

/// A sparse matrix.
pub type Sparse = sprs::CsMatI<f32, u32, usize>;
