//! The three ways of guessing. Each gives a row of probabilities, or one number, for each node that it is asked.

use std::collections::HashSet;

use ndarray::{Array2, ArrayView2, Axis, s};
use nettention_graph::Graph;
use nettention_learn::{Fold, Forest, Linear, Network, Shape};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::features::{Features, is_large};
use nettention_learn::Known;
use nettention_learn::matrix::thinned;

/// In the order of their guesses.
pub(crate) const NAMES: [&str; 3] = ["linear", "trees", "network"];
/// The trees' rows are made for this many nodes at a time.
const BLOCK: usize = 1 << 14;
/// For all of a node's inputs, which are longer.
const WIDE_C: f64 = 1.0;
/// The log-likelihood that those must gain on the checked labels over the vectors alone.
const WIDE_MARGIN: f64 = 2.0;
const WIDTH: usize = 32;
/// There are as many rounds as a typical labelled node needs to reach this many others.
const REACH: usize = 400;
const MOST_ROUNDS: usize = 4;
/// Each round past the second needs this many labels.
const LABELS_A_ROUND: usize = 600;
/// Means over many neighbours differ little, and would be learned last.
const NEIGHBOUR_GAIN: f32 = 3.0;

/// What one fold learned.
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
        let of_network = self
            .network
            .as_ref()
            .map(|network| network_guesses(network, features, visible, nodes))
            .transpose()?;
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
}

type Fit = fn(ArrayView2<f32>, &Known) -> Result<Linear, Error>;

/// Learns from the vectors, or if it `may_widen` and that is clearly better, from all inputs. Also returns the
/// guesses for the fold's validation labels, made without those.
pub(crate) fn choose_linear(
    features: &Features,
    fold: &Fold,
    may_widen: bool,
) -> Result<(Linear, Array2<f32>), Error> {
    let (train, validation) = (fold.seen.select(&fold.train), fold.seen.select(&fold.validation));
    let fit_wide: Fit = |inputs, known| Linear::with(inputs, known, WIDE_C);
    let tried = |inputs, fit: Fit| {
        Ok::<_, Error>(fit(inputs, &train)?.guess_for(train.kind, inputs, &validation.nodes))
    };
    let narrow = tried(features.vectors(), Linear::fit)?;
    let wide = may_widen.then(|| tried(features.inputs.view(), fit_wide)).transpose()?;
    Ok(
        match wide.filter(|wide| validation.loss(wide.view()) + WIDE_MARGIN < validation.loss(narrow.view()))
        {
            Some(wide) => (fit_wide(features.inputs.view(), &fold.seen)?, wide),
            None => (Linear::fit(features.vectors(), &fold.seen)?, narrow),
        },
    )
}

/// It depends on which nodes have labels, and not on what those are.
pub(crate) fn network_shape(graph: &Graph, labelled: &[u32]) -> Shape {
    let most = if is_large(graph) { 2 } else { MOST_ROUNDS.min(2 + labelled.len() / LABELS_A_ROUND) };
    let mut needed: Vec<usize> =
        thinned(labelled, 31).into_iter().map(|node| rounds_to_reach(graph, node, most)).collect();
    needed.sort_unstable();
    Shape { width: WIDTH, rounds: needed[needed.len() / 2].max(2), neighbour_gain: NEIGHBOUR_GAIN }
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

/// The network's guesses for `nodes`, none of which is among the `visible`.
pub(crate) fn network_guesses(
    network: &Network,
    features: &Features,
    visible: &Known,
    nodes: &[u32],
) -> Result<Array2<f32>, Error> {
    let relations = features.ties.distinct();
    let means = |sent: ArrayView2<f32>| {
        features.around.means(&Vec::from_iter((0..relations).map(|at| (at, sent.view()))))
    };
    network.guess(features.inputs.view(), relations, visible, nodes, means)
}
