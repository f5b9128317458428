//! One coordinate that brings well-linked nodes together, since they are the likeliest to gain links.

use ndarray::{Array2, ArrayView2};
use nettention_graph::Graph;
use serde::{Deserialize, Serialize};

use super::part::{Frame, Part, Restore, Widths};
use crate::inputs::mean_strength;
use crate::model::rounds::Block;
use crate::nettention::constants::surroundings::*;
use crate::{Error, Stored};

/// In multiples of the mean strength.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Ratios {
    /// Hubs past it would have vectors of their degree alone.
    most: f32,
    /// Added to every node's, since one with few edges so far may still gain some.
    prior: f32,
}

/// Format 1 did not store them.
const FORMAT_1: Ratios = Ratios { most: 9.0, prior: 0.5 };

#[derive(Debug)]
pub(crate) struct Degree {
    mean_strength: f32,
    ratios: Ratios,
}

impl Degree {
    pub fn fit(graph: &Graph) -> Self {
        Self {
            mean_strength: mean_strength(graph),
            ratios: Ratios { most: MOST_DEGREE, prior: PRIOR_DEGREE },
        }
    }

    pub fn coordinate(&self, strength: f32) -> f32 {
        ((strength / self.mean_strength).min(self.ratios.most) + self.ratios.prior).sqrt()
    }
}

impl Part for Degree {
    fn name(&self) -> &'static str {
        "degree"
    }

    fn widths(&self, _roomy: bool) -> Widths {
        Widths { own: 0, state: 1, code: 1 }
    }

    fn rounds(&self, _depth: usize) -> usize {
        1
    }

    fn advance(&self, mut block: Block) {
        block
            .next
            .iter_mut()
            .zip(block.strengths)
            .for_each(|(next, &strength)| *next = self.coordinate(strength));
    }

    fn code(&self, _own: ArrayView2<f32>, state: ArrayView2<f32>) -> Array2<f32> {
        state.to_owned()
    }

    fn store(&self, stored: &mut Stored) {
        stored.put_value("mean_strength", self.mean_strength);
        stored.put_value("degree.ratios", self.ratios);
    }
}

impl Restore for Degree {
    fn restore(stored: &mut Stored, _frame: Frame) -> Result<Option<Self>, Error> {
        let ratios = stored.take_value_or("degree.ratios", FORMAT_1)?;
        if !(ratios.most > 0.0 && ratios.prior >= 0.0) {
            return Err(Error::Damaged(format!("the degree has {ratios:?}")));
        }
        Ok(Some(Self { mean_strength: stored.take_positive("mean_strength")?, ratios }))
    }
}
