#![doc = include_str!("../README.md")]

mod assemble;
mod database;
mod error;
mod files;
mod formats;
mod frame_index;
mod labels;
mod loaded;
mod memory;
mod named_table;
mod names;
mod node_finder;
mod options;
mod parts;
mod read;
mod reading;
mod roles;
mod times;
mod words;

pub use database::{EdgeListTables, is_entity};
use error::Result;
pub use error::{Error, Place};
pub use formats::write_graph;
pub use labels::{Labels, SavedLabels};
pub use loaded::{EdgeRows, KindSummary, LabelSummary, Loaded, Summary};
pub use memory::GraphInMemory;
pub use nettention_encoding::{Column, Table, notes};
pub use nettention_graph_formats::{VectorFormat, read_vectors, write_vectors};
#[cfg(feature = "xlsx")]
pub use nettention_table_formats::sheet_names;
pub use nettention_table_formats::{check_output, is_formula, write_rows, write_table, write_whole};
pub use options::ReadOptions;
pub use read::{read, read_all, read_bytes, read_table, read_table_with_notes};
pub use reading::{EdgeColumnNames, Layout, Reading};
// For the Python package, and its job that reads files in parts.
#[doc(hidden)]
pub use {
    options::separator,
    parts::Part,
    roles::{EdgeColumns, key_column},
};
