#![doc = include_str!("../README.md")]

mod assemble;
mod error;
mod formats;
mod input;
mod labels;
mod limits;
mod loaded;
mod named_table;
mod names;
mod node_finder;
mod options;
mod output;
mod parts;
mod read;
mod roles;
mod spreadsheet;
mod vectors;

use error::Result;
pub use error::{Error, Place};
pub use formats::npz::write_graph;
pub use labels::Labels;
pub use loaded::{LabelSummary, Loaded, Summary};
pub use nettention_encoding::{Column, Table, notes};
pub use options::ReadOptions;
#[doc(hidden)]
pub use output::{check_output, remove_unfinished, write_whole};
pub use read::{read, read_bytes};
pub use spreadsheet::{write_rows, write_table};
pub use vectors::{VectorFormat, read_vectors, write_vectors};
// For a job that reads its files in parts, on many machines.
#[doc(hidden)]
pub use {
    parts::Part,
    roles::{EdgeColumns, key_column},
};
