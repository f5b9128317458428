//! What each column is: an end, a weight, a time, a type, a key. It opens no file, and builds no graph.
//!
//! `evidence` gathers what a table shows, and `edge_columns` gives the roles from it, one question to a file.

mod asked;
mod description;
mod edge_columns;
mod ends;
mod evidence;
mod key;
mod kinds;
mod layout;
pub(crate) mod lists;
mod values;

pub use edge_columns::EdgeColumns;
pub(crate) use evidence::Circumstances;
pub(crate) use key::choose_key;
pub use key::key_column;
pub(crate) use kinds::EndKinds;
pub(crate) use layout::{TextLayout, text_layout};
pub(crate) use values::ValueColumns;
