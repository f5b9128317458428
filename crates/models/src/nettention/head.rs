//! The last step: weighs a node's parts, and projects them together to the wanted dimension.

use ndarray::{Array2, ArrayView2, s};
use nettention_tensor::kernel::product;
use nettention_tensor::linalg::eigen;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::dense::rotation;

/// Hubs past this multiple of the mean degree would have vectors of their degree alone.
const MAX_DEGREE_RATIO: f32 = 9.0;
/// Added to every node's, since one with few edges so far may still gain some.
const PRIOR_DEGREE_RATIO: f32 = 0.5;

/// The weight of each part of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Weights {
    pub walk: f32,
    pub attribute: f32,
    pub structure: f32,
    pub degree: f32,
}

impl Weights {
    pub fn in_order(self) -> [f32; 4] {
        [self.walk, self.attribute, self.structure, self.degree]
    }

    /// All but the walk's, which sets the scale.
    pub fn searched(&mut self) -> [&mut f32; 3] {
        [&mut self.attribute, &mut self.structure, &mut self.degree]
    }
}

/// One coordinate that brings well-linked nodes together, since they are the likeliest to gain links.
pub(super) fn degree_coordinate(strength: f32, mean_strength: f32) -> f32 {
    ((strength / mean_strength).min(MAX_DEGREE_RATIO) + PRIOR_DEGREE_RATIO).sqrt()
}

/// The parts side by side, weighted.
pub(super) fn join(parts: [ArrayView2<f32>; 4], weights: Weights) -> Array2<f32> {
    let mut joined = Array2::zeros((parts[0].nrows(), parts.iter().map(ArrayView2::ncols).sum()));
    let mut left = 0;
    for (part, weight) in parts.iter().zip(weights.in_order()) {
        joined.slice_mut(s![.., left..left + part.ncols()]).scaled_add(weight, part);
        left += part.ncols();
    }
    joined
}

/// The map to `dim` columns that best keeps the inner products of a sample of joined rows.
pub(super) fn fit_projection(joined: &Array2<f32>, dim: usize, seed: u64) -> Result<Array2<f32>, Error> {
    let axes = eigen(product(joined.t(), joined.view()).view())?;
    let leading = axes.vectors.slice(s![.., ..dim.min(joined.ncols())]);
    if leading.ncols() == dim && axes.values[dim - 1] > 1e-6 * axes.values[0] {
        return Ok(leading.as_standard_layout().into_owned());
    }
    // Too few directions for the columns: spread them, so that no column is empty.
    Ok(product(leading, rotation(leading.ncols(), dim, seed)?.view()))
}
