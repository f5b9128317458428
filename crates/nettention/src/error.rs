use std::path::PathBuf;

use nettention_encoding::notes::{Choice, Message, Wording};

use crate::FormatError;

/// Why something could not be done. Each message is whole; [`Error::worded`] adds the options that would help.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// A graph, table or vectors file could not be read or written.
    #[error(transparent)]
    Io(#[from] nettention_io::Error),
    /// A data set could not be loaded.
    #[error(transparent)]
    DataSet(#[from] nettention_datasets::Error),
    /// A graph could not be built or split.
    #[error(transparent)]
    Graph(#[from] nettention_graph::Error),
    /// A method could not be set up, fitted or applied.
    #[error(transparent)]
    Method(nettention_models::Error),
    /// Vectors could not be scored.
    #[error(transparent)]
    Eval(nettention_eval::Error),
    /// Vectors could not be compared.
    #[error(transparent)]
    Nearest(#[from] nettention_nearest::Error),
    /// No links could be suggested.
    #[error(transparent)]
    Links(nettention_links::Error),
    /// Links were asked of a database with several `tables` of nodes, and not between which.
    #[error("links could join any two of {}", nettention_events::listed(.tables))]
    NoEnds { tables: Vec<String> },
    /// The nodes could not be clustered.
    #[error(transparent)]
    Clusters(#[from] nettention_clusters::Error),
    /// A report could not be drawn.
    #[error(transparent)]
    Report(#[from] nettention_report::Error),
    /// A column could not be learned or guessed.
    #[error(transparent)]
    Predict(nettention_predict::Error),
    /// A forecast, or a column of a table, cannot be learned from these tables.
    #[error(transparent)]
    Question(nettention_features::Error),
    /// There are no labels to fill in.
    #[error("the nodes have no label")]
    NoLabels,
    /// The column to show is not among the `known` ones of the node tables.
    #[error("there is no column {name:?} to show; {}", match known.as_slice() {
        [] => "no node table was read".into(),
        known => format!("the columns are {}", known.join(", ")),
    })]
    NoColumn { name: String, known: Vec<String> },
    /// No node is of this kind; `known` are the kinds that there are.
    #[error("no node is of the kind {name:?}; {}", match known.as_slice() {
        [] => "the ids are not KIND:ID".into(),
        known => format!("the kinds are {}", known.join(", ")),
    })]
    NoKind { name: String, known: Vec<String> },
    /// The name is neither a file nor a bundled data set.
    #[error("{}: no such file, and no such data set (those are {known})", .name.display())]
    UnknownGraph { name: PathBuf, known: String },
    /// A saved or checkpoint file could not be opened or deleted.
    #[error("{}: {reason}", .path.display())]
    File { path: PathBuf, reason: std::io::Error },
    /// The bytes of a model are not usable; `path` is where they came from, if from a file.
    #[error("{}{reason}", .path.as_ref().map(|path| format!("{}: ", path.display())).unwrap_or_default())]
    Model { path: Option<PathBuf>, reason: FormatError },
    /// A model was asked of a method that has none.
    #[error("{method} cannot place new nodes, so it has no model to save; by default these can: {able}")]
    NoModel { method: String, able: String },
    /// A network's attributes were encoded otherwise than a model's.
    #[error(
        "this network was not read with the model's attribute encoding; read it with `Model::read_options`"
    )]
    OtherEncoding,
    /// Most nodes have no vector.
    #[error(
        "only {matched} of the graph's {nodes} nodes have a vector; there is none for the id {missing:?}"
    )]
    Unmatched { matched: usize, nodes: usize, missing: String },
    /// The run would not fit in memory; both sizes are in GiB.
    #[error(
        "{nodes} nodes at dim {dim} need at least {needed:.2} GiB of memory, and this process may use {available:.2} GiB; \
         choose a smaller dim"
    )]
    Memory { nodes: usize, dim: usize, needed: f64, available: f64 },
    /// The system refused to start threads.
    #[error("cannot start the threads: {0}; fewer threads need less memory")]
    Threads(String),
    /// The observer asked to stop.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// The message, with the options that would help spelled for one front end.
    pub fn worded(&self, wording: Wording) -> String {
        use nettention_datasets::Error::{Download, Io, NoFolder};
        let (option, effect) = match self {
            Self::Io(reason) | Self::DataSet(Io(reason)) => return reason.worded(wording),
            Self::Question(reason) => return reason.worded(wording),
            Self::Predict(nettention_predict::Error::NotANumber { .. }) => {
                // `as` is a reserved word in Rust and in Python.
                let kind =
                    Choice::Text(if wording == Wording::CommandLine { "as" } else { "kind" }, "class".into());
                return Message::new(self).advise([kind], "takes each value as a class").worded(wording);
            }
            Self::NoEnds { .. } => {
                let ends = ["source", "target"].map(Choice::Any);
                return Message::new(self).advise(ends, "name the two, as TABLE.COLUMN").worded(wording);
            }
            Self::DataSet(Download { .. } | NoFolder) => ("data_dir", "names a folder too"),
            Self::NoKind { known, .. } if known.is_empty() => ("graph", "tells the kinds"),
            Self::Links(nettention_links::Error::NoAttributes { .. }) => ("nodes", "gives it"),
            Self::Predict(nettention_predict::Error::Drifted { .. }) => {
                return Message::new(self)
                    .advise([Choice::Switch("allow_drift", true)], "goes on anyway")
                    .worded(wording);
            }
            Self::NoLabels => ("label", "names the partly filled column"),
            _ => return self.to_string(),
        };
        Message::new(self).advise([Choice::Any(option)], effect).worded(wording)
    }

    /// Whether the fault lies in a method's name or settings, and not in the data.
    pub fn is_usage(&self) -> bool {
        use nettention_models::Error::{Setting, UnknownMethod, UnknownSetting};
        matches!(self, Self::Method(UnknownMethod { .. } | UnknownSetting { .. } | Setting { .. }))
    }

    pub(crate) fn unless_within(key: &str, value: usize, most: usize) -> Result<(), Self> {
        if (1..=most).contains(&value) {
            return Ok(());
        }
        let (key, value, reason) = (key.into(), value.to_string(), format!("must be from 1 to {most}"));
        Err(nettention_models::Error::Setting { key, value, reason }.into())
    }
}

impl From<nettention_predict::Error> for Error {
    fn from(error: nettention_predict::Error) -> Self {
        match error {
            nettention_predict::Error::Interrupted => Self::Interrupted,
            nettention_predict::Error::Eval(reason) => Self::Eval(reason),
            error => Self::Predict(error),
        }
    }
}

impl From<nettention_features::Error> for Error {
    fn from(error: nettention_features::Error) -> Self {
        match error {
            nettention_features::Error::Store(reason) => reason.into(),
            nettention_features::Error::Learn(reason) => reason.into(),
            error => Self::Question(error),
        }
    }
}

impl From<nettention_events::Interrupted> for Error {
    fn from(_: nettention_events::Interrupted) -> Self {
        Self::Interrupted
    }
}

impl From<nettention_store::Error> for Error {
    fn from(error: nettention_store::Error) -> Self {
        match error {
            nettention_store::Error::File { path, reason } => Self::File { path, reason },
            nettention_store::Error::Format { path, reason } => Self::Model { path: Some(path), reason },
        }
    }
}

impl From<nettention_eval::Error> for Error {
    fn from(error: nettention_eval::Error) -> Self {
        match error {
            nettention_eval::Error::Interrupted(_) => Self::Interrupted,
            error => Self::Eval(error),
        }
    }
}

impl From<nettention_models::Error> for Error {
    fn from(error: nettention_models::Error) -> Self {
        match error {
            nettention_models::Error::Interrupted => Self::Interrupted,
            nettention_models::Error::File { path, reason } => Self::File { path, reason },
            error => Self::Method(error),
        }
    }
}

impl From<nettention_links::Error> for Error {
    fn from(error: nettention_links::Error) -> Self {
        match error {
            nettention_links::Error::Interrupted => Self::Interrupted,
            error => Self::Links(error),
        }
    }
}
