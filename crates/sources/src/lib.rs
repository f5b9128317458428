#![doc = include_str!("../README.md")]

mod folder;
mod graphs;
mod open;
mod postgresql;
mod schema_file;
mod source;
mod sql;
mod sqlite;
mod tables;

pub use graphs::{open_edge_list, open_edge_tables};
use nettention_events::InputError as Error;
pub use open::{DatabaseOptions, Opened, is_database, open_database, open_tables};
pub use source::without_password;

type Result<T> = std::result::Result<T, Error>;
