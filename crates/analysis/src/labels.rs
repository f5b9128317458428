//! Guessing the labels that are missing.

use std::collections::{BTreeMap, HashSet};

use ndarray::{Array2, ArrayView2, ArrayViewMut1, Axis};
use nettention_eval::{Classifier, MAX_CLASSES, metrics};
use nettention_random::stream;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::Serialize;

use crate::Error;

const FOLDS: usize = 5;
/// More labelled nodes than this are sampled, keeping every class.
const MOST_LABELLED: usize = 50_000;
/// Fewer guesses than this say too little about how sure the classifier should be.
const FEWEST_TO_CALIBRATE: usize = 50;
const POWERS: [f32; 10] = [1.0, 0.6, 0.8, 1.15, 1.3, 1.5, 1.75, 2.0, 2.5, 3.0];

/// How well known labels were guessed, each by a classifier that had not seen it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CrossValidation {
    /// The number of folds: five, or one a node if there are fewer.
    pub folds: usize,
    /// The labelled nodes that took part: all, or a sample of about 50,000.
    pub nodes: usize,
    /// The share guessed right, which is also Micro-F1.
    pub accuracy: f64,
    /// The mean of the classes' F1.
    pub macro_f1: f64,
    /// The accuracy of always guessing the commonest label.
    pub commonest: f64,
}

/// The protocol's classifier with a cross-validated score, and probabilities calibrated on the same folds.
#[derive(Clone, Debug)]
pub struct LabelFiller {
    classifier: Classifier,
    /// One-vs-rest probabilities are raised to this power and scaled to sum to 1.
    power: f32,
    score: CrossValidation,
}

impl LabelFiller {
    /// Refuses labels that [`fit`](Self::fit) would refuse whatever the vectors.
    pub fn check(labels: &[Option<usize>]) -> Result<(), Error> {
        match labels.iter().flatten().collect::<HashSet<_>>().len() {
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
        let known = sample_by_class(labels, seed);
        let fit = |examples: Vec<(usize, usize)>| {
            let (rows, classes): (Vec<usize>, Vec<usize>) = examples.into_iter().unzip();
            Classifier::fit(vectors.select(Axis(0), &rows).view(), &classes)
        };
        let folds = FOLDS.min(known.len());
        let try_fold = |fold: usize| {
            let (test, train): (Vec<_>, Vec<_>) =
                known.iter().enumerate().partition(|(at, _)| at % folds == fold);
            let classifier = fit(train.into_iter().map(|(_, example)| *example).collect())?;
            let (rows, truth): (Vec<usize>, Vec<usize>) =
                test.into_iter().map(|(_, example)| *example).unzip();
            Trial::new(&classifier, vectors.select(Axis(0), &rows).view(), truth)
        };
        let trials = (0..folds).into_par_iter().map(try_fold).collect::<Result<Vec<_>, Error>>()?;
        let score = cross_validation(&trials)?;
        let loss = |at: &usize| trials.iter().map(|trial| trial.losses[*at]).sum::<f64>();
        let likeliest = (0..POWERS.len()).min_by(|a, b| loss(a).total_cmp(&loss(b)));
        let power = likeliest.filter(|_| known.len() >= FEWEST_TO_CALIBRATE).map_or(1.0, |at| POWERS[at]);
        Ok(Self { classifier: fit(known)?, power, score })
    }

    /// What to expect of its guesses, if the unlabelled nodes are like the labelled ones.
    pub fn score(&self) -> CrossValidation {
        self.score
    }

    /// The labels that it saw, ascending: the columns of [`Self::probabilities`].
    pub fn classes(&self) -> &[usize] {
        self.classifier.classes()
    }

    /// `[rows, classes]`, where each row sums to 1.
    pub fn probabilities(&self, vectors: ArrayView2<f32>) -> Result<Array2<f32>, Error> {
        let mut probabilities = self.classifier.probabilities(vectors)?;
        probabilities.rows_mut().into_iter().for_each(|row| sharpen(row, self.power));
        Ok(probabilities)
    }
}

/// One fold's test nodes.
struct Trial {
    truth: Vec<usize>,
    guesses: Vec<usize>,
    /// The negated log-likelihood of the truth under each of [`POWERS`].
    losses: [f64; POWERS.len()],
}

impl Trial {
    fn new(classifier: &Classifier, vectors: ArrayView2<f32>, truth: Vec<usize>) -> Result<Self, Error> {
        let probabilities = classifier.probabilities(vectors)?;
        let mut losses = [0.0; POWERS.len()];
        for (row, class) in probabilities.rows().into_iter().zip(&truth) {
            let Ok(column) = classifier.classes().binary_search(class) else { continue };
            for (loss, power) in losses.iter_mut().zip(POWERS) {
                let mut row = row.to_owned();
                sharpen(row.view_mut(), power);
                *loss -= f64::from(row[column].max(f32::MIN_POSITIVE)).ln();
            }
        }
        Ok(Self { truth, guesses: classifier.predict(vectors)?, losses })
    }
}

fn sharpen(mut probabilities: ArrayViewMut1<f32>, power: f32) {
    probabilities.mapv_inplace(|probability| probability.powf(power));
    probabilities /= probabilities.sum();
}

/// Rows and their labels, shuffled within each class, so that dealing them out gives stratified folds.
fn sample_by_class(labels: &[Option<usize>], seed: u64) -> Vec<(usize, usize)> {
    let mut known: Vec<_> =
        labels.iter().enumerate().filter_map(|(row, label)| Some((row, (*label)?))).collect();
    known.shuffle(&mut stream(seed, "folds", 0));
    let (mut classes, mut seen) = (HashSet::new(), 0);
    known.retain(|&(_, class)| {
        seen += 1;
        classes.insert(class) || seen <= MOST_LABELLED
    });
    known.sort_by_key(|&(_, class)| class);
    known
}

fn cross_validation(trials: &[Trial]) -> Result<CrossValidation, Error> {
    let truth: Vec<usize> = trials.iter().flat_map(|trial| trial.truth.clone()).collect();
    let guesses: Vec<usize> = trials.iter().flat_map(|trial| trial.guesses.clone()).collect();
    let f1 = metrics::f1(&truth, &guesses)?;
    let mut counts = BTreeMap::new();
    truth.iter().for_each(|class| *counts.entry(class).or_insert(0.0) += 1.0);
    let commonest = counts.into_values().fold(0.0, f64::max) / truth.len() as f64;
    Ok(CrossValidation {
        folds: trials.len(),
        nodes: truth.len(),
        accuracy: f1.micro,
        macro_f1: f1.macro_,
        commonest,
    })
}
