//! What the readers of SQL databases share.

use nettention_events::shown;

use crate::Error;

/// Binary values up to this many bytes may be ids, and are read as hexadecimal. Longer ones, such as pictures, are blank.
pub(crate) const LONGEST_BINARY_ID: usize = 32;

/// A name for a query, where it stays a name whatever it holds.
pub(crate) fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// An error that those of the client libraries turn into.
pub(crate) struct Failure(pub Error);

pub(crate) type Outcome<T> = Result<T, Failure>;

impl Failure {
    pub fn in_table(self, name: &str) -> Self {
        Self(self.0.after(format_args!("the table {}: ", shown(name))))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(error)
    }
}
