#![doc = include_str!("../README.md")]

mod database;
mod error;
mod examples;
mod inheritance;
mod keys;
mod schema;
mod time;
mod values;
mod view;

pub use database::{Database, Link, Rows};
pub use error::Error;
pub use examples::Examples;
pub use keys::canonical_id;
pub use nettention_encoding::{Column, Table, is_key_name};
pub use schema::{Reference, Schema, TableSchema};
pub use time::{ALWAYS, Clock, DAY, Time};
pub use values::{Categories, NONE, Values};
pub use view::View;
