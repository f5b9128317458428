//! One learner of an ensemble.

use ndarray::{Array2, ArrayView2};
use nettention_store::Matrix;
use serde::{Deserialize, Serialize};

use crate::squash::Squash;
use crate::{Error, Forest, Known, Linear, Network, TargetKind};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Member {
    Linear {
        squash: Squash,
        linear: Linear,
    },
    /// `means` are those of [`Forest::branch_means`].
    Trees {
        forest: Forest,
        means: Matrix,
    },
    Network {
        squash: Squash,
        network: Network,
    },
    Repeat(Repeat),
}

/// Answers what one column says: the same outcome in the window before.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Repeat {
    pub column: usize,
    /// The answer is `intercept + slope * value`.
    intercept: f32,
    slope: f32,
    blank: f32,
}

impl Repeat {
    /// A number is repeated by the given line from the column's unit to the outputs'. A yes or no becomes the chance
    /// that followed it in `known`.
    pub fn fit(features: ArrayView2<f32>, known: &Known, column: usize, line: [f32; 2]) -> Self {
        let blank = known.prior()[known.outputs() - 1];
        let chance = |value: f32| {
            let alike = Vec::from_iter(
                (0..)
                    .zip(&known.nodes)
                    .filter(|pair| features[[*pair.1 as usize, column]] == value)
                    .map(|pair| pair.0),
            );
            known.select(&alike).prior()[1]
        };
        let [intercept, slope] =
            if known.kind == TargetKind::Number { line } else { [chance(0.0), chance(1.0) - chance(0.0)] };
        Self { column, intercept, slope, blank }
    }

    pub fn guess(&self, value: f32) -> f32 {
        if value.is_nan() { self.blank } else { self.intercept + self.slope * value }
    }
}

impl Member {
    pub fn guess(
        &self,
        kind: TargetKind,
        outputs: usize,
        features: ArrayView2<f32>,
    ) -> Result<Array2<f32>, Error> {
        Ok(match self {
            Self::Linear { squash, linear } => linear.guess(kind, squash.apply(features).view()),
            Self::Trees { forest, .. } => forest.guess(kind, features),
            Self::Network { squash, network } => {
                network.guess(squash.apply(features).view(), kind, outputs)?
            }
            Self::Repeat(repeat) => Array2::from_shape_fn((features.nrows(), outputs), |(row, output)| {
                let guess = repeat.guess(features[[row, repeat.column]]);
                if output + 1 == outputs { guess } else { 1.0 - guess }
            }),
        })
    }

    /// Whether a stored member can read rows of `width` columns into so many outputs.
    pub fn fits(&self, width: usize, outputs: usize) -> bool {
        let reads = |squash: &Squash| squash.columns().all(|column| column < width);
        match self {
            Self::Linear { squash, linear } => {
                reads(squash)
                    && linear.weights.dim() == (squash.columns().len(), outputs)
                    && linear.intercepts.len() == outputs
            }
            Self::Trees { forest, means } => forest.fits(width, outputs) && means.dim() == forest.branches(),
            Self::Network { squash, .. } => reads(squash),
            Self::Repeat(repeat) => repeat.column < width,
        }
    }
}
