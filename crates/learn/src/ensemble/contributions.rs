//! Each feature's part in each answer.

use ndarray::{Array2, ArrayView2, ArrayViewMut1, Axis};

use super::Ensemble;
use super::member::Member;
use crate::squash::Squash;
use crate::{Error, TargetKind};

/// The points between the usual row and the asked one at which the network's slopes are taken.
const SLOPE_POINTS: usize = 3;

impl Ensemble {
    /// `[rows, features]`: how far each feature moves a row's guess for `outputs[row]` from the usual one. A row's
    /// contributions add up to that difference, on the `scale` that turns an output and its guess into an answer.
    ///
    /// A linear model's are its terms, a tree's the changes along the row's path (Saabas, 2014), and the network's its
    /// integrated gradients (Sundararajan et al., 2017). They are blended as the guesses are, and what the curve from
    /// odds to chances leaves over is shared by their sizes.
    ///
    /// # Errors
    /// As [`Self::guess`].
    pub fn contributions(
        &self,
        features: ArrayView2<f32>,
        outputs: &[usize],
        scale: impl Fn(usize, f32) -> f64,
    ) -> Result<Array2<f64>, Error> {
        let (guesses, mut all) = (self.guess(features)?, Array2::<f32>::zeros(features.dim()));
        let gains = self.blend.as_ref().map_or(vec![1.0], |blend| blend.gains());
        for (member, gain) in self.members.iter().zip(gains) {
            all.scaled_add(gain, &self.raw_contributions(member, features, outputs)?);
        }
        let mut all = all.mapv(f64::from);
        for ((mut parts, guesses), &output) in all.rows_mut().into_iter().zip(guesses.rows()).zip(outputs) {
            let (usual, guess) = (self.usual[output], guesses[output]);
            settle(self.kind, parts.view_mut(), usual.into(), guess.into());
            let end = if (guess - usual).abs() > 1e-6 { guess } else { usual + 1e-4 };
            parts *= (scale(output, end) - scale(output, usual)) / (f64::from(end) - f64::from(usual));
        }
        Ok(all)
    }

    /// On the scale of the log-odds, or of the number.
    fn raw_contributions(
        &self,
        member: &Member,
        features: ArrayView2<f32>,
        outputs: &[usize],
    ) -> Result<Array2<f32>, Error> {
        let spread = |squash: &Squash, parts: Array2<f32>| {
            let mut all = Array2::zeros(features.dim());
            squash
                .columns()
                .zip(parts.columns())
                .for_each(|(column, parts)| all.column_mut(column).scaled_add(1.0, &parts));
            all
        };
        Ok(match member {
            Member::Linear { squash, linear } => {
                spread(squash, squash.apply(features) * linear.weights.t().select(Axis(0), outputs))
            }
            Member::Trees { forest, means } => forest.contributions(means.view(), features, outputs),
            Member::Network { squash, network } => {
                let (inputs, mut slopes) =
                    (squash.apply(features), Array2::zeros((features.nrows(), squash.columns().len())));
                for point in (0..SLOPE_POINTS).map(|point| (point as f32 + 0.5) / SLOPE_POINTS as f32) {
                    let at_point = network.slopes(&inputs * point, self.kind, self.usual.len(), outputs)?;
                    slopes.scaled_add(1.0 / SLOPE_POINTS as f32, &at_point);
                }
                spread(squash, inputs * slopes)
            }
            // It reads one column, which is given the whole difference.
            Member::Repeat(repeat) => {
                Array2::from_shape_fn(features.dim(), |(_, column)| f32::from(column == repeat.column))
            }
        })
    }
}

/// Brings raw contributions to the scale of the answer, so that they add up to `answer - usual`.
pub fn settle(kind: TargetKind, mut parts: ArrayViewMut1<f64>, usual: f64, answer: f64) {
    if kind != TargetKind::Number {
        let log_odds = |chance: f64| (chance.max(1e-7) / (1.0 - chance).max(1e-7)).ln();
        let rise = log_odds(answer) - log_odds(usual);
        parts *= if rise.abs() > 1e-4 { (answer - usual) / rise } else { usual * (1.0 - usual) };
    }
    let (left, size) = (answer - usual - parts.sum(), parts.fold(0.0, |size, part| size + part.abs()));
    if size > 0.0 {
        parts.mapv_inplace(|part| part + left * part.abs() / size);
    }
}
