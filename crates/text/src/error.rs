use std::path::PathBuf;

/// Why a text model could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// The name is neither a folder nor spelled as Hugging Face spells names.
    #[error("{0:?} is no folder, and no name of a text model such as sentence-transformers/all-MiniLM-L6-v2")]
    Name(String),
    /// Hugging Face does not give out a file of that model.
    #[error(
        "Hugging Face has no {file} for {name} (status {status}); check the name, and that it is a \
         sentence-transformers model with safetensors weights. A private one needs HF_TOKEN"
    )]
    Unknown { name: String, file: String, status: u16 },
    /// The network failed. Nothing half downloaded is kept.
    #[error("cannot download {url}: {reason}; try again, or give a folder that holds the model")]
    Download { url: String, reason: String },
    /// The model is not in the cache, and may not be downloaded.
    #[error("the text model {0} has not been downloaded, and downloads are off")]
    Absent(String),
    /// There is no folder to download to.
    #[error("there is no home folder for Hugging Face's cache; set HF_HOME")]
    NoCache,
    /// The model needs something that this crate does not compute.
    #[error(
        "the text model {name} uses {what}, which is not supported; BERT models such as \
         sentence-transformers/all-MiniLM-L6-v2 are"
    )]
    Unsupported { name: String, what: String },
    /// One of the model's files is missing or damaged.
    #[error("{}: {reason}", .path.display())]
    File { path: PathBuf, reason: String },
    /// The observer asked to stop.
    #[error("interrupted")]
    Interrupted,
}

impl From<nettention_events::Interrupted> for Error {
    fn from(_: nettention_events::Interrupted) -> Self {
        Self::Interrupted
    }
}

impl Error {
    pub(crate) fn file(path: impl Into<PathBuf>, reason: impl ToString) -> Self {
        Self::File { path: path.into(), reason: reason.to_string() }
    }

    pub(crate) fn damaged(path: impl Into<PathBuf>, reason: impl std::fmt::Display) -> Self {
        Self::file(path, format!("the file is damaged or cut short ({reason}); fetch it again"))
    }
}
