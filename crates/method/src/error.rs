use std::path::PathBuf;

/// Why a method could not be set up, fitted or applied.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// No method has this name.
    #[error("unknown method {name:?}; the methods are {known}")]
    UnknownMethod { name: String, known: String },
    /// The method has no such setting.
    #[error("{method} has no setting {key:?}; its settings are: {known}")]
    UnknownSetting { method: String, key: String, known: String },
    /// A setting has the wrong type or is out of range.
    #[error("setting {key} = {value}: {reason}")]
    Setting { key: String, value: String, reason: String },
    /// The method cannot work on this graph: it lacks attributes or edges, or is too large.
    #[error("{0}")]
    Unsuitable(String),
    /// A saved model or checkpoint is incomplete or inconsistent.
    #[error("the saved data is damaged: {0}")]
    Damaged(String),
    /// A checkpoint could not be read or written.
    #[error("checkpoint: {0}")]
    Checkpoint(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// A checkpoint file could not be opened or deleted.
    #[error("{}: {reason}", .path.display())]
    File { path: PathBuf, reason: std::io::Error },
    /// A checkpoint file is damaged, or belongs to another run.
    #[error("{}: {reason}; delete it to start afresh", .path.display())]
    OtherRun { path: PathBuf, reason: String },
    /// Some other file lies where the checkpoint would.
    #[error("{}: this is no nettention checkpoint, so it is left as it is; give the checkpoint another path", .path.display())]
    NotACheckpoint { path: PathBuf },
    /// The observer asked to stop.
    #[error("interrupted")]
    Interrupted,
    /// A loss or gradient was not finite.
    #[error(transparent)]
    Diverged(#[from] nettention_train::Diverged),
    /// A matrix could not be factorised.
    #[error(transparent)]
    Eigen(#[from] nettention_tensor::linalg::EigenError),
    /// The graph could not be split.
    #[error(transparent)]
    Graph(#[from] nettention_graph::Error),
}

impl From<nettention_store::Damaged> for Error {
    fn from(damaged: nettention_store::Damaged) -> Self {
        Self::Damaged(damaged.0)
    }
}

impl From<nettention_events::Interrupted> for Error {
    fn from(_: nettention_events::Interrupted) -> Self {
        Self::Interrupted
    }
}

impl From<nettention_train::Error> for Error {
    fn from(error: nettention_train::Error) -> Self {
        match error {
            nettention_train::Error::Diverged(diverged) => diverged.into(),
            nettention_train::Error::Interrupted(_) => Self::Interrupted,
            nettention_train::Error::Checkpoint(reason) => Self::Checkpoint(reason),
            nettention_train::Error::Damaged(damaged) => damaged.into(),
        }
    }
}
