use std::ops::ControlFlow;

use linfa::Dataset;
use ndarray::{Array1, Array2, ArrayView2, Axis, Ix1};
use nettention_random::stream;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::classifier::checked_classes;
use crate::error::{at_least, one_label_a_row};
use crate::rows::unit_rows;
use crate::{Classifier, Error, F1, metrics};

/// The shares of the labelled nodes that the papers train on.
pub const SHARES: [f64; 3] = [0.1, 0.3, 0.5];
/// The random splits behind each score of [`classification`].
pub const TRIALS: usize = 10;
/// With more labelled nodes than this, [`classification`] and [`clustering`](crate::clustering) use a random sample of this size.
pub const MAX_SCORED: usize = 50_000;

/// The mean F1 of a [`Classifier`] over [`TRIALS`] random splits, each training on `share` of the labelled nodes
/// (rounded down, but at least one) and testing on the others. Nodes without a label take no part.
/// The crate's front page has an example.
///
/// # Errors
/// If there is not one label a row, a labelled row is not finite, there are under two labelled nodes or over
/// [`MAX_CLASSES`](crate::MAX_CLASSES) classes, or `share` is not between 0 and 1.
pub fn classification(
    vectors: ArrayView2<f32>,
    labels: &[Option<usize>],
    share: f64,
    seed: u64,
) -> Result<F1, Error> {
    let f1 = classification_while(vectors, labels, share, seed, &|| ControlFlow::Continue(()))?;
    Ok(f1.expect("nothing stops it"))
}

/// [`classification`] that asks `go_on` after each trial, and gives `None` if that breaks.
pub(crate) fn classification_while(
    vectors: ArrayView2<f32>,
    labels: &[Option<usize>],
    share: f64,
    seed: u64,
    go_on: &(dyn Fn() -> ControlFlow<()> + Sync),
) -> Result<Option<F1>, Error> {
    let (unit, labels) = scored_nodes(vectors, labels, seed)?;
    mean_of_trials(labels.len(), share, seed, go_on, |train, test| {
        let pick = |from: &[usize], nodes: &[usize]| nodes.iter().map(|&node| from[node]).collect::<Vec<_>>();
        let classifier = Classifier::fit_unit(unit.select(Axis(0), train).view(), &pick(&labels, train))?;
        metrics::f1(&pick(&labels, test), &pick(&classifier.predict_unit(unit.view()), test))
    })
}

/// The mean of `score` over the [`split`]s of `count` nodes, or `None` if `go_on` breaks.
pub(crate) fn mean_of_trials(
    count: usize,
    share: f64,
    seed: u64,
    go_on: &(dyn Fn() -> ControlFlow<()> + Sync),
    score: impl Fn(&[usize], &[usize]) -> Result<F1, Error> + Sync,
) -> Result<Option<F1>, Error> {
    if !(share > 0.0 && share < 1.0) {
        return Err(Error::Range { name: "the training share", value: share, range: "between 0 and 1" });
    }
    let trial = |trial: usize| {
        let (train, test) = split(count, share, seed, trial);
        let f1 = score(&train, &test);
        go_on().is_continue().then_some(f1)
    };
    let Some(scores) = (0..TRIALS).into_par_iter().map(trial).collect::<Option<Vec<_>>>() else {
        return Ok(None);
    };
    let scores = scores.into_iter().collect::<Result<Vec<F1>, Error>>()?;
    let mean = |score: fn(&F1) -> f64| scores.iter().map(score).sum::<f64>() / TRIALS as f64;
    Ok(Some(F1 { micro: mean(|f1| f1.micro), macro_: mean(|f1| f1.macro_) }))
}

/// The NMI that random clusters of the classes' sizes have with the labels, as the mean of [`TRIALS`] draws.
///
/// # Errors
/// If no node has a label.
pub fn chance_nmi(labels: &[Option<usize>], seed: u64) -> Result<f64, Error> {
    let mut labels: Vec<usize> = labels.iter().flatten().copied().collect();
    labels.shuffle(&mut stream(seed, "chance nodes", 0));
    labels.truncate(MAX_SCORED);
    let trial = |trial: usize| {
        let mut clusters = labels.clone();
        clusters.shuffle(&mut stream(seed, "chance clusters", trial as u64));
        metrics::nmi(&labels, &clusters)
    };
    Ok((0..TRIALS).map(trial).sum::<Result<f64, Error>>()? / TRIALS as f64)
}

/// The training and test positions among `count` labelled nodes in one trial of [`classification`], for scoring
/// another classifier on the same splits. With two nodes or more, neither side is empty.
pub fn split(count: usize, share: f64, seed: u64, trial: usize) -> (Vec<usize>, Vec<usize>) {
    let mut train: Vec<usize> = (0..count).collect();
    train.shuffle(&mut stream(seed, "classification split", trial as u64));
    let test = train.split_off(((share * count as f64) as usize).max(1).min(count.saturating_sub(1)));
    (train, test)
}

/// The labelled rows as a linfa data set, in the double precision that its solvers need.
///
/// # Errors
/// If there is not one label a row, or a labelled row is not finite.
pub fn dataset(
    vectors: ArrayView2<f32>,
    labels: &[Option<usize>],
) -> Result<Dataset<f64, usize, Ix1>, Error> {
    let (nodes, labels): (Vec<usize>, Vec<usize>) = labelled(vectors, labels)?.into_iter().unzip();
    Ok(Dataset::new(vectors.select(Axis(0), &nodes).mapv(f64::from), Array1::from(labels)))
}

fn labelled(vectors: ArrayView2<f32>, labels: &[Option<usize>]) -> Result<Vec<(usize, usize)>, Error> {
    one_label_a_row(labels.len(), vectors.nrows())?;
    Ok(labels.iter().enumerate().filter_map(|(node, label)| Some((node, (*label)?))).collect())
}

pub(crate) fn scored_nodes(
    vectors: ArrayView2<f32>,
    labels: &[Option<usize>],
    seed: u64,
) -> Result<(Array2<f32>, Vec<usize>), Error> {
    let (unit, labels) = sampled_rows(vectors, labelled(vectors, labels)?, seed)?;
    checked_classes(&labels)?;
    Ok((unit, labels))
}

/// The unit rows and the labels of at most [`MAX_SCORED`] of `nodes`.
pub(crate) fn sampled_rows<L: Clone>(
    vectors: ArrayView2<f32>,
    mut nodes: Vec<(usize, L)>,
    seed: u64,
) -> Result<(Array2<f32>, Vec<L>), Error> {
    at_least(2, nodes.len(), "labelled nodes")?;
    at_least(1, vectors.ncols(), "column")?;
    if nodes.len() > MAX_SCORED {
        nodes = nodes.partial_shuffle(&mut stream(seed, "scored nodes", 0), MAX_SCORED).0.to_vec();
    }
    let (nodes, labels): (Vec<usize>, Vec<L>) = nodes.into_iter().unzip();
    Ok((unit_rows(vectors, nodes.into_iter())?, labels))
}
