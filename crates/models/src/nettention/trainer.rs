//! Algorithm 1.

use ndarray::Array2;
use nettention_graph::Graph;
use nettention_random::{Stream, stream};
use nettention_tensor::{Group, Params, Tape, Var};
use nettention_train::{Adversary, Descent, Optimiser};

use super::network::{Inputs, Network};
use super::settings::Nettention;
use super::walks::Sampler;
use crate::{Error, Stored};

const CRITIC_CLIP: f32 = 0.05;
const CRITIC_RATE: f32 = 1e-4;
const MAX_GRADIENT: f32 = 1.0;
/// The paper names SGD for its LSTMs alone, so its other weights take Adam at these rates.
const PAPER_ATTRIBUTE_RATE: f32 = 1e-3;
const PAPER_TABLE_RATE: f32 = 0.02;

pub(super) type Losses = [(&'static str, f32); 4];

pub(super) struct Trainer<'a> {
    pub network: Network<'a>,
    pub params: Params,
    settings: &'a Nettention,
    sampler: Sampler<'a>,
    seed: u64,
    walk_optimiser: Optimiser,
    attribute_optimiser: Optimiser,
    /// Its group is empty in the tuned preset.
    table_optimiser: Optimiser,
    adversary: Adversary,
}

impl<'a> Trainer<'a> {
    pub fn new(
        settings: &'a Nettention,
        graph: &'a Graph,
        network: Network<'a>,
        mut params: Params,
        seed: u64,
    ) -> Self {
        let (rate, encoders) = (settings.learning_rate as f32, &network.encoders);
        let (walk, attribute_rate, table_group) = match network.inputs {
            Inputs::Codes { .. } => (Optimiser::adam(encoders.walk_group, rate), rate, params.group()),
            Inputs::Table(table) => {
                (Optimiser::sgd(encoders.walk_group, rate), PAPER_ATTRIBUTE_RATE, params.group_of(table))
            }
        };
        let adam = |group, rate| Optimiser::adam(group, rate).with_clipping(MAX_GRADIENT);
        Self {
            sampler: Sampler::new(
                graph,
                settings.walk_length,
                matches!(network.inputs, Inputs::Codes { .. }),
            ),
            walk_optimiser: walk.with_clipping(MAX_GRADIENT),
            attribute_optimiser: adam(encoders.attribute_group, attribute_rate),
            table_optimiser: adam(table_group, PAPER_TABLE_RATE),
            adversary: Adversary::new(
                adam(network.critic_group, CRITIC_RATE),
                settings.critic_steps,
                CRITIC_CLIP,
            ),
            network,
            params,
            settings,
            seed,
        }
    }

    fn is_tuned(&self) -> bool {
        matches!(self.network.inputs, Inputs::Codes { .. })
    }

    fn generators(&self) -> [Group; 3] {
        [&self.walk_optimiser, &self.attribute_optimiser, &self.table_optimiser].map(Optimiser::group)
    }

    fn descend(&mut self, descent: Descent) -> Result<f32, Error> {
        let optimisers = [&mut self.walk_optimiser, &mut self.attribute_optimiser, &mut self.table_optimiser];
        Ok(descent.apply(&mut self.params, optimisers)?)
    }

    /// One pass of the four blocks. `step` counts from 0.
    pub fn step(&mut self, step: usize) -> Result<Losses, Error> {
        let rng = &mut stream(self.seed, "training step", step as u64);
        let (walk, locality, walk_codes) = self.train_walk_autoencoder(step, rng)?;
        let (attribute, attribute_codes) = self.train_attribute_autoencoder(step, rng)?;
        let mut gap = 0.0;
        if self.settings.adversarial_weight > 0.0 {
            gap = self.train_critic(step, (walk_codes, attribute_codes), rng)?;
            if !self.is_tuned() {
                self.train_against_critic(step, rng)?;
            }
        }
        Ok([("walk", walk), ("locality", locality), ("attribute", attribute), ("critic", gap)])
    }

    /// (1) Returns the reconstruction and locality losses, and the codes.
    ///
    /// The tuned preset adds the loss of (4), as Eq. 12 does, which saves a second pass through both encoders.
    fn train_walk_autoencoder(
        &mut self,
        step: usize,
        rng: &mut Stream,
    ) -> Result<(f32, f32, Array2<f32>), Error> {
        let ends = self.sampler.edge_ends(self.settings.batch / 2, rng);
        let walks = self.sampler.walks(&ends, self.is_tuned(), rng);
        let mut tape = Tape::new(&self.params, &self.generators());
        let (codes, table) = self.network.walk_codes(&mut tape, &walks);
        let rebuilt = self.network.walk_loss(&mut tape, &walks, (codes, table), rng);
        let locality = self.network.locality_loss(&mut tape, codes);
        let outcome = (tape.scalar(rebuilt), tape.scalar(locality), tape.value(codes).to_owned());
        let mut loss = tape.add_scaled(rebuilt, self.settings.locality_weight as f32, locality);
        if self.is_tuned() && self.settings.adversarial_weight > 0.0 {
            let roots = tape.gather(table, walks.roots());
            let adversarial = self.adversarial_loss(&mut tape, (codes, roots));
            loss = tape.add(loss, adversarial);
        }
        self.descend(Descent::of(tape, loss, "walk autoencoder", step)?)?;
        Ok(outcome)
    }

    /// (2) Returns the loss and the codes.
    fn train_attribute_autoencoder(
        &mut self,
        step: usize,
        rng: &mut Stream,
    ) -> Result<(f32, Array2<f32>), Error> {
        let nodes = self.sampler.nodes(self.settings.batch, rng);
        let mut tape = Tape::new(&self.params, &self.generators());
        let codes = self.network.attribute_codes(&mut tape, &nodes);
        let loss = self.network.attribute_loss(&mut tape, &nodes, codes);
        let codes = tape.value(codes).to_owned();
        Ok((self.descend(Descent::of(tape, loss, "attribute autoencoder", step)?)?, codes))
    }

    /// (3) The tuned preset reuses the `codes` of (1) and (2); the paper draws new ones each time.
    fn train_critic(
        &mut self,
        step: usize,
        codes: (Array2<f32>, Array2<f32>),
        rng: &mut Stream,
    ) -> Result<f32, Error> {
        let (network, sampler, batch, tuned) =
            (&self.network, &self.sampler, self.settings.batch, self.is_tuned());
        let samples = |params: &Params| {
            if tuned {
                return codes.clone();
            }
            let mut tape = Tape::new(params, &[]);
            let (walk_codes, attribute_codes) = draw_codes(&mut tape, network, sampler, batch, rng);
            (tape.value(walk_codes).to_owned(), tape.value(attribute_codes).to_owned())
        };
        Ok(self.adversary.train(
            &mut self.params,
            step,
            |tape, codes| network.criticise(tape, codes),
            samples,
        )?)
    }

    /// (4), in the paper preset.
    fn train_against_critic(&mut self, step: usize, rng: &mut Stream) -> Result<f32, Error> {
        let mut tape = Tape::new(&self.params, &self.generators());
        let codes = draw_codes(&mut tape, &self.network, &self.sampler, self.settings.batch, rng);
        let loss = self.adversarial_loss(&mut tape, codes);
        self.descend(Descent::of(tape, loss, "adversarial", step)?)
    }

    /// Eq. 10, weighted.
    fn adversarial_loss(&self, tape: &mut Tape, (walk_codes, attribute_codes): (Var, Var)) -> Var {
        let critic = |tape: &mut Tape, codes| self.network.criticise(tape, codes);
        let gap = Adversary::gap(tape, critic, walk_codes, attribute_codes);
        tape.scale(gap, self.settings.adversarial_weight as f32)
    }

    /// The weights and the optimisers' memory.
    pub fn checkpoint(&self, done: usize) -> Stored {
        let mut stored = Stored::default();
        stored.put_value("done", done);
        stored.put_params("weights", &self.params);
        let Self { walk_optimiser, attribute_optimiser, table_optimiser, adversary, .. } = self;
        for optimiser in [walk_optimiser, attribute_optimiser, table_optimiser, &adversary.optimiser] {
            stored.put_moments(&self.params, optimiser);
        }
        stored
    }

    /// Returns the steps that were done.
    pub fn resume(&mut self, stored: &mut Stored) -> Result<usize, Error> {
        let Self { params, walk_optimiser, attribute_optimiser, table_optimiser, adversary, .. } = self;
        stored.take_params("weights", params)?;
        for optimiser in [walk_optimiser, attribute_optimiser, table_optimiser, &mut adversary.optimiser] {
            stored.take_moments(params, optimiser)?;
        }
        stored.take_value("done")
    }
}

/// The walk codes and the attribute codes of two batches of random nodes.
fn draw_codes(
    tape: &mut Tape,
    network: &Network,
    sampler: &Sampler,
    batch: usize,
    rng: &mut Stream,
) -> (Var, Var) {
    let roots = sampler.nodes(batch, rng);
    let walks = sampler.walks(&roots, false, rng);
    let (walk_codes, _) = network.walk_codes(tape, &walks);
    (walk_codes, network.attribute_codes(tape, &sampler.nodes(batch, rng)))
}
