use nettention_events::InputError;
use nettention_table::{Table, settling};

/// Why tables and a schema do not make a database.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("there is no table {name:?}; the tables are {}", .known.join(", "))]
    NoTable { name: String, known: Vec<String> },
    #[error("the table {table:?} has no column {name:?}; its columns are {}", .known.join(", "))]
    NoColumn { table: String, name: String, known: Vec<String> },
    /// A reference does not have as many columns as the key that it refers to.
    #[error("{table}.{columns} cannot refer to {parent:?}, whose key has {width} columns")]
    KeyWidth { table: String, columns: String, parent: String, width: usize },
    /// A cell cannot be read, or can be read in two ways. `row` counts from 0.
    #[error("{table}.{column}, row {}: {value:?} {problem}", .row + 1)]
    Value { table: String, column: String, row: usize, value: String, problem: String },
    /// One table has dates for its times, and another plain numbers.
    #[error("{dates} holds dates and {numbers} plain numbers, so their rows cannot be put in one order")]
    MixedTimes { dates: String, numbers: String },
    /// The schema is in doubt, or the tables are past a limit. It names the options that would help.
    #[error(transparent)]
    Input(#[from] InputError),
}

impl Error {
    pub(crate) fn no_column(name: &str, table: &Table, wanted: &str) -> Self {
        let known = table.columns().iter().map(|column| column.name.clone()).collect();
        Self::NoColumn { table: name.into(), name: wanted.into(), known }
    }
}

/// With the options that would help.
impl From<Error> for InputError {
    fn from(error: Error) -> Self {
        use nettention_events::notes::Choice;
        let plain = Self::new(&error);
        match error {
            Error::Input(error) => error,
            Error::Value { value, problem, .. } if problem.starts_with("could") => settling(plain, &value),
            Error::Value { .. } | Error::MixedTimes { .. } => {
                plain.advise([Choice::Any("time")], "names another column, or none")
            }
            Error::KeyWidth { .. } => plain.advise([Choice::Any("key")], "names its key"),
            _ => plain,
        }
    }
}
