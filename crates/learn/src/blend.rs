//! One guess from those of several learners, as sure as it has reason to be.

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::TargetKind;
use crate::known::Known;
use crate::matrix::{rows_of, thinned};
use crate::tuned::blend::{LEANING, MOST_VALUES, PARTS, SLOPE_SPREAD};

/// Stretches guesses away from the prior, or shrinks them to it, on the scale of the raw outputs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Calibration {
    centre: Vec<f32>,
    slope: f32,
}

impl Calibration {
    /// The likeliest slope, given guesses that had not seen `known`.
    pub fn fit(guesses: ArrayView2<f32>, known: &Known, prior: &[f32]) -> Self {
        Self::weighing(guesses, known, prior, 1.0)
    }

    /// The same where each label counts as `weight` of one.
    fn weighing(guesses: ArrayView2<f32>, known: &Known, prior: &[f32], weight: f64) -> Self {
        let centre: Vec<f32> = prior.iter().map(|&prior| known.kind.unlink(prior)).collect();
        let with = |power: f64| Self { centre: centre.clone(), slope: power.exp() as f32 };
        let cost = |power: f64| {
            weight * known.loss(with(power).apply(known.kind, guesses.to_owned()).view())
                + (power / SLOPE_SPREAD).powi(2) / 2.0
        };
        // The cost has one valley, so a step that fails in both directions can be halved.
        let (mut power, mut least, mut step) = (0.0, cost(0.0), 0.5);
        while step > 0.01 {
            let mut tried = [power + step, power - step].into_iter().map(|power| (power, cost(power)));
            match tried.find(|&(power, cost)| cost < least && power.abs() < 5.0) {
                Some(better) => (power, least) = better,
                None => step /= 2.0,
            }
        }
        with(power)
    }

    /// The calibrated guesses.
    pub fn apply(&self, kind: TargetKind, mut guesses: Array2<f32>) -> Array2<f32> {
        for mut row in guesses.rows_mut() {
            for (guess, centre) in row.iter_mut().zip(&self.centre) {
                *guess = centre + self.slope * (kind.unlink(*guess) - centre);
            }
            kind.link(row);
        }
        guesses
    }
}

/// A weighted mean of calibrated guesses, calibrated again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Blend {
    learners: Vec<Calibration>,
    /// Each learner's share.
    pub weights: Vec<f32>,
    last: Calibration,
}

impl Blend {
    /// The weights are the mean of all blends, each counted by how likely it makes the labels. So few labels leave
    /// them near the first learner, and many decide alone.
    pub fn fit(guesses: &[Array2<f32>], known: &Known, prior: &[f32]) -> Self {
        Self::weighing(guesses, known, prior, f64::INFINITY)
    }

    /// The same for labels that are worth only so many `independent` ones.
    pub fn weighing(guesses: &[Array2<f32>], known: &Known, prior: &[f32], independent: f64) -> Self {
        let rows = thinned(&Vec::from_iter(0..known.len() as u32), (MOST_VALUES / known.outputs()).max(1000));
        let (known, kind) = (&known.select(&rows), known.kind);
        let worth = (independent / known.len() as f64).min(1.0);
        let calibrate = |guesses: &Array2<f32>| {
            let guesses = rows_of(guesses.view(), &rows);
            let calibration = Calibration::weighing(guesses.view(), known, prior, worth);
            (calibration.apply(kind, guesses), calibration)
        };
        let (guesses, learners): (Vec<_>, Vec<_>) = guesses.iter().map(calibrate).unzip();
        let blends = all_weights(guesses.len());
        let cost = |weights: &Vec<f32>| {
            worth * known.loss(mixed(&guesses, weights).view()) - LEANING * f64::from(weights[0])
        };
        let costs: Vec<f64> = blends.iter().map(cost).collect();
        let least = costs.iter().copied().fold(f64::INFINITY, f64::min);
        let odds: Vec<f32> = costs.iter().map(|cost| (least - cost).exp() as f32).collect();
        let weight = |learner: usize| {
            blends.iter().zip(&odds).map(|(weights, odds)| weights[learner] * odds).sum::<f32>()
                / odds.iter().sum::<f32>()
        };
        let weights: Vec<f32> = (0..guesses.len()).map(weight).collect();
        let last = Calibration::weighing(mixed(&guesses, &weights).view(), known, prior, worth);
        Self { learners, weights, last }
    }

    /// The same, but no guess is stretched away from the prior.
    pub fn unstretched(mut self) -> Self {
        self.learners.iter_mut().chain([&mut self.last]).for_each(|each| each.slope = each.slope.min(1.0));
        self
    }

    /// One guess from each learner's.
    pub fn apply(&self, kind: TargetKind, guesses: Vec<Array2<f32>>) -> Array2<f32> {
        let calibrated =
            guesses.into_iter().zip(&self.learners).map(|(guesses, learner)| learner.apply(kind, guesses));
        self.last.apply(kind, mixed(&calibrated.collect::<Vec<_>>(), &self.weights))
    }

    /// For each learner, how far the blend's raw output moves with its own.
    pub fn gains(&self) -> Vec<f32> {
        self.learners
            .iter()
            .zip(&self.weights)
            .map(|(learner, weight)| weight * learner.slope * self.last.slope)
            .collect()
    }

    /// Whether a stored blend is of so many learners.
    pub fn fits(&self, learners: usize) -> bool {
        self.learners.len() == learners && self.weights.len() == learners
    }
}

fn mixed(guesses: &[Array2<f32>], weights: &[f32]) -> Array2<f32> {
    let mut sum = Array2::zeros(guesses[0].dim());
    guesses.iter().zip(weights).for_each(|(guesses, &weight)| sum.scaled_add(weight, guesses));
    sum
}

/// Every way to share [`PARTS`] among the learners.
fn all_weights(learners: usize) -> Vec<Vec<f32>> {
    let all = PARTS[usize::from(learners > 3)];
    let digits =
        |number: usize| (0..learners as u32).map(move |place| number / (all + 1).pow(place) % (all + 1));
    let whole = (0..(all + 1).pow(learners as u32)).filter(|&number| digits(number).sum::<usize>() == all);
    whole.map(|number| digits(number).map(|parts| parts as f32 / all as f32).collect()).collect()
}
