use nettention_events::InputError;
use nettention_events::notes::Choice;

use crate::{Column, EncoderFailure, EncoderIdentity};

/// Why a table could not be encoded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// A cell cannot be read, or can be read in two ways. `row` counts from 0.
    #[error("column {column:?}: {value:?} {problem}")]
    Value { column: String, row: usize, value: String, problem: String },
    /// A column that the encoding was fitted on is absent.
    #[error("the model was fitted with the column {0:?}, which this input lacks")]
    MissingColumn(String),
    /// A matrix differs in width from the one that the encoding was fitted on.
    #[error("the model was fitted on an attribute matrix of {expected} columns, but this input has {found}")]
    Width { expected: usize, found: usize },
    /// A column cannot have the type that was asked for, or that it had at fitting.
    #[error("column {column:?} cannot be read as {wanted}")]
    Type { column: String, wanted: &'static str },
    /// A saved encoding is damaged or comes from a later release.
    #[error("the saved attribute encoding {0}")]
    Saved(&'static str),
    /// The text encoder failed.
    #[error("{0}")]
    Encoder(String),
    /// The text encoder is not the one that the encoding was fitted with, or cannot be had.
    #[error("the model was fitted with the text model {} (SHA-256 {:.12}), but {problem}", .wanted.name, .wanted.sha256)]
    OtherEncoder { wanted: Box<EncoderIdentity>, problem: String },
    /// A phrase was given to an encoding that cannot read it.
    #[error("{0}")]
    Phrase(&'static str),
    /// The columns make no table.
    #[error(transparent)]
    Table(#[from] nettention_table::Error),
    /// The encoded values do not form attributes.
    #[error(transparent)]
    Attributes(#[from] nettention_graph::Error),
}

impl From<Error> for InputError {
    fn from(error: Error) -> Self {
        let refusal = Self::new(&error);
        match &error {
            Error::MissingColumn(_) => refusal.advise([Choice::Any("nodes")], "adds its table"),
            Error::OtherEncoder { wanted, .. } => {
                let name = Choice::Text("text_model", wanted.name.clone());
                refusal.advise([name], "fetches it, and a folder that holds it as it was does as well")
            }
            Error::Value { value, .. } => nettention_table::settling(refusal, value),
            _ => refusal,
        }
    }
}

impl Error {
    pub(crate) fn value(column: &Column, row: usize, problem: impl Into<String>) -> Self {
        let value = column.cell(row).chars().take(80).collect();
        Self::Value { column: column.name.clone(), row, value, problem: problem.into() }
    }

    pub(crate) fn encoder(reason: EncoderFailure) -> Self {
        Self::Encoder(reason.to_string())
    }
}
