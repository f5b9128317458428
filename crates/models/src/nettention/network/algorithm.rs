//! Algorithm 1: block coordinate descent on Eq. 12.

use ndarray::{Array2, s};
use nettention_graph::{Attributes, Graph};
use nettention_nn::Init;
use nettention_random::{Stream, stream};
use nettention_store::Damaged;
use nettention_tensor::{Param, Params, Tape, Var};
use nettention_train::{Descent, Learner, Losses, Optimiser};

use super::autoencoders::{Autoencoders, locality_loss};
use super::critic::Critic;
use super::encoders::{Encoders, Shape};
use super::paper::vectors;
use super::start::start_walk_encoder;
use super::trainer::{Trainer, losses};
use super::walks::{Sampler, Walks};
use crate::nettention::constants::paper::*;
use crate::nettention::settings::Nettention;
use crate::{Error, Run, Stored};

/// The autoencoders with the paper's input: a lookup table X of one free row for each node.
pub(super) struct PaperNetwork<'a> {
    pub autoencoders: Autoencoders<'a>,
    pub table: Param,
    pub nodes: usize,
    pub sampler: Sampler<'a>,
}

impl PaperNetwork<'_> {
    fn looked_up(&self, tape: &mut Tape, nodes: &[u32]) -> Var {
        let table = tape.param(self.table);
        let rows = tape.gather(table, nodes);
        tape.normalise_rows(rows)
    }

    pub fn walk_codes(&self, tape: &mut Tape, walks: &Walks) -> Var {
        let inputs = self.looked_up(tape, &walks.nodes);
        self.autoencoders.encode_walks(tape, walks, inputs)
    }

    fn attribute_codes(&self, tape: &mut Tape, nodes: &[u32]) -> Var {
        let codes = self.autoencoders.encode_attributes(tape, nodes);
        tape.normalise_rows(codes)
    }

    /// The walks' nodes, and then a sample of the others.
    fn candidates(&self, tape: &mut Tape, walks: &Walks, rng: &mut Stream) -> Var {
        let drawn = rand::seq::index::sample(rng, self.nodes, SAMPLED_NODES.min(self.nodes));
        let others = drawn.into_iter().map(|node| node as u32);
        let others = others.filter(|node| walks.nodes.binary_search(node).is_err());
        self.looked_up(tape, &walks.nodes.iter().copied().chain(others).collect::<Vec<_>>())
    }

    /// Lines 19 to 21 and 27 to 29: the walk codes and the attribute codes of two batches of random nodes.
    fn draw_codes(&self, tape: &mut Tape, batch: usize, rng: &mut Stream) -> (Var, Var) {
        let roots = self.sampler.nodes(batch, rng);
        let walk_codes = self.walk_codes(tape, &self.sampler.walks(&roots, false, rng));
        (walk_codes, self.attribute_codes(tape, &self.sampler.nodes(batch, rng)))
    }
}

pub(super) struct Algorithm<'a> {
    pub network: PaperNetwork<'a>,
    pub trainer: Trainer<3>,
    settings: &'a Nettention,
    seed: u64,
    dim: usize,
}

impl Learner for Algorithm<'_> {
    type Error = Error;

    /// One pass of the four blocks.
    fn step(&mut self, step: usize) -> Result<Losses, Error> {
        let rng = &mut stream(self.seed, "training step", step as u64);
        let (walk, locality) = self.train_walk_autoencoder(step, rng)?;
        let attribute = self.train_attribute_autoencoder(step, rng)?;
        let mut distance = 0.0;
        if self.settings.adversarial_weight > 0.0 {
            distance = self.train_critic(step, rng)?;
            self.train_against_critic(step, rng)?;
        }
        Ok(losses(&[walk, locality, attribute, distance]))
    }

    fn store(&self, state: &mut Stored) {
        self.trainer.store(state);
    }

    fn restore(&mut self, state: &mut Stored) -> Result<(), Damaged> {
        self.trainer.restore(state)
    }

    fn snapshot(&self, _done: usize) -> Result<Option<Array2<f32>>, Error> {
        vectors(self, &Run::new(self.dim, self.seed)).map(Some)
    }
}

impl<'a> Algorithm<'a> {
    /// `attributes` are the graph's weighted rows. `start` is added to the first columns of the random table.
    pub fn new(
        settings: &'a Nettention,
        graph: &'a Graph,
        attributes: &'a Attributes,
        start: Option<Array2<f32>>,
        run: &Run,
    ) -> Self {
        let (nodes, seed) = (graph.node_count(), run.seed);
        let shape = Shape { decay: DECAY, ..settings.shape(attributes, run.dim) };
        let (encoders, mut params) = Encoders::new(shape, seed);
        let (table_group, rng) = (params.group(), &mut stream(seed, "lookup table", 0));
        let table = Init::new(&mut params, table_group, rng).uniform("table", (nodes, run.dim), 0.1);
        if let Some(start) = start {
            params.get_mut(table).slice_mut(s![.., ..start.ncols()]).scaled_add(1.0, &start);
        }
        let optimisers = [
            Optimiser::sgd(encoders.walk_group, settings.learning_rate as f32),
            Optimiser::adam(encoders.attribute_group, ATTRIBUTE_RATE),
            Optimiser::adam(table_group, TABLE_RATE),
        ];
        let rng = &mut stream(seed, "decoders", 0);
        let autoencoders = Autoencoders::new(encoders, &mut params, attributes, rng);
        start_walk_encoder(&autoencoders.encoders, &mut params, START_GAIN);
        autoencoders.start_decoder(&mut params);
        let critic = Critic::new(&mut params, run.dim, settings.critic_steps, rng);
        let sampler = Sampler::new(graph, settings.walk_length, false);
        let network = PaperNetwork { autoencoders, table, nodes, sampler };
        Self { network, trainer: Trainer::new(params, critic, optimisers), settings, seed, dim: run.dim }
    }

    /// (1) Eq. 5 plus λ1 times Eq. 7, which moves φ and ψ by Eq. 18 and Eq. 19. Returns both losses.
    fn train_walk_autoencoder(&mut self, step: usize, rng: &mut Stream) -> Result<(f32, f32), Error> {
        let (network, mut tape) = (&self.network, self.trainer.tape());
        let ends = network.sampler.edge_ends(self.settings.batch / 2, rng);
        let walks = network.sampler.walks(&ends, false, rng);
        let codes = network.walk_codes(&mut tape, &walks);
        let candidates = network.candidates(&mut tape, &walks, rng);
        let rebuilt = network.autoencoders.walk_loss(&mut tape, &walks, codes, candidates);
        let locality = locality_loss(&mut tape, codes);
        let losses = (tape.scalar(rebuilt), tape.scalar(locality));
        let loss = tape.add_scaled(rebuilt, self.settings.locality_weight as f32, locality);
        self.trainer.descend(Descent::of(tape, loss, "walk autoencoder", step)?)?;
        Ok(losses)
    }

    /// (2) Eq. 6, which moves θ and ξ by Eq. 16 and Eq. 20.
    fn train_attribute_autoencoder(&mut self, step: usize, rng: &mut Stream) -> Result<f32, Error> {
        let (network, mut tape) = (&self.network, self.trainer.tape());
        let nodes = network.sampler.nodes(self.settings.batch, rng);
        let codes = network.attribute_codes(&mut tape, &nodes);
        let loss = network.autoencoders.attribute_loss(&mut tape, &nodes, codes);
        self.trainer.descend(Descent::of(tape, loss, "attribute autoencoder", step)?)
    }

    /// (3) Eq. 11, on new codes for each of n_D steps.
    fn train_critic(&mut self, step: usize, rng: &mut Stream) -> Result<f32, Error> {
        let codes = |params: &Params| {
            let mut tape = Tape::new(params, &[]);
            let (walk, attribute) = self.network.draw_codes(&mut tape, self.settings.batch, rng);
            (tape.value(walk).to_owned(), tape.value(attribute).to_owned())
        };
        self.trainer.critic.train(&mut self.trainer.params, step, codes)
    }

    /// (4) Eq. 10, which moves both encoders.
    fn train_against_critic(&mut self, step: usize, rng: &mut Stream) -> Result<f32, Error> {
        let mut tape = self.trainer.tape();
        let codes = self.network.draw_codes(&mut tape, self.settings.batch, rng);
        let loss = self.trainer.critic.generator_loss(&mut tape, codes, self.settings.adversarial_weight);
        self.trainer.descend(Descent::of(tape, loss, "adversarial", step)?)
    }
}
