//! A fitted predictor, and its file.

use std::path::Path;

use nettention_encoding::DecimalMark;
use nettention_graph::Graph;
use nettention_io::{Labels, ReadOptions, SavedLabels};
use nettention_models::{Observer, Stored};
use nettention_predict::{Assessment, Data, Guesses, Target, TargetKind};
use nettention_store::{self as store, Format};
use serde::{Deserialize, Serialize};

use super::evidence::{labelled_kinds, listener, nodes_of, number_columns};
use super::learn::Lesson;
use super::options::PredictOptions;
use super::prediction::Prediction;
use crate::target::target_of;
use crate::{Error, FormatError, Model, Network};

const FORMAT: Format = Format { kind: "predictor", version: 2 };

/// Embeds the network without its labels, learns the label column from its known cells, and fills in the others.
///
/// Read the network with [`PredictOptions::read_options`].
pub fn predict(
    network: &Network,
    options: &PredictOptions,
    observer: Option<&dyn Observer>,
) -> Result<Prediction, Error> {
    Ok(Predictor::fit(network, options, observer)?.1)
}

/// What fills in the same column of a changed or different network, without training.
#[derive(Clone, Debug)]
pub struct Predictor {
    pub(super) model: Model,
    pub(super) description: Description,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Description {
    label: String,
    /// The kinds of node that had a label.
    kinds: Vec<String>,
    decimal: Option<DecimalMark>,
    quick: bool,
    pub core: nettention_predict::Predictor,
}

impl Predictor {
    /// [`predict`], which also keeps what it learned.
    pub fn fit(
        network: &Network,
        options: &PredictOptions,
        observer: Option<&dyn Observer>,
    ) -> Result<(Self, Prediction), Error> {
        let lesson = Lesson::new(network, options)?;
        let embedding = options.embedder().fit_with(network, observer, None)?;
        let (core, prediction) = lesson.learn(embedding.vectors.values(), observer)?;
        let (label, decimal, quick) = (lesson.label.into(), lesson.decimal, options.quick);
        let description = Description { label, kinds: lesson.kinds, decimal, quick, core };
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
        PredictOptions { kind: Some(core.kind()), quick, seed: self.model.training().seed }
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
    pub fn apply(&self, network: &Network, observer: Option<&dyn Observer>) -> Result<Prediction, Error> {
        let (core, graph, given) = (&self.description.core, network.graph(), self.given(network, &[])?);
        let (vectors, numbers) = (self.model.apply(network, observer)?, number_columns(network));
        let data = Data::new(graph, vectors.values(), &numbers)?;
        let guesses =
            core.apply(&data, &self.learned_part(&given, graph.node_count())?, &listener(observer))?;
        Ok(self.prediction(graph, &given, &labelled_kinds(graph, &given), &guesses))
    }

    /// The network's labels. Their names are those that were learned, then `others`, then any more.
    pub(super) fn given(&self, network: &Network, others: &[String]) -> Result<Target, Error> {
        let (core, none) =
            (&self.description.core, Labels::new(vec![None; network.graph().node_count()], Vec::new()));
        target_of(network.labels().unwrap_or(&none), core.kind(), &[core.names(), others].concat())
    }

    /// For the nodes of the kinds that it learned from, and of `kinds`.
    pub(super) fn prediction(
        &self,
        graph: &Graph,
        given: &Target,
        kinds: &[String],
        guesses: &Guesses,
    ) -> Prediction {
        let nodes = nodes_of(graph, &[&self.description.kinds[..], kinds].concat());
        Prediction::new(self.label(), given, nodes, guesses, self.assessment())
    }

    /// What a user should be warned of about one of its predictions, in sentences: the assessment's warnings, and
    /// a network with no blank, with no label, or with labels that were never learned.
    pub fn cautions(&self, prediction: &Prediction) -> Vec<String> {
        let mut cautions: Vec<String> = self.assessment().warnings.iter().map(ToString::to_string).collect();
        if !prediction.guessed.contains(&true) {
            cautions.push("every node has a label already; only empty cells are filled in".into());
        } else if !prediction.guessed.contains(&false) {
            cautions.push(format!(
                "no node has a known {:?}, so the guesses lack nearby labels and may be worse than the score says",
                self.label()
            ));
        }
        if let Some(new @ [first, ..]) = prediction.names.get(self.names().len()..) {
            let count = new.len();
            cautions.push(format!("labels that the predictor never learned are kept and never guessed: {count}, such as {first:?}"));
        }
        cautions
    }

    /// Without the classes and tags that it never learned.
    pub(super) fn learned_part(&self, given: &Target, nodes: usize) -> Result<Target, Error> {
        let names = self.names().to_vec();
        let learned = |node| {
            given
                .labels_of(node)
                .map(|own| own.iter().copied().filter(|&at| (at as usize) < self.names().len()))
        };
        Ok(match given.kind() {
            TargetKind::Class => Target::classes(names, (0..nodes).map(|node| learned(node)?.next()))?,
            TargetKind::Tags => {
                Target::tags(names, (0..nodes).map(|node| learned(node).map(Vec::from_iter)))?
            }
            _ => given.clone(),
        })
    }

    /// Reads a file that [`Self::save`] wrote, in this release or an earlier one.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::decode(&store::read(path)?).map_err(|reason| Error::Model { path: Some(path.into()), reason })
    }

    /// Writes one safetensors file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(store::write(path.as_ref(), &self.to_bytes())?)
    }

    /// The bytes of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.encode_with(&self.description, &Stored::default(), Some(&self.model.to_bytes()))
    }

    /// A predictor from the bytes of its file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::decode(bytes).map_err(|reason| Error::Model { path: None, reason })
    }

    fn decode(bytes: &[u8]) -> Result<Self, FormatError> {
        let (description, _) = FORMAT.decode(bytes)?;
        let model = Model::from_bytes(FORMAT.attached(bytes)?).map_err(|error| match error {
            Error::Model { reason, .. } => reason,
            error => FORMAT.damaged(error),
        })?;
        Ok(Self { model, description })
    }
}
