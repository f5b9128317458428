//! The value of a candidate in a ranking: a weighted sum of its signals, and perhaps a network's correction.

use serde::{Deserialize, Serialize};

use crate::network::Network;

/// Rows in one product.
const BLOCK: usize = 8192;

/// Some columns with their weights, and a constant.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Blend(pub Vec<(usize, f32)>, pub f32);

impl Blend {
    #[inline]
    pub fn of(&self, row: &[f32]) -> f32 {
        self.0.iter().fold(0.0, |sum, &(column, weight)| sum + weight * row[column]) + self.1
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scorer {
    /// The number of signals.
    pub width: usize,
    pub blend: Blend,
    /// Too small to do more than order the rows that `blend` ties.
    pub tie_break: Blend,
    pub network: Option<Network>,
}

impl Scorer {
    pub fn new(width: usize, blend: Blend) -> Self {
        Self { width, blend, tie_break: Blend::default(), network: None }
    }

    /// One value for each row of `signals`.
    pub fn values(&self, signals: &[f32]) -> Vec<f32> {
        let blended = signals.chunks(self.width).map(|row| self.blend.of(row) + self.tie_break.of(row));
        let Some(network) = &self.network else { return blended.collect() };
        let corrections = signals.chunks(BLOCK * self.width).flat_map(|rows| network.of(rows));
        blended.zip(corrections).map(|(value, by)| value + by).collect()
    }

    /// Whether a saved one takes this many signals.
    pub fn fits(&self, width: usize) -> bool {
        self.width == width
            && self.blend.0.iter().chain(&self.tie_break.0).all(|term| term.0 < width)
            && self.network.as_ref().is_none_or(|network| network.inputs() == width)
    }
}
