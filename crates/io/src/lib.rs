#![doc = include_str!("../README.md")]

mod draft;
mod edges;
mod ends;
mod error;
mod formats;
mod input;
mod join;
mod labels;
mod limits;
mod loaded;
mod options;
mod output;
mod sheet;
mod spreadsheet;
mod text;
mod vectors;

#[doc(hidden)]
pub use ends::EdgeColumns;
pub use error::Error;
pub use formats::npz::write_graph;
pub use formats::{read, read_bytes};
#[doc(hidden)]
pub use join::key_column;
pub use labels::Labels;
pub use loaded::{LabelSummary, Loaded, Summary};
pub use nettention_encoding::{Column, Table};
pub use options::ReadOptions;
#[doc(hidden)]
pub use output::{check_output, remove_unfinished, write_whole};
#[doc(hidden)]
pub use spreadsheet::{write_rows, write_table};
#[doc(hidden)]
pub use text::Part;
pub use vectors::{VectorFormat, read_vectors, write_vectors};

type Result<T> = std::result::Result<T, Error>;
