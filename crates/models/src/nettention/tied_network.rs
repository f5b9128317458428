//! The tuned preset's changes to the paper's network: a walk reads its nodes' attribute codes, which ties the two
//! autoencoders together, and training starts from plain smoothing.

use ndarray::Array2;
use nettention_graph::{Attributes, Graph};
use nettention_projection::dense::{nodes, pick};
use nettention_random::{Stream, stream};
use nettention_tensor::{Params, Tape, Var};
use nettention_train::{Descent, Losses, Optimiser};
use serde::{Deserialize, Serialize};

use super::network::autoencoders::{Autoencoders, halves};
use super::network::critic::Critic;
use super::network::encoders::Encoders;
use super::network::start::{start_silent, start_walk_encoder};
use super::network::trainer::{Trainer, losses};
use super::network::walks::Sampler;
use super::parts::metric::measure;
use super::settings::Nettention;
use crate::Error;
use crate::nettention::constants::tuned::*;

/// How an attribute code adds up, before it is brought to unit length.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Mix {
    /// The weight of the own code under the metric.
    pub projected: f32,
    /// The weight of the attribute encoder's output.
    pub learned: f32,
}

impl Mix {
    pub const USUAL: Self = Self { projected: 1.0, learned: LEARNED_SHARE };
}

/// What the attribute codes are made from.
pub(super) struct Inputs<'a> {
    pub weighted: &'a Attributes,
    pub own_codes: &'a Array2<f32>,
    pub metric: &'a Array2<f32>,
    pub mix: Mix,
}

pub(super) struct TiedNetwork<'a> {
    autoencoders: Autoencoders<'a>,
    pub trainer: Trainer<2>,
    inputs: Inputs<'a>,
    settings: &'a Nettention,
    sampler: Sampler<'a>,
    seed: u64,
}

impl<'a> TiedNetwork<'a> {
    pub fn new(
        settings: &'a Nettention,
        graph: &'a Graph,
        (encoders, mut params): (Encoders, Params),
        inputs: Inputs<'a>,
        seed: u64,
    ) -> Self {
        let adam = |group| Optimiser::adam(group, settings.learning_rate as f32);
        let (optimisers, width) =
            ([encoders.walk_group, encoders.attribute_group].map(adam), encoders.shape.width);
        let rng = &mut stream(seed, "decoders", 0);
        let autoencoders = Autoencoders::new(encoders, &mut params, inputs.weighted, rng);
        let critic = Critic::new(&mut params, width, settings.critic_steps, rng);
        let sampler = Sampler::new(graph, settings.walk_length, true);
        Self {
            autoencoders,
            trainer: Trainer::new(params, critic, optimisers),
            inputs,
            settings,
            sampler,
            seed,
        }
    }

    /// A copy of the encoders' present weights.
    pub fn weights(&self) -> Params {
        self.autoencoders.encoders.weights_of(&self.trainer.params)
    }

    /// Algorithm 1 with block (4) inside block (1), and the critic on the codes of (1) and (2).
    pub fn step(&mut self, step: usize) -> Result<Losses, Error> {
        let rng = &mut stream(self.seed, "training step", step as u64);
        let (walk, locality, walk_codes) = self.train_walk_autoencoder(step, rng)?;
        let (attribute, attribute_codes) = self.train_attribute_autoencoder(step, rng)?;
        let mut values = vec![walk, locality, attribute];
        if self.settings.adversarial_weight > 0.0 {
            let codes = |_: &Params| (walk_codes.clone(), attribute_codes.clone());
            values.push(self.trainer.critic.train(&mut self.trainer.params, step, codes)?);
        }
        Ok(losses(&values))
    }

    /// Unit rows, `[nodes, width]`.
    fn attribute_codes(&self, tape: &mut Tape, nodes: &[u32]) -> Var {
        let Inputs { own_codes, metric, mix, .. } = self.inputs;
        let learned = self.autoencoders.encode_attributes(tape, nodes);
        let projected = tape.constant(measure(pick(own_codes.view(), nodes).view(), metric) * mix.projected);
        let codes = tape.add_scaled(projected, mix.learned, learned);
        tape.normalise_rows(codes)
    }

    /// Returns the reconstruction and locality losses, and the codes.
    fn train_walk_autoencoder(
        &mut self,
        step: usize,
        rng: &mut Stream,
    ) -> Result<(f32, f32, Array2<f32>), Error> {
        let ends = self.sampler.edge_ends(self.settings.batch / 2, rng);
        let (walks, mut tape) = (self.sampler.walks(&ends, true, rng), self.trainer.tape());
        let inputs = self.attribute_codes(&mut tape, &walks.nodes);
        let codes = self.autoencoders.encode_walks(&mut tape, &walks, inputs);
        let candidates = tape.detach(inputs);
        let rebuilt = self.autoencoders.walk_loss(&mut tape, &walks, codes, candidates);
        let locality = contrastive_loss(&mut tape, codes);
        let outcome = (tape.scalar(rebuilt), tape.scalar(locality), tape.value(codes).to_owned());
        let mut loss = tape.add_scaled(rebuilt, self.settings.locality_weight as f32, locality);
        if self.settings.adversarial_weight > 0.0 {
            let (roots, weight) = (tape.gather(inputs, walks.roots()), self.settings.adversarial_weight);
            let adversarial = self.trainer.critic.generator_loss(&mut tape, (codes, roots), weight);
            loss = tape.add(loss, adversarial);
        }
        self.trainer.descend(Descent::of(tape, loss, "walk autoencoder", step)?)?;
        Ok(outcome)
    }

    /// A softmax over the attributes. Returns the loss and the codes.
    fn train_attribute_autoencoder(
        &mut self,
        step: usize,
        rng: &mut Stream,
    ) -> Result<(f32, Array2<f32>), Error> {
        let (nodes, mut tape) = (self.sampler.nodes(self.settings.batch, rng), self.trainer.tape());
        let codes = self.attribute_codes(&mut tape, &nodes);
        let logits = self.autoencoders.decode_attributes(&mut tape, codes);
        let loss =
            tape.soft_cross_entropy(logits, &self.autoencoders.targets(&nodes, |row| row.iter().sum()));
        let codes = tape.value(codes).to_owned();
        Ok((self.trainer.descend(Descent::of(tape, loss, "attribute autoencoder", step)?)?, codes))
    }
}

/// Each edge's first end must pick its second end among those of the batch. Unlike Eq. 7, collapse does not help.
pub(super) fn contrastive_loss(tape: &mut Tape, codes: Var) -> Var {
    let [first, second] = halves(tape, codes);
    let similarities = tape.matmul_transposed(first, second);
    let logits = tape.scale(similarities, TEMPERATURE.recip());
    let own_ends = nodes(0..tape.shape(first).0);
    tape.cross_entropy(logits, &own_ends)
}

/// Makes the walk encoder a moving average of its inputs, and the attribute encoder's output constant.
pub(super) fn start_as_smoothing(encoders: &Encoders, params: &mut Params) {
    start_silent(&encoders.attribute_mlp, params);
    start_walk_encoder(encoders, params, START_GAIN);
}
