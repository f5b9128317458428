//! Guessing the labels that are missing, with the linear learner of `nettention_predict`.

use std::collections::BTreeSet;

use ndarray::{Array2, ArrayView2};
use nettention_eval::MAX_CLASSES;
use nettention_predict::{Probe, ProbeScore, Target};
use serde::Serialize;

use crate::Error;

/// How well known labels were guessed, each by a classifier that had not seen it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CrossValidation {
    /// The number of folds: five, or one a node if there are fewer.
    pub folds: usize,
    /// The labelled nodes that took part: all, or a sample of 50,000.
    pub nodes: usize,
    /// The share guessed right, which is also Micro-F1; Micro-F1 where nodes have several labels.
    pub accuracy: f64,
    /// The mean of the classes' F1.
    pub macro_f1: f64,
    /// The accuracy of always guessing the commonest label.
    pub commonest: f64,
}

impl From<ProbeScore> for CrossValidation {
    fn from(ProbeScore { folds, nodes, micro_f1, macro_f1, commonest, .. }: ProbeScore) -> Self {
        Self { folds, nodes, accuracy: micro_f1, macro_f1, commonest }
    }
}

/// The protocol's classifier with a cross-validated score, and probabilities calibrated on the same folds.
#[derive(Clone, Debug)]
pub struct LabelFiller {
    probe: Probe,
    classes: Vec<usize>,
}

impl LabelFiller {
    /// Refuses labels that [`fit`](Self::fit) would refuse whatever the vectors.
    pub fn check(labels: &[Option<usize>]) -> Result<(), Error> {
        match distinct(labels).len() {
            found @ ..2 => Err(Error::TooFewClasses { found }),
            2..=MAX_CLASSES => Ok(()),
            found => Err(nettention_eval::Error::TooManyClasses { found, limit: MAX_CLASSES }.into()),
        }
    }

    /// Learns from the rows that have a label.
    pub fn fit(vectors: ArrayView2<f32>, labels: &[Option<usize>], seed: u64) -> Result<Self, Error> {
        if labels.len() != vectors.nrows() {
            return Err(Error::Rows { rows: vectors.nrows(), nodes: labels.len() });
        }
        Self::check(labels)?;
        let classes = distinct(labels);
        let position =
            |label: &Option<usize>| classes.binary_search(label.as_ref()?).ok().map(|at| at as u32);
        let target =
            Target::classes(classes.iter().map(usize::to_string).collect(), labels.iter().map(position));
        let probe = target.and_then(|target| Probe::fit(vectors, &target, seed)).map_err(about_vectors)?;
        Ok(Self { probe, classes })
    }

    /// What to expect of its guesses, if the unlabelled nodes are like the labelled ones.
    pub fn score(&self) -> CrossValidation {
        self.probe.score().into()
    }

    /// The labels that it saw, ascending: the columns of [`Self::probabilities`].
    pub fn classes(&self) -> &[usize] {
        &self.classes
    }

    /// `[rows, classes]`, where each row sums to 1.
    pub fn probabilities(&self, vectors: ArrayView2<f32>) -> Result<Array2<f32>, Error> {
        self.probe.probabilities(vectors).map_err(about_vectors)
    }
}

fn distinct(labels: &[Option<usize>]) -> Vec<usize> {
    labels.iter().flatten().copied().collect::<BTreeSet<_>>().into_iter().collect()
}

fn about_vectors(error: nettention_predict::Error) -> Error {
    match error {
        nettention_predict::Error::Eval(reason) => reason.into(),
        nettention_predict::Error::NotFinite { node, .. } => Error::NotFinite { row: node },
        error => unreachable!("the labels were checked: {error}"),
    }
}
