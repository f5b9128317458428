//! Why a label column cannot be read as it was asked to be.

use nettention_encoding::notes::{Choice, Message, Wording};

/// A cell of the label column that is not plainly a number.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum LabelError {
    /// The other cells are numbers, or numbers were asked for.
    #[error("the label {column:?} is read as a number, but {value:?} is none; mend or empty that cell")]
    NotANumber { column: String, value: String },
    /// No other cell shows which decimal mark is meant.
    #[error("in the label {column:?}, {value:?} has one value with a decimal point and another with a comma")]
    DecimalMark { column: String, value: String },
}

impl LabelError {
    /// The message, with the option that would help spelled for one front end.
    pub fn worded(&self, wording: Wording) -> String {
        // `as` is a reserved word in Rust and in Python.
        let kind = if wording == Wording::CommandLine { "as" } else { "kind" };
        let (choice, effect) = match self {
            Self::NotANumber { .. } => (Choice::Text(kind, "class".into()), "takes each value as a class"),
            Self::DecimalMark { .. } => (Choice::Any("decimal"), "says which"),
        };
        Message::new(self).advise([choice], effect).worded(wording)
    }
}
