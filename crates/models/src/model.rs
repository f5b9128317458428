use ndarray::{Array2, ArrayView2};
use nettention_graph::{Attributes, Graph, Ids};

use crate::{Error, Observer, Stored};

/// A fitted map from any graph to vectors: row-wise maps around a fixed number of neighbour sums.
///
/// [`Model::apply`] does it all. To spread the work, call [`start`](Model::start),
/// [`advance`](Model::advance) for each of the [`rounds`](Model::rounds), and [`finish`](Model::finish) on any
/// subsets of the nodes: a row's result never depends on the rows beside it.
#[derive(Clone, Debug)]
pub struct Model {}

/// Some nodes between two rounds of a [`Model`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rows {
    /// What each node keeps to itself; the rounds leave it as it is.
    pub own: Array2<f32>,
    /// What each node shows to its neighbours in the next round.
    pub state: Array2<f32>,
}

impl Model {
    /// The width of its vectors.
    pub fn dim(&self) -> usize {
        todo!()
    }

    /// One vector per node of `graph`, whose attributes must have the training graph's columns.
    pub fn apply(&self, _graph: &Graph, _observer: Option<&dyn Observer>) -> Result<Array2<f32>, Error> {
        todo!()
    }

    /// The mean attention between fields over a sample of nodes, `[query field, key field]`, if it has any.
    pub fn attention(&self, _attributes: &Attributes) -> Result<Option<Array2<f32>>, Error> {
        todo!()
    }

    /// Up to 1,000 edges of the training graph. They tell whether another graph's ids mean the same nodes.
    pub fn probes(&self) -> Vec<(&str, &str)> {
        todo!()
    }

    /// Whether a graph continues the training graph, given that it has both nodes of `present`
    /// [`probes`](Model::probes) and links `linked` of those.
    pub fn recognises(&self, _present: usize, _linked: usize) -> bool {
        todo!()
    }

    /// A smaller model that remembers only the training nodes among `ids`, and treats those as this one does.
    pub fn restricted_to(&self, _ids: &Ids) -> Self {
        todo!()
    }

    /// The number of neighbour sums.
    pub fn rounds(&self) -> usize {
        todo!()
    }

    /// The rows before the first round. `recognised` is the answer of [`Model::recognises`].
    pub fn start(&self, _ids: &Ids, _attributes: &Attributes, _recognised: bool) -> Result<Rows, Error> {
        todo!()
    }

    /// The next [`Rows::state`], for `round` counted from 0. `sums` holds each node's edge-weighted sum of its
    /// neighbours' states, and `strengths` its sum of edge weights.
    pub fn advance(
        &self,
        _round: usize,
        _own: ArrayView2<f32>,
        _state: ArrayView2<f32>,
        _sums: ArrayView2<f32>,
        _strengths: &[f32],
    ) -> Result<Array2<f32>, Error> {
        todo!()
    }

    /// The vectors, from the state after the last round.
    pub fn finish(&self, _own: ArrayView2<f32>, _state: ArrayView2<f32>) -> Result<Array2<f32>, Error> {
        todo!()
    }

    /// Everything that it needs to be rebuilt.
    pub fn to_stored(&self) -> Stored {
        todo!()
    }

    /// Rebuilds a model, checking every shape.
    pub fn from_stored(_stored: Stored) -> Result<Self, Error> {
        todo!()
    }
}
