//! The linear learner alone, which needs nothing but vectors.

use ndarray::{Array2, ArrayView2, Axis};
use nettention_tensor::kernel::normalise_rows;
use rayon::prelude::*;

use crate::data::check_finite;
use crate::{Error, Target, TargetKind};
use nettention_learn::Calibration;
use nettention_learn::Linear;
use nettention_learn::matrix::{put_rows, rows_of, thinned};
use nettention_learn::stratified;
use nettention_learn::{Known, Unit};
use nettention_split::Split;

const FOLDS: usize = 5;
/// More labels than this are sampled for the score.
const MOST_SCORED: usize = 50_000;
/// Fewer guesses than this say too little about how sure the model should be.
const FEWEST_TO_CALIBRATE: usize = 50;
const BLOCK: usize = 1 << 14;

/// How well known labels were guessed, each by a model that had not seen it.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct ProbeScore {
    /// The number of folds: five, or one a node if there are fewer.
    pub folds: usize,
    /// The labelled nodes that took part.
    pub nodes: usize,
    /// The share guessed right; Micro-F1 where nodes have several labels.
    pub accuracy: f64,
    /// The mean of the labels' F1.
    pub macro_f1: f64,
    /// The Micro-F1 of always guessing the commonest label.
    pub commonest: f64,
}

/// Logistic regression for each class or tag apart, with C = 10 on rows that it brings to unit length. Its
/// probabilities are calibrated on the folds that score it.
///
/// ```
/// use nettention_predict::{Probe, Target};
///
/// let vectors = ndarray::array![[1.0, 0.1], [0.1, 1.0], [0.9, 0.0]];
/// let target = Target::classes(vec!["red".into(), "blue".into()], [Some(0), Some(1), None])?;
/// assert!(Probe::fit(vectors.view(), &target, 0)?.probabilities(vectors.view())?[[2, 0]] > 0.5);
/// # Ok::<(), nettention_predict::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Probe {
    kind: TargetKind,
    linear: Linear,
    calibration: Option<Calibration>,
    score: ProbeScore,
}

impl Probe {
    /// Refuses a column that [`Self::fit`] would refuse whatever the vectors.
    ///
    /// # Errors
    /// If it holds numbers, fewer than two labels, or only one value.
    pub fn check(target: &Target) -> Result<(), Error> {
        if target.kind() == TargetKind::Number {
            return Err(Error::NumberForProbe);
        }
        target.check_learnable(2)
    }

    /// Learns the classes or tags of `target`. `seed` draws the folds.
    ///
    /// # Errors
    /// Those of [`Self::check`], and if the vectors are not finite or not one for each label.
    pub fn fit(vectors: ArrayView2<f32>, target: &Target, seed: u64) -> Result<Self, Error> {
        Error::unless_one_a_node("vectors", vectors.nrows(), target.rows())?;
        Self::check(target)?;
        let (mut known, kind) = (stratified(&Known::of(target, &Unit::of(target)), seed), target.kind());
        check_finite(vectors)?;
        let rows = unit_rows(rows_of(vectors, &known.nodes));
        known.nodes = (0..known.len() as u32).collect();
        let scored = known.select(&thinned(&known.nodes, MOST_SCORED));
        let folds = FOLDS.min(scored.len());
        let trial = |fold: usize| {
            let Split { train: seen, test: hidden, .. } = Split::fold(scored.len(), folds, fold);
            let linear = Linear::fit(rows.view(), &scored.select(&seen))?;
            Ok((linear.guess(kind, rows_of(rows.view(), &scored.select(&hidden).nodes).view()), hidden))
        };
        let mut unseen = Array2::zeros(scored.truth.dim());
        for (guesses, hidden) in (0..folds).into_par_iter().map(trial).collect::<Result<Vec<_>, Error>>()? {
            put_rows(&mut unseen, &hidden, guesses.view());
        }
        let ((accuracy, macro_f1), commonest) =
            (scored.f1(unseen.view()), scored.f1(scored.commonest().view()).0);
        // Around even odds, so that it changes no guess that was scored.
        let even = vec![0.5; known.outputs()];
        let calibration =
            (scored.len() >= FEWEST_TO_CALIBRATE).then(|| Calibration::fit(unseen.view(), &scored, &even));
        let score = ProbeScore { folds, nodes: scored.len(), accuracy, macro_f1, commonest };
        Ok(Self { kind, linear: Linear::fit(rows.view(), &known)?, calibration, score })
    }

    /// What to expect of its guesses, if the blank nodes are like the labelled ones.
    pub fn score(&self) -> ProbeScore {
        self.score
    }

    /// `[rows, classes or tags]`.
    ///
    /// # Errors
    /// If the vectors are not finite, or of another width than it learned from.
    pub fn probabilities(&self, vectors: ArrayView2<f32>) -> Result<Array2<f32>, Error> {
        let (width, outputs) = self.linear.weights.dim();
        if vectors.ncols() != width {
            return Err(nettention_eval::Error::Width { expected: width, found: vectors.ncols() }.into());
        }
        check_finite(vectors)?;
        let mut all = Array2::zeros((0, outputs));
        for block in vectors.axis_chunks_iter(Axis(0), BLOCK) {
            let mut guesses =
                self.linear.guess(self.kind, unit_rows(block.as_standard_layout().into_owned()).view());
            if let Some(calibration) = &self.calibration {
                guesses = calibration.apply(self.kind, guesses);
            }
            all.append(Axis(0), guesses.view()).expect("blocks are equally wide");
        }
        Ok(all)
    }
}

fn unit_rows(mut rows: Array2<f32>) -> Array2<f32> {
    // First to the largest value, so that no square leaves the range.
    for mut row in rows.rows_mut() {
        row /= row.fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
    }
    normalise_rows(&mut rows);
    rows
}
