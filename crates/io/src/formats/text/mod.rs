//! Delimited text, as people and programs save it.

mod header;
mod layout;
mod records;
mod rows;
mod separator;

pub(crate) use layout::{Purpose, SAMPLE_BYTES, TextTable, vector_rows};
pub(crate) use records::{Record, Records, is_plain_comment, leading_number};
pub(crate) use rows::{Rows, node_table, too_many_cells};
