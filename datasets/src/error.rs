use std::path::PathBuf;

use crate::NAMES;

/// Why a data set could not be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// The name is none of [`NAMES`].
    #[error("there is no data set {0:?}; the data sets are {names}", names = NAMES.join(", "))]
    Unknown(String),
    /// The data set is not on this machine, and the download failed.
    #[error(
        "{} is missing, and could not be downloaded ({reason}). Fetch {url} and put it there, or name its folder \
         in NETTENTION_DATA",
        path.display()
    )]
    Download { path: PathBuf, url: String, reason: String },
    /// The file on this machine is not the published one.
    #[error("{} is not the published file, whose SHA-256 is {expected}; delete it, or replace it with {url}", path.display())]
    Checksum { path: PathBuf, expected: String, url: String },
    /// The file on this machine cannot be opened.
    #[error("{}: {reason}", path.display())]
    Open { path: PathBuf, reason: std::io::Error },
    /// No folder is named, and there is no home folder to keep a download in.
    #[error("name a folder for the data set in NETTENTION_DATA")]
    NoFolder,
    /// Reading or storing failed.
    #[error(transparent)]
    Io(#[from] nettention_io::Error),
}
