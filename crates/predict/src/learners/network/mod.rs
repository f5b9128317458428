//! A graph network that is trained on the labels.

mod batch;
mod layers;
mod training;

use std::collections::HashSet;

use batch::Shown;
use layers::Layers;
pub(crate) use layers::Shape;
use ndarray::{Array2, ArrayView2};
use nettention_graph::Graph;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::features::{Features, Neighbours, is_large};
use crate::folds::Fold;
use crate::known::Known;
use crate::matrix::{Weights, thinned};
use crate::watch::Watch;

const WIDTH: usize = 32;
/// There are as many rounds as a typical labelled node needs to reach this many others.
const REACH: usize = 400;
const MOST_ROUNDS: usize = 4;
/// Each round past the second needs this many labels.
const LABELS_A_ROUND: usize = 600;
/// Means over many neighbours differ little, and would be learned last.
const NEIGHBOUR_GAIN: f32 = 3.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Network {
    shape: Shape,
    pub weights: Vec<Weights>,
}

impl Shape {
    /// It depends on which nodes have labels, and not on what those are.
    pub fn of(graph: &Graph, labelled: &[u32]) -> Self {
        let most = if is_large(graph) { 2 } else { MOST_ROUNDS.min(2 + labelled.len() / LABELS_A_ROUND) };
        let mut needed: Vec<usize> =
            thinned(labelled, 31).into_iter().map(|node| rounds_to_reach(graph, node, most)).collect();
        needed.sort_unstable();
        Self { width: WIDTH, rounds: needed[needed.len() / 2].max(2), neighbour_gain: NEIGHBOUR_GAIN }
    }
}

fn rounds_to_reach(graph: &Graph, start: u32, most: usize) -> usize {
    let (mut reached, mut frontier) = (HashSet::from([start]), vec![start]);
    for rounds in 0..most {
        if reached.len() >= REACH || frontier.is_empty() {
            return rounds;
        }
        let others = frontier.iter().flat_map(|&node| graph.neighbours(node)).copied();
        frontier = others.filter(|&other| reached.insert(other)).take(REACH).collect();
    }
    most
}

impl Network {
    pub fn fit(
        shape: &Shape,
        features: &Features,
        neighbours: &Neighbours,
        fold: &Fold,
        seed: u64,
        watch: &Watch,
    ) -> Result<Self, Error> {
        let params = training::train(shape, features, neighbours, fold, seed, watch)?;
        let weights = params.handles().map(|weight| params.get(weight).to_owned().into()).collect();
        Ok(Self { shape: *shape, weights })
    }

    /// The guesses for `nodes`, none of which is among the `visible`, from all their neighbours.
    pub fn guess(&self, features: &Features, visible: &Known, nodes: &[u32]) -> Result<Array2<f32>, Error> {
        let (layers, mut params) = Layers::new(&self.shape, features, visible.outputs(), 0);
        if !params
            .handles()
            .map(|weight| params.get(weight).dim())
            .eq(self.weights.iter().map(|stored| stored.dim()))
        {
            return Err(Error::Damaged);
        }
        params
            .handles()
            .zip(&self.weights)
            .for_each(|(weight, stored)| params.get_mut(weight).assign(&stored.values));
        let count = features.inputs.nrows();
        let shown = Shown::new(visible, count).for_nodes(0..count, |_| true);
        let means = |sent: ArrayView2<f32>| {
            features.around.means(&Vec::from_iter((0..features.ties.distinct()).map(|at| (at, sent.view()))))
        };
        Ok(visible.kind.linked(layers.outputs(&params, features.inputs.view(), shown, nodes, means)?))
    }
}
