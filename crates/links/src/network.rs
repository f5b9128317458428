//! The small network that corrects a fixed blend of signals.

use ndarray::Array2;
use nettention_nn::{Activation, Init, Mlp};
use nettention_random::{Stream, stream};
use nettention_tensor::{Group, Params, Tape, Var};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "StoredCorrection", try_from = "StoredCorrection")]
pub struct Correction {
    pub params: Params,
    pub group: Group,
    layers: Mlp,
    widths: Vec<usize>,
    means: Vec<f32>,
    scales: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
struct StoredCorrection {
    widths: Vec<usize>,
    means: Vec<f32>,
    scales: Vec<f32>,
    /// Each layer's weights, then its biases, row-major.
    weights: Vec<Vec<f32>>,
}

impl Correction {
    /// An input is `(signal - mean) * scale`, and `widths` runs from the signals to the one output.
    pub fn new(widths: &[usize], means: Vec<f32>, scales: Vec<f32>, rng: &mut Stream) -> Self {
        let mut params = Params::new();
        let group = params.group();
        let layers = Mlp::new(&mut Init::new(&mut params, group, rng), "scorer", widths, Activation::Relu);
        Self { params, group, layers, widths: widths.to_vec(), means, scales }
    }

    pub fn inputs(&self) -> usize {
        self.means.len()
    }

    /// A column with one correction for each row of `signals`.
    pub fn forward(&self, tape: &mut Tape, mut signals: Array2<f32>) -> Var {
        for row in signals.as_slice_mut().expect("the rows are contiguous").chunks_exact_mut(self.inputs()) {
            for ((value, mean), scale) in row.iter_mut().zip(&self.means).zip(&self.scales) {
                *value = (*value - mean) * scale;
            }
        }
        let inputs = tape.constant(signals);
        self.layers.forward(tape, inputs)
    }

    pub fn of(&self, signals: Array2<f32>) -> Vec<f32> {
        if signals.is_empty() {
            return Vec::new();
        }
        let mut tape = Tape::new(&self.params, &[]);
        let corrections = self.forward(&mut tape, signals);
        tape.value(corrections).iter().copied().collect()
    }
}

impl From<Correction> for StoredCorrection {
    fn from(Correction { params, widths, means, scales, .. }: Correction) -> Self {
        let weights = params.handles().map(|param| params.get(param).iter().copied().collect()).collect();
        Self { widths, means, scales, weights }
    }
}

impl TryFrom<StoredCorrection> for Correction {
    type Error = &'static str;

    fn try_from(
        StoredCorrection { widths, means, scales, weights }: StoredCorrection,
    ) -> Result<Self, Self::Error> {
        let sizes = widths.windows(2).flat_map(|pair| [pair[0].saturating_mul(pair[1]), pair[1]]);
        let ends = widths.len() > 1
            && [means.len(), scales.len(), 1] == [widths[0], widths[0], widths[widths.len() - 1]];
        if !ends || widths.contains(&0) || !sizes.eq(weights.iter().map(Vec::len)) {
            return Err("the network's weights do not fit its layers");
        }
        let mut correction = Self::new(&widths, means, scales, &mut stream(0, "replaced weights", 0));
        for (param, values) in correction.params.handles().zip(weights) {
            correction.params.get_mut(param).into_slice().expect("row-major").copy_from_slice(&values);
        }
        Ok(correction)
    }
}
