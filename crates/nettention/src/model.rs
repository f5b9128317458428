//! A fitted model, and its file.

use std::path::Path;

use ndarray::Array2;
use nettention_encoding::{Encoding, FitOptions};
use nettention_graph::{GraphBuilder, Ids, Vectors};
use nettention_io::{ReadOptions, Reading};
use nettention_models::Observer;
use nettention_store::{self as store, Format};
use serde::{Deserialize, Serialize};

use crate::resources::check_memory;
use crate::{Embedder, Error, FormatError, Network, Training};

/// Format 2 added how the edges were read, a text model and the parts after the degree, and 3 the scale of extreme
/// weights and the constants of `smoothed`.
const FORMAT: Format = Format { kind: "model", version: 3 };

/// What embeds a changed or different network without training: weights, settings and the attribute encoding.
#[derive(Clone, Debug)]
pub struct Model {
    core: nettention_models::Model,
    description: Description,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Description {
    training: Training,
    encoding: Encoding,
    #[serde(default, skip_serializing_if = "Reading::is_plain")]
    reading: Reading,
}

impl Model {
    pub(crate) fn new(core: nettention_models::Model, network: &Network, training: Training) -> Self {
        let (encoding, reading) = (network.encoding().clone(), network.loaded.reading.clone());
        Self { core, description: Description { training, encoding, reading } }
    }

    /// Reads a file that [`save`](Self::save) wrote, in this release or an earlier one.
    ///
    /// # Errors
    /// [`Error::File`] if it cannot be read, and [`Error::Model`] if it is damaged, no model, or of a later format.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::decode(&store::read(path)?).map_err(|reason| Error::Model { path: Some(path.into()), reason })
    }

    /// Writes one safetensors file, whole or not at all.
    ///
    /// # Errors
    /// [`Error::File`] if it cannot be written. An older file then stays.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(store::write(path.as_ref(), &self.to_bytes())?)
    }

    /// The bytes of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.encode(&self.description, &self.core.to_stored())
    }

    /// A model from the bytes of its file.
    ///
    /// # Errors
    /// [`Error::Model`] if they are damaged, no model, or of a later format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::decode(bytes).map_err(|reason| Error::Model { path: None, reason })
    }

    fn decode(bytes: &[u8]) -> Result<Self, FormatError> {
        let (description, stored) = FORMAT.decode(bytes)?;
        let core = nettention_models::Model::from_stored(stored).map_err(|error| match error {
            nettention_models::Error::Damaged(reason) => FORMAT.damaged(reason),
            error => FORMAT.damaged(error),
        })?;
        Ok(Self { core, description })
    }

    /// `options`, changed so that [`Network::load`] reads edges and encodes attributes as for training.
    /// Unseen values then count as blank, extra columns are ignored, and a missing column is refused.
    pub fn read_options(&self, mut options: ReadOptions) -> ReadOptions {
        options.saved_encoding = Some(self.encoding().clone());
        options.saved_reading = Some(self.description.reading.clone());
        #[cfg(feature = "text")]
        if options.text_model.is_none() {
            options = crate::text::with_text_model(options, None, None);
        }
        options
    }

    /// The vector of a new node that has `phrase` in each text column, and no edges. Of `options`, which come from
    /// [`read_options`](Self::read_options), only the text model counts.
    ///
    /// # Errors
    /// If the model has no text column, or its text model cannot be loaded.
    pub fn vector_of_phrase(&self, phrase: &str, options: &ReadOptions) -> Result<Vec<f32>, Error> {
        let mut reading = FitOptions::default();
        reading.text_model.clone_from(&options.text_model);
        let row = self.encoding().apply_to_phrase(phrase, &reading).map_err(nettention_io::Error::from)?;
        let node = GraphBuilder::with_ids(Ids::from_distinct([phrase])?).build().0.with_attributes(row)?;
        Ok(self.core.apply(&node, None)?.into_iter().collect())
    }

    /// One vector per node of a network that was read with [`read_options`](Self::read_options).
    /// On the training network they are the vectors of the fit. The crate's front page has an example.
    ///
    /// # Errors
    /// [`Error::OtherEncoding`] if the network was read otherwise, [`Error::Memory`], and [`Error::Interrupted`].
    pub fn apply(&self, network: &Network, observer: Option<&dyn Observer>) -> Result<Vectors, Error> {
        self.check_encoding(network)?;
        let graph = network.graph();
        check_memory(graph.node_count(), self.core.dim())?;
        Ok(Vectors::new(graph.ids().clone(), self.core.apply(graph, observer)?)?)
    }

    /// The mean attention between the network's fields, `[query, key]`, if the method has any.
    ///
    /// # Errors
    /// [`Error::OtherEncoding`] if the network was not read with [`read_options`](Self::read_options).
    pub fn attention(&self, network: &Network) -> Result<Option<Array2<f32>>, Error> {
        self.check_encoding(network)?;
        Ok(self.core.attention(network.graph().attributes())?)
    }

    /// The settings, the method's choices and the losses of its fit.
    pub fn training(&self) -> &Training {
        &self.description.training
    }

    /// An embedder that would train it again.
    pub fn embedder(&self) -> Embedder {
        let Training { method, dim, seed, settings, .. } = self.training().clone();
        Embedder { method, dim, seed, threads: None, settings }
    }

    /// How it turns table columns into attributes.
    pub fn encoding(&self) -> &Encoding {
        &self.description.encoding
    }

    /// Its row-wise maps, for spreading [`apply`](Self::apply) over processes.
    #[doc(hidden)]
    pub fn core(&self) -> &nettention_models::Model {
        &self.core
    }

    /// The same model, remembering only the training nodes among `ids`. It treats those as this one does.
    #[doc(hidden)]
    pub fn restricted_to(&self, ids: &Ids) -> Self {
        Self {
            core: nettention_models::Steps(&self.core).restricted_to(ids),
            description: self.description.clone(),
        }
    }

    fn check_encoding(&self, network: &Network) -> Result<(), Error> {
        if network.encoding() == self.encoding() { Ok(()) } else { Err(Error::OtherEncoding) }
    }
}
