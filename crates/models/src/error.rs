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
