//! A learned ranking of links, and its file.

use std::path::Path;

use nettention_graph::{Graph, Ids};
use nettention_io::{ReadOptions, Reading};
use nettention_links::{LinkRanker, VectorOrigin};
use nettention_models::{Observer, Stored};
use nettention_store::{self as store, Format};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::vectors::VectorMaker;
use crate::{Error, FormatError, Model, Network, Vectors};

/// Format 2 holds the settings of the signals and the blends, which format 1 left to the code.
const FORMAT: Format = Format { kind: "ranker", version: 2 };
const VECTORS: &str = "vectors";

/// What suggests links in a changed graph without training: the ranking's weights, how the edges were read, and the
/// model or vectors that it learned with.
#[derive(Clone, Debug)]
pub struct Ranker {
    pub(super) core: LinkRanker,
    reading: Reading,
    model: Option<Model>,
    vectors: Option<Vectors>,
}

/// A file that [`links_with`](crate::links_with) can start from.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Saved {
    Model(Box<Model>),
    Ranker(Box<Ranker>),
}

#[derive(Serialize, Deserialize)]
struct Description<C> {
    core: C,
    reading: Reading,
    has_model: bool,
    /// The ids of the stored vectors.
    ids: Vec<String>,
}

impl Ranker {
    pub(super) fn new(core: LinkRanker, maker: VectorMaker, reading: Reading) -> Self {
        let (model, vectors) = match maker {
            VectorMaker::Absent => (None, None),
            VectorMaker::Untrained { latest, .. } => (None, latest),
            VectorMaker::Model(model) => (Some(model.into_owned()), None),
            VectorMaker::Vectors(vectors) => (None, Some(vectors.clone())),
        };
        Self { core, reading, model, vectors }
    }

    pub(super) fn vector_maker(
        &self,
        graph: &Graph,
        observer: Option<&dyn Observer>,
    ) -> Result<VectorMaker<'_>, Error> {
        match (&self.model, &self.vectors) {
            (Some(model), _) => Ok(VectorMaker::of_model(model)),
            (None, Some(vectors)) => VectorMaker::of_vectors(vectors, graph, observer),
            (None, None) => Ok(VectorMaker::Absent),
        }
    }

    /// `options`, changed so that [`Network::load`](crate::Network::load) reads a graph as the ranker's own was read.
    pub fn read_options(&self, options: ReadOptions) -> ReadOptions {
        let mut options = self.model.iter().fold(options, |options, model| model.read_options(options));
        options.saved_reading = Some(self.reading.clone());
        options
    }

    /// Reads a file that [`save`](Self::save) wrote, in this release or an earlier one.
    ///
    /// ```no_run
    /// use nettention::links::{RankWith, Ranker};
    /// use nettention::{LinkRequest, Network, links_with};
    ///
    /// let ranker = Ranker::load("ranker.safetensors")?;
    /// let tomorrow = Network::load("tomorrow.csv", &ranker.read_options(Default::default()))?;
    /// let (found, _) = links_with(&tomorrow, RankWith::Ranker(&ranker), &LinkRequest::new(100), None)?;
    /// # Ok::<(), nettention::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it cannot be read, is damaged or of a later format, or holds no ranker.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::decode(&store::read(path)?).map_err(|reason| Error::Model { path: Some(path.into()), reason })
    }

    /// Writes one safetensors file, whole or not at all.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let (core, mut stored) = (&self.core, Stored::default());
        stored
            .tensors
            .extend(self.vectors.iter().map(|vectors| (VECTORS.into(), vectors.values().to_owned())));
        let ids = self.vectors.iter().flat_map(|vectors| vectors.ids().iter().map(String::from)).collect();
        let description =
            Description { core, reading: self.reading.clone(), has_model: self.model.is_some(), ids };
        let model = self.model.as_ref().map(Model::to_bytes);
        Ok(store::write(path.as_ref(), &FORMAT.encode_with(&description, &stored, model.as_deref()))?)
    }

    fn decode(bytes: &[u8]) -> Result<Self, FormatError> {
        match FORMAT.version(bytes)? {
            1 => Self::decode_with(bytes, |core, stored| LinkRanker::from_format_1(core, stored.tensors)),
            _ => Self::decode_with(bytes, |core, _| Ok(core)),
        }
    }

    fn decode_with<C: DeserializeOwned>(
        bytes: &[u8],
        migrated: impl Fn(C, Stored) -> Result<LinkRanker, nettention_links::Error>,
    ) -> Result<Self, FormatError> {
        let (Description { core, reading, has_model, ids }, mut stored) = FORMAT.decode(bytes)?;
        let model = has_model.then(|| FORMAT.attached(bytes)).transpose()?.map(Model::from_bytes);
        let model = model.transpose().map_err(|error| match error {
            Error::Model { reason, .. } => reason,
            error => FORMAT.damaged(error),
        })?;
        let vectors =
            stored.tensors.remove(VECTORS).map(|values| Vectors::new(Ids::from_distinct(ids)?, values));
        let vectors = vectors.transpose().map_err(|error| FORMAT.damaged(error))?;
        let core = migrated(core, stored).and_then(|core| core.check().map(|()| core));
        let core = core.map_err(|reason| FORMAT.damaged(reason))?;
        if (core.vectors() == VectorOrigin::Absent) != (model.is_none() && vectors.is_none()) {
            return Err(FORMAT.damaged("its vectors are not those that it learned with"));
        }
        Ok(Self { core, reading, model, vectors })
    }
}

impl Saved {
    /// Reads a ranker's file or an embedding model's.
    ///
    /// # Errors
    /// If it cannot be read, is damaged or of a later format, or holds neither.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let bytes = store::read(path)?;
        let saved = match Ranker::decode(&bytes) {
            Err(FormatError::Kind { found, .. }) if found == "model" => {
                Model::from_bytes(&bytes).map(Self::from)
            }
            outcome => outcome.map(Self::from).map_err(|reason| Error::Model { path: None, reason }),
        };
        saved.map_err(|error| match error {
            Error::Model { reason, .. } => Error::Model { path: Some(path.into()), reason },
            error => error,
        })
    }

    /// [`Model::read_options`] or [`Ranker::read_options`].
    pub fn read_options(&self, options: ReadOptions) -> ReadOptions {
        match self {
            Self::Model(model) => model.read_options(options),
            Self::Ranker(ranker) => ranker.read_options(options),
        }
    }
}

impl From<Model> for Saved {
    fn from(model: Model) -> Self {
        Self::Model(Box::new(model))
    }
}

impl From<Ranker> for Saved {
    fn from(ranker: Ranker) -> Self {
        Self::Ranker(Box::new(ranker))
    }
}

impl Network {
    /// Refuses a path that cannot be written, or that is one of the files that this network was read from.
    ///
    /// # Errors
    /// If it cannot be written, or is an input.
    pub fn check_output(&self, path: &Path) -> Result<(), Error> {
        Ok(nettention_io::check_output(path, &self.loaded.files)?)
    }
}
