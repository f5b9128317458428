//! A fitted predictor, and its file.

use std::borrow::Cow;
use std::path::Path;

use nettention_encoding::DecimalMark;
use nettention_io::{Labels, ReadOptions, SavedLabels};
use nettention_models::{Observer, Stored};
use nettention_predict::{Assessment, Target, TargetKind, Warning, without_columns};
use nettention_store::{self as store, Format};
use serde::{Deserialize, Serialize};

use super::{PredictOptions, Prediction, learn, listener, question};
use crate::target::target_of;
use crate::{Error, FormatError, Model, Network};

/// Format 2 added the constants of the features, the totals of edges, the reasons' forest and the guard against drift.
const FORMAT: Format = Format { kind: "predictor", version: 2 };

/// What fills in the same column of a changed or different network, without training.
///
/// ```no_run
/// use nettention::{Network, Predictor, ReadOptions};
///
/// let predictor = Predictor::load("banned.safetensors")?;
/// let mut reading = predictor.read_options(ReadOptions::default());
/// reading.nodes = vec!["accounts.csv".into()];
/// let found = predictor.apply(&Network::load("edges.csv", &reading)?, None)?;
/// # Ok::<(), nettention::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Predictor {
    model: Model,
    description: Description,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Description {
    label: String,
    /// Only format 1 has them here.
    #[serde(default, skip_serializing)]
    kinds: Vec<String>,
    decimal: Option<DecimalMark>,
    quick: bool,
    core: nettention_predict::Predictor,
}

impl Predictor {
    /// [`predict`](crate::predict), which also keeps what it learned.
    ///
    /// # Errors
    /// The same.
    pub fn fit(
        network: &Network,
        options: &PredictOptions,
        observer: Option<&dyn Observer>,
    ) -> Result<(Self, Prediction), Error> {
        let (target, asked) = question(network, options)?;
        let giveaways = network.as_data(None, |data| data.giveaways(&target, &options.trust))?;
        let left_out = Vec::from_iter(giveaways.iter().filter_map(Warning::left_out).map(String::from));
        let mut shown = Cow::Borrowed(network);
        if let Cow::Owned(graph) = without_columns(network.graph(), &left_out) {
            shown.to_mut().loaded.graph = graph;
            shown.to_mut().loaded.encoding.retain(|column| left_out.iter().all(|other| other != column));
        }
        let embedding = options.embedder().fit_with(&shown, observer, None)?;
        let (core, prediction) = learn(network, embedding.vectors.values(), &target, asked, observer)?;
        let (label, decimal) = (prediction.label.clone(), network.labels().and_then(|labels| labels.decimal));
        let description = Description { label, kinds: Vec::new(), decimal, quick: options.quick, core };
        Ok((
            Self { model: embedding.model.expect("the default method has a model"), description },
            prediction,
        ))
    }

    /// The name of the column that it learned.
    pub fn label(&self) -> &str {
        &self.description.label
    }

    /// The names of its classes or tags; none for a number.
    pub fn names(&self) -> &[String] {
        self.description.core.names()
    }

    /// The options that would learn it again.
    pub fn options(&self) -> PredictOptions {
        let Description { quick, ref core, .. } = self.description;
        PredictOptions {
            kind: Some(core.kind()),
            quick,
            seed: self.model.training().seed,
            ..PredictOptions::default()
        }
    }

    /// The score, the reasons and the warnings from when it learned.
    pub fn assessment(&self) -> &Assessment {
        self.description.core.assessment()
    }

    /// `options`, changed so that [`Network::load`] reads as it did for learning. See [`Model::read_options`].
    pub fn read_options(&self, options: ReadOptions) -> ReadOptions {
        let mut options = PredictOptions::read_options(self.model.read_options(options));
        let Description { label, decimal, core, .. } = &self.description;
        let (column, names, are_tags) =
            (label.clone(), core.names().to_vec(), core.kind() == TargetKind::Tags);
        options.saved_labels = Some(SavedLabels { column, names, are_tags, decimal: *decimal });
        options
    }

    /// Fills in a network that was read with [`Self::read_options`].
    ///
    /// Its own labels, or else those in a column called [`Self::label`], are kept, and are evidence for their
    /// neighbours. It may have none.
    ///
    /// # Errors
    /// If the network differs in its columns, direction or types, or if a column that mattered is now blank or in
    /// other units.
    pub fn apply(&self, network: &Network, observer: Option<&dyn Observer>) -> Result<Prediction, Error> {
        self.apply_with(network, &PredictOptions::default(), observer)
    }

    /// [`Self::apply`] with the options `why`, `of` and `allow_drift`.
    ///
    /// # Errors
    /// The same.
    pub fn apply_with(
        &self,
        network: &Network,
        options: &PredictOptions,
        observer: Option<&dyn Observer>,
    ) -> Result<Prediction, Error> {
        let (target, options) = (self.target(network, &[])?, options.of_learners(network, self.label())?);
        let (core, vectors) = (self.core(), self.model.apply(network, observer)?);
        network.as_data(Some(vectors.values()), |data| {
            let guesses = core.apply_with(data, &target, &options, &listener(observer))?;
            Ok(core.prediction(self.label(), data, &target, &guesses))
        })
    }

    /// The network's labels. Their names are those that were learned, then `others`, then any more.
    #[doc(hidden)]
    pub fn target(&self, network: &Network, others: &[String]) -> Result<Target, Error> {
        let none = Labels::new(vec![None; network.graph().node_count()], Vec::new());
        target_of(network.labels().unwrap_or(&none), self.core().kind(), &[self.names(), others].concat())
    }

    /// What makes its vectors, for spreading [`apply`](Self::apply) over processes.
    #[doc(hidden)]
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Its learners, likewise.
    #[doc(hidden)]
    pub fn core(&self) -> &nettention_predict::Predictor {
        &self.description.core
    }

    /// Reads a file that [`Self::save`] wrote, in this release or an earlier one.
    ///
    /// # Errors
    /// If it cannot be read, or is no predictor, damaged, or of a later release.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::decode(&store::read(path)?).map_err(|reason| Error::Model { path: Some(path.into()), reason })
    }

    /// Writes one safetensors file, whole or not at all.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(store::write(path.as_ref(), &self.to_bytes())?)
    }

    /// The bytes of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.encode_with(&self.description, &Stored::default(), Some(&self.model.to_bytes()))
    }

    /// A predictor from the bytes of its file.
    ///
    /// # Errors
    /// As [`Self::load`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::decode(bytes).map_err(|reason| Error::Model { path: None, reason })
    }

    fn decode(bytes: &[u8]) -> Result<Self, FormatError> {
        let (mut description, _): (Description, _) = FORMAT.decode(bytes)?;
        description.core = description.core.for_kinds(std::mem::take(&mut description.kinds));
        let model = Model::from_bytes(FORMAT.attached(bytes)?).map_err(|error| match error {
            Error::Model { reason, .. } => reason,
            error => FORMAT.damaged(error),
        })?;
        Ok(Self { model, description })
    }
}
