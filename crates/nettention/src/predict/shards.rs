//! [`Predictor::apply`] in the steps that `nettention.distributed` spreads over shards.

use ndarray::{Array2, ArrayView2};
use nettention_predict::Data;
use nettention_predict::shards::Steps;
use serde::{Deserialize, Serialize};

use super::evidence::{labelled_kinds, number_columns};
use super::{Prediction, Predictor};
use crate::{Error, Model, Network};

/// What the labels of one shard, or of all, tell the others.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Labelled {
    /// Classes or tags that were never learned.
    new_names: Vec<String>,
    /// The kinds of node that have a label.
    kinds: Vec<String>,
    /// Whether no label is known.
    is_blind: bool,
}

/// A predictor's steps before and after those of its learners.
#[derive(Clone, Copy, Debug)]
pub struct PredictorSteps<'a>(pub &'a Predictor);

impl<'a> PredictorSteps<'a> {
    /// What makes the vectors.
    pub fn model(self) -> &'a Model {
        &self.0.model
    }

    /// The learners' steps.
    pub fn core(self) -> Steps<'a> {
        Steps(&self.0.description.core)
    }

    /// [`Steps::start`] for a shard's nodes, read without their edges.
    pub fn start(
        self,
        nodes: &Network,
        vectors: ArrayView2<f32>,
    ) -> Result<(Vec<Array2<f32>>, Labelled), Error> {
        let (graph, given, numbers) = (nodes.graph(), self.0.given(nodes, &[])?, number_columns(nodes));
        let learned = self.0.learned_part(&given, graph.node_count())?;
        let labelled = Labelled {
            new_names: given.names()[self.0.names().len()..].to_vec(),
            kinds: labelled_kinds(graph, &given),
            is_blind: !(0..graph.node_count()).any(|node| learned.is_known(node)),
        };
        Ok((self.core().start(&Data::new(graph, vectors.view(), &numbers)?, &learned)?, labelled))
    }

    /// The shard's part of the prediction. `all` tells of the labels of every shard.
    pub fn finish(self, nodes: &Network, outputs: Array2<f32>, all: &Labelled) -> Result<Prediction, Error> {
        let (graph, given) = (nodes.graph(), self.0.given(nodes, &all.new_names)?);
        let guesses =
            self.core().finish(&self.0.learned_part(&given, graph.node_count())?, outputs, all.is_blind);
        Ok(self.0.prediction(graph, &given, &all.kinds, &guesses))
    }
}
