use nettention_events::InputError;
use nettention_events::notes::Choice;

use crate::{Number, is_date};

/// Why columns make no table.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// The columns of a table differ in length.
    #[error("column {column:?} has {found} rows where the others have {expected}")]
    Length { column: String, found: usize, expected: usize },
    /// Feature lists have another number of names than their matrix has columns.
    #[error("a matrix of {columns} columns has {names} names")]
    Names { names: usize, columns: usize },
    /// The parts of a table hold different things in this column.
    #[error("column {0:?} cannot be read as the same in all parts")]
    Parts(String),
    /// An option's value is none of the known ones.
    #[error("{value:?} is not one of {known}")]
    Choice { value: String, known: &'static str },
}

impl From<Error> for InputError {
    fn from(error: Error) -> Self {
        Self::new(error)
    }
}

/// `error` with the option that says what `cell` means, if it is a number or a date with two readings.
pub fn settling(error: InputError, cell: &str) -> InputError {
    let choice = |name, value: &str| [Choice::Text(name, value.into())];
    if Number::parse(cell).is_some_and(|number| number.value(None).is_none()) {
        error
            .advise(choice("decimal", "point"), "takes the first")
            .advise(choice("decimal", "comma"), "the second")
    } else if is_date(cell) {
        error
            .advise(choice("date_order", "dmy"), "puts the day first")
            .advise(choice("date_order", "mdy"), "the month")
    } else {
        error
    }
}
