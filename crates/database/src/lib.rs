#![doc = include_str!("../README.md")]

mod database;
mod diagram;
mod differences;
mod error;
mod examples;
mod infer;
mod inheritance;
mod keys;
pub mod limits;
mod lookup;
mod named_table;
mod parsed;
mod schema;
mod time;
mod values;
mod view;
mod words;

pub use database::{Database, Link, Rows};
pub use diagram::{Diagram, KeyFacts, ReferenceFacts, TableFacts, TimeFacts};
pub use differences::Difference;
pub use error::Error;
pub use examples::Examples;
pub use infer::{Corrections, Inferred};
pub use keys::{canonical_id, id_hash};
pub use named_table::{DeclaredReference, NamedTable};
pub use nettention_table::{Column, Table, is_key_name};
pub use schema::{ColumnKind, Reference, Schema, TableSchema};
pub use time::{ALWAYS, Clock, DAY, Time};
pub use values::{Categories, NONE, Values};
pub use view::View;
