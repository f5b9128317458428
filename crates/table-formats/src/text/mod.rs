//! Delimited text, as people and programs save it.

mod counts;
mod dialect;
mod header;
mod layout;
mod records;
mod rows;
mod sample;
mod separator;

pub use dialect::{has_double_colons, without_double_colons};
pub use layout::{SAMPLE_BYTES, TextTable, vector_rows};
pub use records::{Record, Records, is_plain_comment, leading_number, lines};
pub use rows::{Rows, table, too_many_cells};
