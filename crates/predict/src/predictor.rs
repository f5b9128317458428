//! What learning leaves: all that it takes to guess the same column in another graph.

use std::ops::ControlFlow;

use ndarray::{Array2, Axis};
use nettention_graph::Graph;
use serde::{Deserialize, Serialize};

use crate::features::{Features, GROUPS, Neighbours, Recipe, lots};
use crate::learners::Learners;
use crate::{Assessment, Data, Error, Estimate, Target, TargetKind};
use nettention_events::{Event, Watch};
use nettention_learn::Blend;
use nettention_learn::Intervals;
use nettention_learn::matrix::{put_rows, side_by_side};
use nettention_learn::{Known, Unit};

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
    /// That of the numbers that were learned.
    pub range: std::ops::RangeInclusive<f64>,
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
/// `nettention_store` saves it.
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
        listener: &(dyn Fn(Event) -> ControlFlow<()> + Sync),
    ) -> Result<Guesses, Error> {
        let (watch, known) = (Watch::new(Some(&listener)), self.known(data, target)?);
        watch.stage("making features", 0)?;
        self.recipe.ties.check(data.graph)?;
        let neighbours = Neighbours::new(data.graph, self.recipe.ties.clone(), false);
        let features =
            self.recipe.features(self.recipe.own_values(data)?, neighbours.counts().view(), &neighbours)?;
        let groups = (!known.nodes.is_empty()).then(|| groups(data.graph, &known));
        Ok(self.guesses(
            &known,
            self.outputs(&features, &known, groups.as_deref(), &watch)?,
            groups.is_none(),
        ))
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

    pub(crate) fn known(&self, data: &Data, target: &Target) -> Result<Known, Error> {
        Error::unless_one_a_node("labels", target.rows(), data.graph.node_count())?;
        if (target.kind(), target.names()) != (self.kind, &self.names[..]) {
            return Err(Error::Unlike("other labels than these".into()));
        }
        target.check_size()?;
        Ok(Known::of(target, &self.unit))
    }

    fn finish(&self, is_blind: bool) -> &Finish {
        if is_blind { &self.blind_finish } else { &self.finish }
    }

    /// Every node's blended outputs. The known labels are hidden a group at a time; there are no `groups` if the
    /// whole graph has no label.
    pub(crate) fn outputs(
        &self,
        features: &Features,
        known: &Known,
        groups: Option<&[usize]>,
        watch: &Watch,
    ) -> Result<Array2<f32>, Error> {
        if !self.is_sound(features, known.outputs()) {
            return Err(Error::Damaged);
        }
        let mut unseen = Array2::zeros(known.truth.dim());
        let Some(groups) = groups else { return self.with_blanks(features, known, unseen, true, watch) };
        watch.stage("checking the known labels", GROUPS)?;
        for (group, learners) in (0..GROUPS).zip(self.folds.iter().cycle()) {
            let (hidden, visible): (Vec<_>, Vec<_>) =
                (0..known.len() as u32).partition(|&row| groups[row as usize] == group);
            let blended = features.around.kept(&|| {
                let (nodes, visible) = (known.select(&hidden).nodes, known.select(&visible));
                let nearby = features.nearby().of_others(&visible, &nodes)?;
                Ok(self
                    .finish
                    .blend
                    .apply(self.kind, learners.guess(features, &visible, &nodes, nearby.view())?))
            })?;
            put_rows(&mut unseen, &hidden, blended.view());
            watch.step()?;
        }
        self.with_blanks(features, known, unseen, false, watch)
    }

    /// Joins `unseen`, the outputs for the known labels, with the mean outputs of all folds for the other nodes.
    pub(crate) fn with_blanks(
        &self,
        features: &Features,
        known: &Known,
        unseen: Array2<f32>,
        is_blind: bool,
        watch: &Watch,
    ) -> Result<Array2<f32>, Error> {
        watch.stage("guessing", self.folds.len())?;
        let mut is_blank = vec![true; features.inputs.nrows()];
        known.nodes.iter().for_each(|&node| is_blank[node as usize] = false);
        let blank: Vec<u32> = (0..is_blank.len() as u32).filter(|&node| is_blank[node as usize]).collect();
        let nearby = features.around.kept(&|| features.nearby().of_others(known, &blank))?;
        let mut means = Array2::zeros((blank.len(), self.finish.blend.weights.len() * known.outputs()));
        for learners in &self.folds {
            let each =
                || Ok(side_by_side(blank.len(), &learners.guess(features, known, &blank, nearby.view())?));
            means.scaled_add(1.0 / self.folds.len() as f32, &features.around.kept(&each)?);
            watch.step()?;
        }
        let each = means.axis_chunks_iter(Axis(1), known.outputs()).map(|part| part.to_owned()).collect();
        let mut all = Array2::zeros((is_blank.len(), known.outputs()));
        put_rows(&mut all, &known.nodes, unseen.view());
        put_rows(&mut all, &blank, self.finish(is_blind).blend.apply(self.kind, each).view());
        Ok(all)
    }

    /// The answers that every node's `outputs` stand for.
    pub(crate) fn guesses(&self, known: &Known, outputs: Array2<f32>, is_blind: bool) -> Guesses {
        let (intervals, mut doubts) = (&self.finish(is_blind).intervals, vec![None; outputs.nrows()]);
        for (&node, truth) in known.nodes.iter().zip(known.truth.rows()) {
            let guesses = outputs.row(node as usize);
            doubts[node as usize] = Some(match self.kind {
                TargetKind::Class => (1.0 - truth.dot(&guesses)).max(0.0),
                TargetKind::Tags => (&truth - &guesses).fold(0.0, |worst: f32, gap| worst.max(gap.abs())),
                TargetKind::Number => intervals.doubt(guesses[0], truth[0]),
            });
        }
        let range = self.unit.within(f64::MIN)..=self.unit.within(f64::MAX);
        if self.kind != TargetKind::Number {
            return Guesses { probabilities: outputs, numbers: Vec::new(), doubts, range };
        }
        let estimate = |guess: f32| {
            let [low, high] = intervals.around(guess).map(|end| self.unit.number(end));
            Estimate { value: self.unit.number(guess), low, high }
        };
        let numbers = outputs.into_iter().map(estimate).collect();
        Guesses { probabilities: Array2::zeros((doubts.len(), 0)), numbers, doubts, range }
    }
}

/// The group in which each known label is hidden. Its id decides, so that every shard and order of rows agree.
pub(crate) fn groups(graph: &Graph, known: &Known) -> Vec<usize> {
    let lots = lots(graph.ids());
    known.nodes.iter().map(|&node| (lots[node as usize] % GROUPS as u64) as usize).collect()
}
