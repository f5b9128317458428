//! The weights and their updates. The tape takes the gradients of Eq. 16 to 20 from the losses.

use nettention_store::Damaged;
use nettention_tensor::{Params, Tape};
use nettention_train::{Descent, Losses, Optimiser, restore_weights, store_weights};

use super::critic::Critic;
use crate::nettention::constants::network::MAX_GRADIENT;
use crate::{Error, Stored};

/// The losses of one pass of Algorithm 1, in this order; the critic's may be left out.
pub(crate) fn losses(values: &[f32]) -> Losses {
    ["walk", "locality", "attribute", "critic"].into_iter().zip(values.iter().copied()).collect()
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

    pub fn store(&self, state: &mut Stored) {
        store_weights(state, "weights", &self.params);
        let optimisers = self.optimisers.iter().chain([&self.critic.adversary.optimiser]);
        optimisers.for_each(|optimiser| optimiser.store(state, &self.params));
    }

    pub fn restore(&mut self, state: &mut Stored) -> Result<(), Damaged> {
        restore_weights(state, "weights", &mut self.params)?;
        let mut optimisers = self.optimisers.iter_mut().chain([&mut self.critic.adversary.optimiser]);
        optimisers.try_for_each(|optimiser| optimiser.restore(state, &self.params))
    }
}
