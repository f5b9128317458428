//! Delimited text, as people and programs save it.

mod counts;
mod dialect;
mod grid;
mod header;
mod layout;
mod neighbours;
mod records;
mod rows;
mod sample;
mod separator;

pub(crate) use dialect::{has_double_colons, without_double_colons};
pub(crate) use grid::Grid;
pub(crate) use layout::{Purpose, SAMPLE_BYTES, TextTable, vector_rows};
pub(crate) use records::{Record, Records, is_plain_comment, leading_number};
pub(crate) use rows::{Rows, node_table, too_many_cells};
