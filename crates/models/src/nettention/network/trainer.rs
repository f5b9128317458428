//! The weights and their updates. The tape takes the gradients of Eq. 16 to 20 from the losses.

use nettention_tensor::{Params, Tape};
use nettention_train::{Descent, Optimiser};

use super::critic::Critic;
use crate::weights::Weights as _;
use crate::{Error, Stored};

const MAX_GRADIENT: f32 = 1.0;

/// The losses of one pass of Algorithm 1.
pub(crate) type Losses = [(&'static str, f32); 4];

pub(crate) fn losses([walk, locality, attribute, critic]: [f32; 4]) -> Losses {
    [("walk", walk), ("locality", locality), ("attribute", attribute), ("critic", critic)]
}

/// All that changes in training, and so all that a checkpoint holds.
pub(crate) struct Trainer<const GROUPS: usize> {
    pub params: Params,
    pub critic: Critic,
    /// One for each group of weights but the critic's.
    optimisers: [Optimiser; GROUPS],
}

impl<const GROUPS: usize> Trainer<GROUPS> {
    pub fn new(params: Params, critic: Critic, optimisers: [Optimiser; GROUPS]) -> Self {
        Self { params, critic, optimisers: optimisers.map(|optimiser| optimiser.with_clipping(MAX_GRADIENT)) }
    }

    /// A tape that trains everything but the critic.
    pub fn tape(&self) -> Tape<'_> {
        Tape::new(&self.params, &self.optimisers.each_ref().map(Optimiser::group))
    }

    /// Returns the loss.
    pub fn descend(&mut self, descent: Descent) -> Result<f32, Error> {
        Ok(descent.apply(&mut self.params, self.optimisers.each_mut())?)
    }

    pub fn checkpoint(&self, done: usize) -> Stored {
        let mut stored = Stored::default();
        stored.put_value("done", done);
        stored.put_params("weights", &self.params);
        for optimiser in self.optimisers.iter().chain([&self.critic.adversary.optimiser]) {
            stored.put_moments(&self.params, optimiser);
        }
        stored
    }

    /// Returns the steps that were done.
    pub fn resume(&mut self, stored: &mut Stored) -> Result<usize, Error> {
        stored.take_params("weights", &mut self.params)?;
        for optimiser in self.optimisers.iter_mut().chain([&mut self.critic.adversary.optimiser]) {
            stored.take_moments(&self.params, optimiser)?;
        }
        Ok(stored.take_value("done")?)
    }
}
