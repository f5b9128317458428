#![doc = include_str!("../README.md")]

mod assemble;
mod error;
mod files;
mod formats;
mod input;
mod labels;
mod limits;
mod loaded;
mod memory;
mod named_table;
mod names;
mod node_finder;
mod options;
mod output;
mod parts;
mod read;
mod reading;
mod roles;
mod spreadsheet;
mod times;
mod vectors;
mod words;

use error::Result;
pub use error::{Error, Place};
pub use formats::npz::write_graph;
pub use labels::Labels;
pub use loaded::{EdgeRows, KindSummary, LabelSummary, Loaded, Summary};
pub use memory::GraphInMemory;
pub use nettention_encoding::{Column, Table, notes};
pub use options::ReadOptions;
#[doc(hidden)]
pub use output::{check_output, write_whole};
pub use read::{read, read_all, read_bytes, read_table};
pub use reading::{EdgeColumnNames, Layout, Reading};
pub use spreadsheet::{write_rows, write_table};
pub use vectors::{VectorFormat, read_vectors, write_vectors};
// For the Python package, and its job that reads files in parts.
#[doc(hidden)]
pub use {
    parts::Part,
    roles::{EdgeColumns, key_column},
};
