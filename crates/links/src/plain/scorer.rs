//! The log-odds that a candidate is a missing edge: a fixed blend, plus a small network's correction.

use ndarray::{Array2, ArrayView1, Axis};
use nettention_graph::Graph;
use nettention_random::stream;
use nettention_tensor::Tape;
use nettention_train::{Descent, Optimiser};
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::features::{ADAMIC_ADAR, COSINE, COUNT};
use super::finder::{Candidates, PairFinder};
use crate::Error;
use crate::network::Correction;

/// Wrong candidates kept as examples, for all sources together.
const WRONG_EXAMPLES: usize = 400_000;
const FEWEST_EXAMPLES: usize = 10;
/// Right and wrong examples in a batch.
const BATCH: (usize, usize) = (64, 704);
const EPOCHS: usize = 30;
const STEPS: (usize, usize) = (200, 3000);
const WIDTHS: [usize; 4] = [COUNT, 32, 32, 1];
const RATE: f32 = 0.01;
/// The weight decay is this over the number of right examples.
const DECAY: f32 = 0.3;

/// The features of candidates that are hidden edges, and of a sample of those that are not.
pub struct Examples {
    right: Array2<f32>,
    wrong: Array2<f32>,
    /// The number of wrong candidates before sampling.
    all_wrong: usize,
}

impl Examples {
    /// A candidate of `finder` is right if `known` has its edge.
    pub fn collect(
        finder: PairFinder,
        known: &Graph,
        sources: &[u32],
        seed: u64,
        progress: &dyn Fn(usize, usize) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let mut rng = stream(seed, "link examples", 0);

        let (mut right, mut wrong, mut all_wrong) = (Vec::new(), Vec::<[f32; COUNT]>::new(), 0);
        let keep = |some: Candidates| {
            for (&(source, target), row) in some.pairs.iter().zip(some.features.rows()) {
                let row = || std::array::from_fn(|column| row[column]);
                if known.has_edge(source, target) {
                    right.push(row());
                    continue;
                }
                // Reservoir sampling.
                all_wrong += 1;
                if wrong.len() < WRONG_EXAMPLES {
                    wrong.push(row());
                } else if let Some(place) = wrong.get_mut(rng.gen_range(0..all_wrong)) {
                    *place = row();
                }
            }
        };
        finder.sweep(sources, 0, false, |some| some, keep, progress)?;
        Ok(Self { right: right.into(), wrong: wrong.into(), all_wrong })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scorer {
    correction: Option<Correction>,
    /// Undoes the batches' excess of right examples.
    offset: f32,
}

impl Scorer {
    pub fn fixed() -> Self {
        Self { correction: None, offset: 0.0 }
    }

    /// The number of features that its network takes.
    pub fn inputs(&self) -> Option<usize> {
        self.correction.as_ref().map(Correction::inputs)
    }

    /// `None` if there are too few examples of either kind.
    pub fn learn(examples: Examples, seed: u64) -> Result<Option<Self>, Error> {
        let Examples { right, wrong, all_wrong } = examples;
        if right.nrows().min(wrong.nrows()) < FEWEST_EXAMPLES {
            return Ok(None);
        }
        let mut rng = stream(seed, "link scorer", 0);
        let means = (0..COUNT).map(|at| right.column(at).sum() / right.nrows() as f32).collect();
        let scales = (0..COUNT).map(|at| right.column(at).std(0.0).max(0.05).recip()).collect();
        let offset = (right.nrows() as f32 / all_wrong as f32 * BATCH.1 as f32 / BATCH.0 as f32).ln();
        let mut correction = Correction::new(&WIDTHS, means, scales, &mut rng);
        let group = correction.group;

        let steps = (EPOCHS * right.nrows() / BATCH.0).clamp(STEPS.0, STEPS.1);
        let mut adam = Optimiser::adam(group, RATE).with_weight_decay(DECAY / right.nrows() as f32);
        // The loss of a logit is softplus(-logit) if its example is right, and softplus(logit) if it is wrong.
        let signs =
            Array2::from_shape_fn((BATCH.0 + BATCH.1, 1), |(row, _)| if row < BATCH.0 { -1.0 } else { 1.0 });
        for step in 0..steps {
            let mut batch = Array2::zeros((signs.len(), COUNT));
            for (at, mut row) in batch.rows_mut().into_iter().enumerate() {
                let from = if at < BATCH.0 { &right } else { &wrong };
                row.assign(&from.row(rng.gen_range(0..from.nrows())));
            }
            let mut tape = Tape::new(&correction.params, &[group]);
            let blends = tape.constant(batch.map_axis(Axis(1), blend).insert_axis(Axis(1)));
            let (corrections, signs) = (correction.forward(&mut tape, batch), tape.input(&signs));
            let logits = tape.add(blends, corrections);
            let against = tape.mul(logits, signs);
            let loss = tape.mean_softplus(against);
            adam.set_rate(RATE * (1.0 - step as f32 / steps as f32));
            Descent::of(tape, loss, "link scorer", step)?.apply(&mut correction.params, [&mut adam])?;
        }
        Ok(Some(Self { correction: Some(correction), offset }))
    }

    pub fn log_odds(&self, features: &Array2<f32>) -> Vec<f32> {
        let blends = features.rows().into_iter().map(blend);
        let Some(correction) = &self.correction else { return blends.collect() };
        blends
            .zip(correction.of(features.clone()))
            .map(|(blend, change)| blend + change + self.offset)
            .collect()
    }
}

fn blend(features: ArrayView1<f32>) -> f32 {
    3.0 * features[COSINE] + 2.0 * features[ADAMIC_ADAR] - 5.0
}
