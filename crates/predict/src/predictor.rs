//! What learning leaves: all that it takes to guess the same column in another graph.

use std::ops::ControlFlow;

use ndarray::{Array2, s};
use nettention_events::{Event, Watch};
use nettention_graph::Graph;
use nettention_learn::{Blend, Intervals, Known, Unit};
use serde::{Deserialize, Serialize};

use crate::data::nodes_of;
use crate::explanation::{Explanation, Scene};
use crate::features::{Neighbours, Recipe, lots};
use crate::guard::Guard;
use crate::learners::Learners;
use crate::run::Run;
use crate::{
    Account, Assessment, Data, Error, Estimate, Options, Prediction, Reason, Target, TargetKind,
    without_columns,
};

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
    /// Each node's main reasons, if [`Options::why`] asked.
    pub reasons: Vec<Vec<Reason>>,
    /// The whole account that [`Options::of`] asked for.
    pub account: Option<Account>,
    /// Why a saved predictor's score does not hold for these guesses, if it does not.
    pub outdated: Option<String>,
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
    /// The kinds of node that had a label.
    #[serde(default)]
    pub(crate) kinds: Vec<String>,
    /// The columns of the nodes that gave the label away.
    #[serde(default)]
    pub(crate) left_out: Vec<String>,
    pub(crate) recipe: Recipe,
    pub(crate) folds: Vec<Learners>,
    pub(crate) finish: Finish,
    /// For a graph in which no label is known, where learners that lean on nearby labels deserve less trust.
    pub(crate) blind_finish: Finish,
    pub(crate) assessment: Assessment,
    /// Format 1 has none.
    pub(crate) explanation: Option<Explanation>,
    #[serde(default)]
    pub(crate) guard: Guard,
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

    /// The same for a file of format 1, which kept the kinds of node that had a label beside it.
    #[doc(hidden)]
    pub fn for_kinds(self, kinds: Vec<String>) -> Self {
        Self { kinds: [self.kinds, kinds].concat(), ..self }
    }

    /// [`Self::apply_with`] the default options.
    ///
    /// # Errors
    /// The same.
    pub fn apply(
        &self,
        data: &Data,
        target: &Target,
        listener: &(dyn Fn(Event) -> ControlFlow<()> + Sync),
    ) -> Result<Guesses, Error> {
        self.apply_with(data, target, &Options::default(), listener)
    }

    /// Guesses without training. The graph's attributes and vectors must be made as they were for learning. The known
    /// labels of `target` are evidence for the others; its names begin with those that were learned.
    ///
    /// # Errors
    /// [`Error::Unlike`] for other fields, labels, direction or types, and [`Error::Drifted`] if a column that mattered
    /// is now blank or in other units.
    pub fn apply_with(
        &self,
        data: &Data,
        target: &Target,
        options: &Options,
        listener: &(dyn Fn(Event) -> ControlFlow<()> + Sync),
    ) -> Result<Guesses, Error> {
        let (watch, known) = (&Watch::new(Some(&listener)), self.known(data.graph, target)?);
        watch.stage("making features", 0)?;
        self.recipe.ties.check(data.graph)?;
        let graph = without_columns(data.graph, &self.left_out);
        let data = &data.of_graph(&graph);
        let (totals, nodes) =
            (self.recipe.edges.totals(data), self.nodes(data.graph, &data.labelled_kinds(target)));
        let features = self.recipe.start(data, &totals)?;
        let drift = self.guard.drift(&self.guard.samples(data, &self.recipe, &totals, &nodes, &known));
        let outdated = match drift {
            Some(error) if !options.allow_drift => return Err(error),
            Some(error) => Some(error.to_string()),
            None => self.guard.later(data, &totals),
        };

        let neighbours = &Neighbours::new(data.graph, self.recipe.ties.clone(), false);
        let (counts, is_blind) = (neighbours.counts(self.recipe.constants.sampled), known.is_empty());
        let groups = (!is_blind).then(|| self.groups(data.graph, &known));
        let mut run = Run::new(features, counts.into(), known, groups);
        self.complete(&mut run, neighbours, watch)?;
        let mut guesses = Guesses { outdated, ..self.guesses(&run.known, run.outputs.to_owned(), is_blind) };
        if options.why || options.of.is_some() {
            let (scene, anew) = (Scene::new(data, neighbours, &totals, &run, nodes)?, &mut None);
            let explanation = match &self.explanation {
                // Without labels, the answers rest on other things than they did.
                Some(stored) if !is_blind => stored,
                _ => anew.insert(Explanation::fit(&scene, self, options, watch)?.0),
            };
            explanation.explain(&scene, self, target, options, &mut guesses, watch)?;
        }
        Ok(guesses)
    }

    /// The column `label` with these guesses in its blanks, for the nodes of the kinds that have or had labels.
    pub fn prediction(&self, label: &str, data: &Data, target: &Target, guesses: &Guesses) -> Prediction {
        Prediction::new(
            label,
            target,
            self.nodes(data.graph, &data.labelled_kinds(target)),
            guesses,
            &self.assessment,
        )
    }

    /// The nodes of the kinds that it learned from, and of `kinds`.
    pub(crate) fn nodes(&self, graph: &Graph, kinds: &[String]) -> Vec<u32> {
        nodes_of(graph, &[&self.kinds[..], kinds].concat())
    }

    fn is_sound(&self) -> bool {
        let (recipe, outputs) = (&self.recipe, self.names.len().max(1));
        let fits = |learners: &Learners| {
            learners.fit_together(recipe, outputs)
                && self.finish.blend.fits(learners.count())
                && self.blind_finish.blend.fits(learners.count())
        };
        !self.folds.is_empty()
            && recipe.constants.are_sound()
            && recipe.edges.is_sound()
            && self.folds.iter().all(fits)
            && recipe.boosted.iter().all(|&output| output < outputs)
    }

    /// The labels, without the classes and tags that it never learned.
    pub(crate) fn known(&self, graph: &Graph, target: &Target) -> Result<Known, Error> {
        Error::unless_one_a_node("labels", target.rows(), graph.node_count())?;
        if target.kind() != self.kind || !target.names().starts_with(&self.names) {
            return Err(Error::Unlike("other labels than these".into()));
        }
        if !self.is_sound() {
            return Err(Error::Damaged);
        }
        target.check_size()?;
        let all = Known::of(target, &self.unit);
        let known = Known { truth: all.truth.slice(s![.., ..self.names.len().max(1)]).to_owned(), ..all };
        let is_learned =
            |&row: &u32| self.kind != TargetKind::Class || known.truth.row(row as usize).sum() > 0.0;
        Ok(known.select(&Vec::from_iter((0..known.len() as u32).filter(is_learned))))
    }

    /// The group in which each known label is hidden. Its id decides, so that every shard and order of rows agree.
    pub(crate) fn groups(&self, graph: &Graph, known: &Known) -> Vec<usize> {
        let (lots, groups) = (lots(graph.ids()), self.recipe.constants.groups as u64);
        known.nodes.iter().map(|&node| (lots[node as usize] % groups) as usize).collect()
    }

    pub(crate) fn finish(&self, is_blind: bool) -> &Finish {
        if is_blind { &self.blind_finish } else { &self.finish }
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
        let estimate = |guess: f32| {
            let [low, high] = intervals.around(guess).map(|end| self.unit.number(end));
            Estimate { value: self.unit.number(guess), low, high }
        };
        let (probabilities, numbers) = match self.kind {
            TargetKind::Number => {
                (Array2::zeros((doubts.len(), 0)), outputs.into_iter().map(estimate).collect())
            }
            _ => (outputs, Vec::new()),
        };
        Guesses { probabilities, numbers, doubts, range, reasons: Vec::new(), account: None, outdated: None }
    }
}
