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
pub fn classification(
    vectors: ArrayView2<f32>,
    labels: &[Option<usize>],
    share: f64,
    seed: u64,
) -> Result<F1, Error> {
    if !(share > 0.0 && share < 1.0) {
        return Err(Error::Range { name: "the training share", value: share, range: "between 0 and 1" });
    }
    let (unit, labels) = scored_nodes(vectors, labels, seed)?;
    let trial = |trial: usize| {
        let (train, test) = &split(labels.len(), share, seed, trial);
        let pick = |from: &[usize], nodes: &[usize]| nodes.iter().map(|&node| from[node]).collect::<Vec<_>>();
        let classifier = Classifier::fit_unit(unit.select(Axis(0), train).view(), &pick(&labels, train))?;
        metrics::f1(&pick(&labels, test), &pick(&classifier.predict_unit(unit.view()), test))
    };
    let scores = (0..TRIALS).into_par_iter().map(trial).collect::<Result<Vec<F1>, Error>>()?;
    let mean = |score: fn(&F1) -> f64| scores.iter().map(score).sum::<f64>() / TRIALS as f64;
    Ok(F1 { micro: mean(|f1| f1.micro), macro_: mean(|f1| f1.macro_) })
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
    let mut nodes = labelled(vectors, labels)?;
    at_least(2, nodes.len(), "labelled nodes")?;
    at_least(1, vectors.ncols(), "column")?;
    if nodes.len() > MAX_SCORED {
        nodes = nodes.partial_shuffle(&mut stream(seed, "scored nodes", 0), MAX_SCORED).0.to_vec();
    }
    let (nodes, labels): (Vec<usize>, Vec<usize>) = nodes.into_iter().unzip();
    checked_classes(&labels)?;
    Ok((unit_rows(vectors, nodes.into_iter())?, labels))
}
