//! The learners on a plain matrix of features: tried on earlier examples, tested on later ones, then fitted to all.

mod contributions;
mod fitter;
mod member;
mod tested;
mod trial;
mod tuned;

pub use contributions::settle;
use member::Member;
use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};
pub use tested::{Lineup, Tested};
pub use trial::{Problem, Trial};

use crate::Amounts;
use crate::{Blend, Error, Intervals, TargetKind};

/// Linear models, boosted trees and a network, blended; or the simple model among them, where that tested better.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ensemble {
    kind: TargetKind,
    width: usize,
    members: Vec<Member>,
    /// `None` for a member that answers as it is.
    blend: Option<Blend>,
    intervals: Intervals,
    amounts: Option<Amounts>,
    /// The mean guess of the latest examples, from which contributions count.
    usual: Vec<f32>,
}

impl Ensemble {
    /// For each row of `features`, the probabilities, or the number in its [`Unit`](crate::Unit).
    ///
    /// # Errors
    /// If a stored ensemble does not fit together, or the features have another width than it learned from.
    pub fn guess(&self, features: ArrayView2<f32>) -> Result<Array2<f32>, Error> {
        let outputs = self.usual.len();
        let is_sound = features.ncols() == self.width
            && self.blend.as_ref().map_or(self.members.len() == 1, |blend| blend.fits(self.members.len()))
            && !self.members.is_empty()
            && self.members.iter().all(|member| member.fits(self.width, outputs));
        if !is_sound {
            return Err(Error::Damaged);
        }
        let each = self.members.iter().map(|member| member.guess(self.kind, outputs, features));
        Ok(blended(self.blend.as_ref(), self.kind, self.amounts, each.collect::<Result<_, _>>()?))
    }

    /// The ends of an interval that should hold four true numbers in five.
    pub fn interval(&self, guess: f32) -> [f32; 2] {
        interval(&self.intervals, self.amounts.as_ref(), guess)
    }

    /// For a known number, how wrong it looks, from 0 to 1.
    pub fn doubt(&self, guess: f32, truth: f32) -> f32 {
        let bend = |value: f32| self.amounts.map_or(value, |amounts| amounts.bent(value));
        self.intervals.doubt(bend(guess), bend(truth))
    }

    /// The mean guess for each output.
    pub fn usual(&self) -> &[f32] {
        &self.usual
    }
}

fn blended(
    blend: Option<&Blend>,
    kind: TargetKind,
    amounts: Option<Amounts>,
    mut each: Vec<Array2<f32>>,
) -> Array2<f32> {
    match (blend, amounts) {
        (Some(blend), Some(amounts)) => blend.apply(kind, each).mapv_into(|guess| guess.max(amounts.zero)),
        (Some(blend), None) => blend.apply(kind, each),
        (None, _) => each.swap_remove(0),
    }
}

/// The errors of amounts grow with them, so their intervals are kept on the scale of a logarithm.
fn interval(intervals: &Intervals, amounts: Option<&Amounts>, guess: f32) -> [f32; 2] {
    match amounts {
        Some(amounts) => intervals.around(amounts.bent(guess)).map(|end| amounts.unbent(end)),
        None => intervals.around(guess),
    }
}
