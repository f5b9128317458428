//! Where a model's files are: in a folder, or in Hugging Face's cache after a download.

use std::path::{Path, PathBuf};

use nettention_events::Watch;
use nettention_system::with_home;

use crate::Error;
use crate::hub::Hub;

pub(crate) enum Source {
    Folder(PathBuf),
    Hub(Hub),
}

impl Source {
    /// A folder wins over a name.
    pub fn of(given: &Path, may_download: bool) -> Result<Self, Error> {
        match with_home(given) {
            folder if folder.is_dir() => Ok(Self::Folder(folder)),
            _ => Hub::new(&given.to_string_lossy(), may_download).map(Self::Hub),
        }
    }

    /// What a saved model records. Of a folder that is the last name alone, since such a file may be shared.
    pub fn name(&self) -> String {
        match self {
            Self::Hub(hub) => hub.name.clone(),
            Self::Folder(folder) => {
                let whole = folder.canonicalize().unwrap_or_else(|_| folder.clone());
                whole.file_name().unwrap_or_default().to_string_lossy().into()
            }
        }
    }

    pub fn file(&self, file: &str, watch: &Watch) -> Result<PathBuf, Error> {
        match self {
            Self::Hub(hub) => hub.file(file, watch),
            Self::Folder(folder) => self.optional_file(file, watch)?.ok_or_else(|| {
                Error::file(folder, format!("it lacks {file}, which a sentence-transformers model has"))
            }),
        }
    }

    pub fn optional_file(&self, file: &str, watch: &Watch) -> Result<Option<PathBuf>, Error> {
        match self {
            Self::Hub(hub) => hub.optional_file(file, watch),
            Self::Folder(folder) => Ok(Some(folder.join(file)).filter(|path| path.is_file())),
        }
    }
}
