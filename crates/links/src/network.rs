//! The small network that corrects a fixed blend of signals.

use ndarray::{Array2, Axis};
use nettention_events::Watch;
use nettention_nn::{Activation, Init, Mlp};
use nettention_random::{Stream, stream};
use nettention_tensor::{Group, Params, Tape, Var};
use nettention_train::{Descent, Optimiser};
use rand::Rng;
use rand::distributions::{Distribution, WeightedIndex};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::examples::Examples;
use crate::scorer::Scorer;
use crate::settings::FEWEST_QUESTIONS;
use crate::settings::network::{BATCH, DECAY, EPOCHS, HIDDEN, RATE, STEPS};

/// Batches that the inputs' means and scales are taken from.
const SAMPLE: usize = 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct Network {
    params: Params,
    group: Group,
    layers: Mlp,
    widths: Vec<usize>,
    means: Vec<f32>,
    scales: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    widths: Vec<usize>,
    means: Vec<f32>,
    scales: Vec<f32>,
    /// Each layer's weights, then its biases, row-major.
    weights: Vec<Vec<f32>>,
}

impl Network {
    /// An input is `(signal - mean) * scale`, and `widths` runs from the signals to the one output.
    fn new(widths: &[usize], means: Vec<f32>, scales: Vec<f32>, rng: &mut Stream) -> Self {
        let mut params = Params::new();
        let group = params.group();
        let layers = Mlp::new(&mut Init::new(&mut params, group, rng), "scorer", widths, Activation::Relu);
        Self { params, group, layers, widths: widths.to_vec(), means, scales }
    }

    /// What to add to the blend of `scorer`, so that the softmax of candidates that compete favours the held-out edges.
    /// `None` if there are too few to learn from.
    pub fn fit(
        splits: &[Vec<Examples>],
        scorer: &Scorer,
        seed: u64,
        watch: &Watch,
    ) -> Result<Option<Self>, Error> {
        let usable = splits.iter().flatten().filter(|examples| !examples.wrong.is_empty());
        let usable = Vec::from_iter(
            usable.filter_map(|examples| Some((examples, WeightedIndex::new(&examples.gains).ok()?))),
        );
        let questions: usize = usable.iter().map(|(examples, _)| examples.questions).sum();
        if questions < FEWEST_QUESTIONS {
            return Ok(None);
        }
        let (width, mut rng) = (scorer.width, stream(seed, "target scorer", 0));
        let draw = |rng: &mut Stream, groups: usize| {
            let mut rows = Vec::with_capacity(groups * BATCH.1 * width);
            for _ in 0..groups {
                let (Examples { right, wrong, .. }, by_gain) = &usable[rng.gen_range(0..usable.len())];
                rows.extend(&right[by_gain.sample(rng) * width..][..width]);
                (1..BATCH.1).for_each(|_| {
                    rows.extend(&wrong[rng.gen_range(0..wrong.len() / width) * width..][..width])
                });
            }
            rows
        };
        let sample =
            Array2::from_shape_vec((SAMPLE * BATCH.0 * BATCH.1, width), draw(&mut rng, SAMPLE * BATCH.0))
                .expect("whole rows");
        let means = sample.mean_axis(Axis(0)).expect("the sample has rows").to_vec();
        // A signal that never varied was never learned, and stays out.
        let scales = sample
            .std_axis(Axis(0), 0.0)
            .mapv(|spread| if spread < 1e-4 { 0.0 } else { spread.max(0.1).recip() });
        let mut network = Self::new(&[width, HIDDEN, 1], means, scales.to_vec(), &mut rng);

        let right: usize = usable.iter().map(|(examples, _)| examples.gains.len()).sum();
        let steps = (EPOCHS * right / BATCH.0).clamp(STEPS.0, STEPS.1);
        let mut adam = Optimiser::adam(network.group, RATE).with_weight_decay(DECAY / questions as f32);
        for step in 0..steps {
            watch.reach("training the ranker", step, steps)?;
            let rows = draw(&mut rng, BATCH.0);
            let mut tape = Tape::new(&network.params, &[network.group]);
            let blends = Vec::from_iter(rows.chunks(width).map(|row| [scorer.blend.of(row)]));
            let (blends, corrections) = (tape.constant(blends.into()), network.forward(&mut tape, &rows));
            let logits = tape.add(blends, corrections);
            let logits = tape.reshape(logits, BATCH);
            let loss = tape.cross_entropy(logits, &[0; BATCH.0]);
            adam.set_rate(RATE * (1.0 - step as f32 / steps as f32));
            Descent::of(tape, loss, "link scorer", step)?.apply(&mut network.params, [&mut adam])?;
        }
        Ok(Some(network))
    }

    pub fn inputs(&self) -> usize {
        self.means.len()
    }

    /// Whether this signal varied in training.
    pub fn weighs(&self, column: usize) -> bool {
        self.scales.get(column).is_some_and(|&scale| scale != 0.0)
    }

    /// A column with one correction for each row of `signals`.
    fn forward(&self, tape: &mut Tape, signals: &[f32]) -> Var {
        let mut inputs = signals.to_vec();
        for row in inputs.chunks_exact_mut(self.inputs()) {
            for ((value, mean), scale) in row.iter_mut().zip(&self.means).zip(&self.scales) {
                *value = (*value - mean) * scale;
            }
        }
        let shape = (signals.len() / self.inputs(), self.inputs());
        let inputs = tape.constant(Array2::from_shape_vec(shape, inputs).expect("whole rows"));
        self.layers.forward(tape, inputs)
    }

    pub fn of(&self, signals: &[f32]) -> Vec<f32> {
        let mut tape = Tape::new(&self.params, &[]);
        let corrections = self.forward(&mut tape, signals);
        tape.value(corrections).iter().copied().collect()
    }
}

impl From<Network> for Stored {
    fn from(Network { params, widths, means, scales, .. }: Network) -> Self {
        let weights = params.handles().map(|param| params.get(param).iter().copied().collect()).collect();
        Self { widths, means, scales, weights }
    }
}

impl TryFrom<Stored> for Network {
    type Error = &'static str;

    fn try_from(Stored { widths, means, scales, weights }: Stored) -> Result<Self, Self::Error> {
        let sizes = widths.windows(2).flat_map(|pair| [pair[0].saturating_mul(pair[1]), pair[1]]);
        let ends = widths.len() > 1
            && [means.len(), scales.len(), 1] == [widths[0], widths[0], widths[widths.len() - 1]];
        if !ends || widths.contains(&0) || !sizes.eq(weights.iter().map(Vec::len)) {
            return Err("the network's weights do not fit its layers");
        }
        let mut network = Self::new(&widths, means, scales, &mut stream(0, "replaced weights", 0));
        for (param, values) in network.params.handles().zip(weights) {
            network.params.get_mut(param).into_slice().expect("row-major").copy_from_slice(&values);
        }
        Ok(network)
    }
}
