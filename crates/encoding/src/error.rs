use crate::{EncoderFailure, EncoderIdentity};

/// Why a table could not be encoded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// The columns of a table differ in length.
    #[error("column {column:?} has {found} rows where the others have {expected}")]
    Length { column: String, found: usize, expected: usize },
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
    /// An option's value is none of the known ones.
    #[error("{value:?} is not one of {known}")]
    Choice { value: String, known: &'static str },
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
    /// The encoded values do not form attributes.
    #[error(transparent)]
    Attributes(#[from] nettention_graph::Error),
}

impl Error {
    pub(crate) fn encoder(reason: EncoderFailure) -> Self {
        Self::Encoder(reason.to_string())
    }
}
