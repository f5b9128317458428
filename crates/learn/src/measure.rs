//! How good guesses are.

use ndarray::{Array2, ArrayView2};
use nettention_eval::metrics::{Ranking, ranking};
use serde::{Deserialize, Serialize};

use crate::TargetKind;
use crate::known::Known;
use crate::matrix::{column_means, largest};

const CALIBRATION_BINS: usize = 10;

/// The measure that suits a column. More is better, and 1 is perfect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Measure {
    /// For two classes: the area under the ROC curve.
    Auc,
    /// For more classes: the share guessed right.
    Accuracy,
    /// For a number: the share of its variance that is explained.
    R2,
    /// For tags: the F1 over all pairs of a node and a tag.
    MicroF1,
}

impl std::fmt::Display for Measure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Auc => "AUC",
            Self::Accuracy => "accuracy",
            Self::R2 => "R²",
            Self::MicroF1 => "Micro-F1",
        })
    }
}

impl Known {
    /// The measure that suits these labels.
    pub fn measure(&self) -> Measure {
        match self.kind {
            TargetKind::Class if self.is_binary() => Measure::Auc,
            TargetKind::Class => Measure::Accuracy,
            TargetKind::Number => Measure::R2,
            TargetKind::Tags => Measure::MicroF1,
        }
    }

    /// The guesses, a row for each label, by [`Self::measure`].
    pub fn score(&self, guesses: ArrayView2<f32>) -> f64 {
        match self.measure() {
            Measure::Auc => self.ranking(guesses).map_or(0.5, |ranking| ranking.auc),
            Measure::Accuracy | Measure::MicroF1 => self.f1(guesses).0,
            Measure::R2 => {
                let (truth, mean) = (self.truth.column(0), self.prior()[0]);
                let errors: f64 =
                    truth.iter().zip(guesses).map(|(truth, guess)| f64::from(truth - guess).powi(2)).sum();
                1.0 - errors
                    / truth.iter().map(|truth| f64::from(truth - mean).powi(2)).sum::<f64>().max(1e-12)
            }
        }
    }

    /// The one guess for all that suits these labels best: the commonest, or their mean.
    pub fn commonest(&self) -> Array2<f32> {
        let prior = self.prior();
        Array2::from_shape_fn(self.truth.dim(), |(_, output)| prior[output])
    }

    /// How far the score of guesses that know nothing strays from that of [`Self::commonest`].
    pub fn noise(&self) -> f64 {
        let count = self.len() as f64;
        match self.measure() {
            Measure::Auc => {
                let share = f64::from(column_means(self.truth.view())[0]);
                (12.0 * count * share * (1.0 - share)).sqrt().recip()
            }
            Measure::R2 => 2.0 / count + 0.002,
            Measure::Accuracy | Measure::MicroF1 => {
                let share = self.score(self.commonest().view());
                (share * (1.0 - share) / count).sqrt()
            }
        }
    }

    /// Micro-F1, which for classes is the accuracy, and Macro-F1 over the labels that are true or guessed.
    pub fn f1(&self, guesses: ArrayView2<f32>) -> (f64, f64) {
        let mut hits = vec![0.0; self.outputs()];
        let mut mentions: Vec<f64> =
            self.truth.columns().into_iter().map(|column| column.sum().into()).collect();
        for (truth, guesses) in self.truth.rows().into_iter().zip(guesses.rows()) {
            for label in self.kind.chosen(guesses) {
                hits[label] += f64::from(truth[label]);
                mentions[label] += 1.0;
            }
        }
        let each: Vec<f64> = hits
            .iter()
            .zip(&mentions)
            .filter(|pair| *pair.1 > 0.0)
            .map(|(hits, all)| 2.0 * hits / all)
            .collect();
        (
            2.0 * hits.iter().sum::<f64>() / mentions.iter().sum::<f64>(),
            each.iter().sum::<f64>() / each.len() as f64,
        )
    }

    /// The rarer of two classes.
    pub fn rarer(&self) -> usize {
        usize::from(2.0 * self.truth.column(1).sum() <= self.len() as f32)
    }

    /// How well the rarer class is put first, if both occur.
    pub fn ranking(&self, guesses: ArrayView2<f32>) -> Option<Ranking> {
        let (rarer, mut sides) = (self.rarer(), [Vec::new(), Vec::new()]);
        for (&truth, &guess) in self.truth.column(rarer).iter().zip(guesses.column(rarer)) {
            sides[usize::from(truth > 0.0)].push(f64::from(guess));
        }
        ranking(&sides[1], &sides[0]).ok()
    }

    /// The mean gap between stated probabilities and how often they came true, in ten equally wide bins. It is
    /// taken over the rarer of two classes, the likeliest of more, or every tag.
    pub fn calibration_error(&self, guesses: ArrayView2<f32>) -> f64 {
        let (mut gaps, mut count) = ([0.0; CALIBRATION_BINS], 0.0);
        for (truth, guesses) in self.truth.rows().into_iter().zip(guesses.rows()) {
            let stated = match self.measure() {
                Measure::Auc => 1..2,
                Measure::Accuracy => largest(guesses)..largest(guesses) + 1,
                _ => 0..truth.len(),
            };
            for label in stated {
                let bin = ((guesses[label] * CALIBRATION_BINS as f32) as usize).min(CALIBRATION_BINS - 1);
                gaps[bin] += f64::from(guesses[label] - truth[label]);
                count += 1.0;
            }
        }
        gaps.iter().map(|gap| gap.abs()).sum::<f64>() / count
    }
}
