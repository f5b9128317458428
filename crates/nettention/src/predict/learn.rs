//! Learning a network's label column from vectors at hand.

use ndarray::ArrayView2;
use nettention_encoding::DecimalMark;
use nettention_models::Observer;
use nettention_predict::{Data, Options, Predictor, Target};

use super::evidence::{labelled_kinds, listener, nodes_of, number_columns};
use super::options::PredictOptions;
use super::prediction::Prediction;
use crate::target::{kind_of, target_of};
use crate::{Error, Network};

/// A label column that can be learned.
pub(super) struct Lesson<'a> {
    network: &'a Network,
    pub label: &'a str,
    pub decimal: Option<DecimalMark>,
    pub kinds: Vec<String>,
    target: Target,
    options: Options,
}

impl<'a> Lesson<'a> {
    pub fn new(network: &'a Network, asked: &PredictOptions) -> Result<Self, Error> {
        let labels = network.labels().ok_or(Error::NoLabels)?;
        let target = target_of(labels, asked.kind.unwrap_or_else(|| kind_of(labels)), &[])?;
        target.check()?;
        let mut options = Options::default();
        (options.seed, options.quick) = (asked.seed, asked.quick);
        Ok(Self {
            network,
            label: &labels.name,
            decimal: labels.decimal,
            kinds: labelled_kinds(network.graph(), &target),
            target,
            options,
        })
    }

    pub fn learn(
        &self,
        vectors: ArrayView2<f32>,
        observer: Option<&dyn Observer>,
    ) -> Result<(Predictor, Prediction), Error> {
        let (graph, numbers) = (self.network.graph(), number_columns(self.network));
        let data = Data::new(graph, vectors.view(), &numbers)?;
        let (core, guesses) =
            nettention_predict::fit(&data, &self.target, self.options, &listener(observer))?;
        let prediction = Prediction::new(
            self.label,
            &self.target,
            nodes_of(graph, &self.kinds),
            &guesses,
            core.assessment(),
        );
        Ok((core, prediction))
    }
}

/// [`predict`](crate::predict) from ready-made vectors, a row for each node in the network's order.
///
/// The score is inflated if the labels were among the attributes of those vectors.
pub fn predict_vectors(
    network: &Network,
    vectors: ArrayView2<f32>,
    options: &PredictOptions,
    observer: Option<&dyn Observer>,
) -> Result<Prediction, Error> {
    Ok(Lesson::new(network, options)?.learn(vectors, observer)?.1)
}
