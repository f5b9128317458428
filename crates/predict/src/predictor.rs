//! What learning leaves: all that it takes to guess the same column in another graph.

use std::ops::ControlFlow;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::blend::Blend;
use crate::features::{Features, GROUPS, Recipe};
use crate::folds::deal;
use crate::intervals::Intervals;
use crate::known::{Known, Unit};
use crate::learners::Learners;
use crate::matrix::{Weights, put_rows};
use crate::watch::Watch;
use crate::{Assessment, Data, Error, Estimate, Progress, Target, TargetKind};

/// A guess for every node. That of a labelled node was made with its label hidden.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Guesses {
    /// `[nodes, classes or tags]`. The probabilities of a node's classes sum to 1.
    pub probabilities: Array2<f32>,
    /// For a number, each node's; else none.
    pub numbers: Vec<Estimate>,
    /// For each labelled node, how wrong its label looks, from 0 to 1.
    pub doubts: Vec<Option<f32>>,
}

/// Turns the learners' guesses into answers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Finish {
    pub blend: Blend,
    intervals: Intervals,
}

impl Finish {
    /// From each learner's guesses for labels that it had not seen.
    pub fn fit(guesses: &[Array2<f32>], known: &Known) -> Self {
        let blend = Blend::fit(guesses, known, &known.prior());
        let pairs = (known.kind == TargetKind::Number).then(|| {
            blend.apply(known.kind, guesses.to_vec()).into_iter().zip(known.truth.iter().copied()).collect()
        });
        Self { intervals: Intervals::fit(pairs.unwrap_or_default()), blend }
    }
}

/// The learners of every fold, and their blend.
///
/// Serde stores all but its matrices: see [`Self::into_parts`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Predictor {
    pub(crate) kind: TargetKind,
    pub(crate) names: Vec<String>,
    pub(crate) unit: Unit,
    pub(crate) recipe: Recipe,
    pub(crate) folds: Vec<Learners>,
    pub(crate) finish: Finish,
    /// For a graph in which no label is known, where learners that lean on nearby labels deserve less trust.
    pub(crate) blind_finish: Finish,
    pub(crate) assessment: Assessment,
}

impl Predictor {
    /// What it guesses.
    pub fn kind(&self) -> TargetKind {
        self.kind
    }

    /// The names of its classes or tags; none for a number.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// What was found while it learned.
    pub fn assessment(&self) -> &Assessment {
        &self.assessment
    }

    /// Guesses without training. The graph's attributes and vectors must be made as they were for learning, and
    /// `target`, whose known labels are evidence for the others, must have the same kind and names.
    pub fn apply(
        &self,
        data: &Data,
        target: &Target,
        listener: &(dyn Fn(Progress) -> ControlFlow<()> + Sync),
    ) -> Result<Guesses, Error> {
        Error::unless_one_a_node("labels", target.cells.len(), data.graph.node_count())?;
        if (target.kind, &target.names) != (self.kind, &self.names) {
            return Err(Error::Unlike("other labels than these".into()));
        }
        target.check_size()?;
        let (watch, known) = (Watch::new(listener), Known::of(target, &self.unit));
        watch.stage("making features", 0)?;
        let features = self.recipe.apply(data)?;
        if !self.is_sound(&features, known.outputs()) {
            return Err(Error::Damaged);
        }
        watch.stage("checking the known labels", GROUPS)?;
        let mut unseen = Array2::zeros(known.truth.dim());
        for (group, learners) in (0..GROUPS.min(known.len())).zip(self.folds.iter().cycle()) {
            let (hidden, visible) = deal(known.len(), GROUPS, group);
            let (nodes, visible) = (known.select(&hidden).nodes, known.select(&visible));
            let each = learners.guess(
                &features,
                &visible,
                &nodes,
                features.nearby().of_others(&visible, &nodes).view(),
            )?;
            put_rows(&mut unseen, &hidden, self.finish.blend.apply(self.kind, each).view());
            watch.step()?;
        }
        self.guesses(&features, &known, unseen, &watch)
    }

    /// The predictor without its matrices, ready for serde, and those matrices.
    pub fn into_parts(mut self) -> (Self, Vec<Array2<f32>>) {
        let matrices = self.weights().map(|weights| std::mem::take(&mut weights.values)).collect();
        (self, matrices)
    }

    /// Undoes [`Self::into_parts`].
    pub fn with_matrices(mut self, matrices: Vec<Array2<f32>>) -> Result<Self, Error> {
        let is_sound = |matrix: &Array2<f32>| {
            matrix.is_standard_layout() && matrix.iter().all(|value| value.is_finite())
        };
        if self.weights().count() != matrices.len() || !matrices.iter().all(is_sound) {
            return Err(Error::Damaged);
        }
        self.weights().zip(matrices).for_each(|(weights, matrix)| weights.values = matrix);
        Ok(self)
    }

    fn weights(&mut self) -> impl Iterator<Item = &mut Weights> {
        self.recipe.weights().chain(self.folds.iter_mut().flat_map(Learners::weights))
    }

    fn is_sound(&self, features: &Features, outputs: usize) -> bool {
        let fits = |learners: &Learners| {
            let count = 2 + usize::from(learners.network.is_some());
            learners.fit_together(features, outputs)
                && self.finish.blend.fits(count)
                && self.blind_finish.blend.fits(count)
        };
        !self.folds.is_empty()
            && self.folds.iter().all(fits)
            && self.recipe.boosted.iter().all(|&output| output < outputs)
    }

    /// Joins `unseen`, the guesses for the known labels, with the mean guesses of all folds for the other nodes.
    pub(crate) fn guesses(
        &self,
        features: &Features,
        known: &Known,
        unseen: Array2<f32>,
        watch: &Watch,
    ) -> Result<Guesses, Error> {
        watch.stage("guessing", self.folds.len())?;
        let finish = if known.nodes.is_empty() { &self.blind_finish } else { &self.finish };
        let mut doubts = vec![None; features.graph.node_count()];
        for ((&node, truth), guesses) in known.nodes.iter().zip(known.truth.rows()).zip(unseen.rows()) {
            doubts[node as usize] = Some(match self.kind {
                TargetKind::Class => (1.0 - truth.dot(&guesses)).max(0.0),
                TargetKind::Tags => (&truth - &guesses).fold(0.0, |worst: f32, gap| worst.max(gap.abs())),
                TargetKind::Number => finish.intervals.doubt(guesses[0], truth[0]),
            });
        }
        let blank: Vec<u32> = (0..).zip(&doubts).filter(|pair| pair.1.is_none()).map(|pair| pair.0).collect();
        let mut all = Array2::zeros((doubts.len(), known.outputs()));
        put_rows(&mut all, &known.nodes, unseen.view());
        if !blank.is_empty() {
            let guesses = finish.blend.apply(self.kind, self.mean_guesses(features, known, &blank, watch)?);
            put_rows(&mut all, &blank, guesses.view());
        }
        if self.kind != TargetKind::Number {
            return Ok(Guesses { probabilities: all, numbers: Vec::new(), doubts });
        }
        let estimate = |guess: f32| {
            let [low, high] = finish.intervals.around(guess).map(|end| self.unit.number(end));
            Estimate { value: self.unit.number(guess), low, high }
        };
        Ok(Guesses {
            probabilities: Array2::zeros((doubts.len(), 0)),
            numbers: all.into_iter().map(estimate).collect(),
            doubts,
        })
    }

    fn mean_guesses(
        &self,
        features: &Features,
        known: &Known,
        nodes: &[u32],
        watch: &Watch,
    ) -> Result<Vec<Array2<f32>>, Error> {
        let nearby = features.nearby().of_others(known, nodes);
        let mut means = vec![Array2::zeros((nodes.len(), known.outputs())); self.finish.blend.weights.len()];
        for learners in &self.folds {
            for (mean, guesses) in
                means.iter_mut().zip(learners.guess(features, known, nodes, nearby.view())?)
            {
                mean.scaled_add(1.0 / self.folds.len() as f32, &guesses);
            }
            watch.step()?;
        }
        Ok(means)
    }
}
