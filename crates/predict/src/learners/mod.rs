//! The three ways of guessing. Each gives a row of probabilities, or one number, for each node that it is asked.

mod boosting;
mod forest;
mod linear;
mod network;

pub(crate) use boosting::Boosting;
pub(crate) use forest::Forest;
pub(crate) use linear::Linear;
use ndarray::{Array2, ArrayView2, Axis, s};
pub(crate) use network::{Network, Shape};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::features::Features;
use crate::known::Known;
use crate::matrix::Weights;

/// In the order of their guesses.
pub(crate) const NAMES: [&str; 3] = ["linear", "trees", "network"];
/// The trees' rows are made for this many nodes at a time.
const BLOCK: usize = 1 << 14;

/// What one fold taught.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Learners {
    pub linear: Linear,
    pub forest: Forest,
    pub network: Option<Network>,
}

impl Learners {
    /// Each learner's guesses for `nodes`, none of which is among the `visible`. `nearby` holds their rows of
    /// those labels.
    pub fn guess(
        &self,
        features: &Features,
        visible: &Known,
        nodes: &[u32],
        nearby: ArrayView2<f32>,
    ) -> Result<Vec<Array2<f32>>, Error> {
        // First, since a shard stops here for each round, and would do the others' work each time.
        let of_network =
            self.network.as_ref().map(|network| network.guess(features, visible, nodes)).transpose()?;
        let mut guesses = vec![Array2::zeros((nodes.len(), visible.outputs())); 2];
        for (block, (nodes, nearby)) in
            nodes.chunks(BLOCK).zip(nearby.axis_chunks_iter(Axis(0), BLOCK)).enumerate()
        {
            let window = s![block * BLOCK..block * BLOCK + nodes.len(), ..];
            let rows = features.tree_rows(nodes, nearby.to_owned());
            guesses[0].slice_mut(window).assign(&self.linear.guess_for(
                visible.kind,
                features.inputs.view(),
                nodes,
            ));
            guesses[1].slice_mut(window).assign(&self.forest.guess(visible.kind, rows.view()));
        }
        guesses.extend(of_network);
        Ok(guesses)
    }

    /// Whether stored learners can read these features.
    pub fn fit_together(&self, features: &Features, outputs: usize) -> bool {
        self.linear.weights.nrows() <= features.inputs.ncols()
            && self.linear.weights.ncols() == outputs
            && self.linear.intercepts.len() == outputs
            && self.forest.fits(features.origins.len(), outputs)
    }

    pub fn weights(&mut self) -> impl Iterator<Item = &mut Weights> {
        let network = self.network.iter_mut().flat_map(|network| &mut network.weights);
        [&mut self.linear.weights, &mut self.forest.trees].into_iter().chain(network)
    }
}
