//! What each column is: an end, a weight, a key. It knows no format, and builds no graph.

mod edge_columns;
mod key;

pub use edge_columns::EdgeColumns;
pub(crate) use key::choose_key;
pub use key::key_column;
