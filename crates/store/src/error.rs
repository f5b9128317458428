use std::path::PathBuf;

/// Why a file could not be saved or loaded.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    /// The system refused to read or write it.
    #[error("{}: {reason}", .path.display())]
    File { path: PathBuf, reason: std::io::Error },
    /// Its bytes are not usable.
    #[error("{}: {reason}", .path.display())]
    Format { path: PathBuf, reason: FormatError },
}

/// Why bytes are not a file of the wanted [`Format`](crate::Format).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum FormatError {
    /// They were never one.
    #[error("not a nettention {0}")]
    Foreign(&'static str),
    /// They are a file of another kind.
    #[error("this is a {found}, not a {wanted}")]
    Kind { found: String, wanted: &'static str },
    /// A later release wrote them.
    #[error(
        "a newer nettention wrote this {kind} (format {found}; this one reads up to {known}); upgrade to use it"
    )]
    Newer { kind: &'static str, found: u32, known: u32 },
    /// They were cut short or changed.
    #[error("the {kind} is damaged: {reason}")]
    Damaged { kind: &'static str, reason: String },
}

/// A part of a [`Stored`](crate::Stored) is missing, or is not what its reader expects.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Damaged(pub String);
