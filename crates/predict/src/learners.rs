//! The three ways of guessing. Each gives a row of probabilities, or one number, for each node that it is asked.

use std::collections::HashSet;

use ndarray::{Array2, ArrayView2, Axis, s};
use nettention_graph::Graph;
use nettention_learn::matrix::{side_by_side, thinned};
use nettention_learn::{Fold, Forest, Known, Linear, Network, Shape};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::features::{Features, Neighbours, Recipe, is_large};
use crate::rounds::{Ask, Held, Turn};
use crate::tuned::{LABELS_A_ROUND, MOST_ROUNDS, NEIGHBOUR_GAIN, REACH, WIDE_C, WIDE_MARGIN, WIDTH};

/// In the order of their guesses.
pub(crate) const NAMES: [&str; 3] = ["linear", "trees", "network"];
/// The trees' rows are made for this many nodes at a time.
const BLOCK: usize = 1 << 14;

/// What one fold learned.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Learners {
    pub linear: Linear,
    pub forest: Option<Forest>,
    pub network: Option<Network>,
}

/// Nodes to guess, none of which is among the `visible`. `nearby` holds their rows of those labels.
#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub visible: &'a Known,
    pub nodes: &'a [u32],
    pub nearby: ArrayView2<'a, f32>,
}

impl Learners {
    pub fn count(&self) -> usize {
        1 + usize::from(self.forest.is_some()) + usize::from(self.network.is_some())
    }

    /// The rounds that end in each learner's guesses, side by side.
    pub fn step(
        &self,
        features: &Features,
        question: Question,
        round: usize,
        held: &mut Held,
    ) -> Result<Turn, Error> {
        let Question { visible, nodes, nearby } = question;
        let of_network =
            match self.network.as_ref().map(|network| step(network, features, visible, nodes, round, held)) {
                Some(Ok(Turn::Break(guesses))) => Some(guesses),
                Some(turn) => return turn,
                None => None,
            };
        let mut guesses =
            vec![Array2::zeros((nodes.len(), visible.outputs())); 1 + usize::from(self.forest.is_some())];
        for (block, (nodes, nearby)) in
            nodes.chunks(BLOCK).zip(nearby.axis_chunks_iter(Axis(0), BLOCK)).enumerate()
        {
            let window = s![block * BLOCK..block * BLOCK + nodes.len(), ..];
            guesses[0].slice_mut(window).assign(&self.linear.guess_for(
                visible.kind,
                features.inputs.view(),
                nodes,
            ));
            if let Some(forest) = &self.forest {
                let rows = features.tree_rows(nodes, nearby.to_owned());
                guesses[1].slice_mut(window).assign(&forest.guess(visible.kind, rows.view()));
            }
        }
        guesses.extend(of_network);
        Ok(Turn::Break(side_by_side(nodes.len(), &guesses)))
    }

    /// Each learner's guesses, in one process.
    pub fn guess(
        &self,
        features: &Features,
        neighbours: &Neighbours,
        question: Question,
    ) -> Result<Vec<Array2<f32>>, Error> {
        let all = neighbours.run(|round, held| self.step(features, question, round, held))?;
        Ok(apart(all.view(), question.visible.outputs()))
    }

    /// Whether stored learners can read the features of a recipe.
    pub fn fit_together(&self, recipe: &Recipe, outputs: usize) -> bool {
        self.linear.weights.nrows() <= recipe.input_width()
            && self.linear.weights.ncols() == outputs
            && self.linear.intercepts.len() == outputs
            && self.forest.iter().all(|forest| forest.fits(recipe.origins().len(), outputs))
    }
}

/// Each learner's guesses, out of those side by side.
pub(crate) fn apart(guesses: ArrayView2<f32>, outputs: usize) -> Vec<Array2<f32>> {
    guesses.axis_chunks_iter(Axis(1), outputs).map(|part| part.as_standard_layout().into_owned()).collect()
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

/// One round of the network's guesses for `nodes`, none of which is among the `visible`.
pub(crate) fn step(
    network: &Network,
    features: &Features,
    visible: &Known,
    nodes: &[u32],
    round: usize,
    held: &mut Held,
) -> Result<Turn, Error> {
    let relations = features.recipe.ties.distinct();
    let turn = network.step((features.inputs.view(), relations), visible, nodes, round, held)?;
    Ok(turn.map_continue(|sent| Ask::means(sent, 0..relations)))
}
