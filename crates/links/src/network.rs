//! The small network that corrects a fixed blend of signals.

use ndarray::{Array2, Axis};
use nettention_events::Watch;
use nettention_nn::{Activation, Init, Mlp};
use nettention_random::{Stream, stream};
use nettention_tensor::{Group, Params, Tape, Var};
use nettention_train::{Loop, Optimiser, Schedule};
use rand::Rng;
use rand::distributions::{Distribution, WeightedIndex};
use serde::{Deserialize, Serialize};

use crate::examples::Examples;
use crate::settings::FEWEST_QUESTIONS;
use crate::settings::network::{BATCH, DECAY, EPOCHS, HIDDEN, PLAIN, RATE, SAMPLE, STEPS};
use crate::{Error, LinkRanker};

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

    /// What to add to the blend of `ranker`, so that the softmax of candidates that compete favours the held-out edges.
    /// `None` if there are too few to learn from.
    pub fn fit(splits: &[Vec<Examples>], ranker: &LinkRanker, watch: &Watch) -> Result<Option<Self>, Error> {
        let usable = splits.iter().flatten().filter(|examples| !examples.wrong.is_empty());
        let usable = Vec::from_iter(
            usable.filter_map(|examples| Some((examples, WeightedIndex::new(&examples.gains).ok()?))),
        );
        let questions: usize = usable.iter().map(|(examples, _)| examples.questions).sum();
        if questions < FEWEST_QUESTIONS {
            return Ok(None);
        }
        let (width, mut rng) = (ranker.scorer.width, stream(ranker.seed, "target scorer", 0));
        let right: usize = usable.iter().map(|(examples, _)| examples.gains.len()).sum();
        let (group, most_steps) = match ranker.shape.is_plain() {
            // Each edge is found from both ends.
            true => ((right / 2).clamp(BATCH.1, PLAIN.0), PLAIN.1),
            false => (BATCH.1, STEPS.1),
        };
        let draw = |rng: &mut Stream, groups: usize| {
            let mut rows = Vec::with_capacity(groups * group * width);
            for _ in 0..groups {
                let (Examples { right, wrong, .. }, by_gain) = &usable[rng.gen_range(0..usable.len())];
                rows.extend(&right[by_gain.sample(rng) * width..][..width]);
                (1..group).for_each(|_| {
                    rows.extend(&wrong[rng.gen_range(0..wrong.len() / width) * width..][..width])
                });
            }
            rows
        };
        let sample =
            Array2::from_shape_vec((SAMPLE * BATCH.0 * group, width), draw(&mut rng, SAMPLE * BATCH.0))
                .expect("whole rows");
        let means = sample.mean_axis(Axis(0)).expect("the sample has rows").to_vec();
        // A signal that never varied was never learned, and stays out.
        let scales = sample
            .std_axis(Axis(0), 0.0)
            .mapv(|spread| if spread < 1e-4 { 0.0 } else { spread.max(0.1).recip() });
        let network = Self::new(&[width, HIDDEN, 1], means, scales.to_vec(), &mut rng);

        let steps = (EPOCHS * right / BATCH.0).clamp(STEPS.0, most_steps);
        let adam = Optimiser::adam(network.group, RATE).with_weight_decay(DECAY / questions as f32);
        let training = Loop::new("training the ranker", steps).schedule(Schedule::LinearDecay);
        let mut params = network.params.clone();
        training.watched(watch.observer()).minimise(&mut params, adam, |step| {
            let (rows, mut tape) = (draw(&mut rng, BATCH.0), step.tape());
            let blends = Vec::from_iter(rows.chunks(width).map(|row| [ranker.scorer.blend.of(row)]));
            let (blends, corrections) = (tape.constant(blends.into()), network.forward(&mut tape, &rows));
            let logits = tape.add(blends, corrections);
            let logits = tape.reshape(logits, (BATCH.0, group));
            let loss = tape.cross_entropy(logits, &[0; BATCH.0]);
            step.descend(tape, loss)
        })?;
        Ok(Some(Self { params, ..network }))
    }

    /// The same with further signals at the end, which it ignores.
    pub fn widened(self, inputs: usize) -> Result<Self, &'static str> {
        let mut stored = Stored::from(self);
        stored.widths[0] = inputs;
        stored.means.resize(inputs, 0.0);
        stored.scales.resize(inputs, 0.0);
        stored.weights[0].resize(inputs * stored.widths[1], 0.0);
        stored.try_into()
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
