//! The critic d_w, whose scores measure how far two kinds of code lie apart.
//!
//! Eq. 8 is the Wasserstein distance as a supremum over all 1-Lipschitz functions. Eq. 9 takes the maximum over an
//! MLP's weights in its place, and clipping those keeps the MLP Lipschitz.

use ndarray::Array2;
use nettention_nn::{Activation, Init, Mlp};
use nettention_random::Stream;
use nettention_tensor::{Group, Params, Tape, Var};
use nettention_train::{Adversary, Optimiser};

use crate::Error;
use crate::nettention::constants::network::*;

pub(crate) struct Critic {
    scorer: Mlp,
    pub adversary: Adversary,
}

impl Critic {
    /// For codes of `width` values. `steps` is n_D of Algorithm 1.
    pub fn new(params: &mut Params, width: usize, steps: usize, rng: &mut Stream) -> Self {
        let group: Group = params.group();
        let init = &mut Init::new(params, group, rng);
        let scorer = Mlp::new(init, "critic", &[width, width, width, 1], Activation::LeakyRelu);
        let optimiser = Optimiser::adam(group, CRITIC_RATE).with_clipping(MAX_GRADIENT);
        Self { scorer, adversary: Adversary::new(optimiser, steps, CRITIC_CLIP) }
    }

    /// Eq. 10, times λ2: the mean score of the walk codes less that of the attribute codes. The encoders lower it.
    pub fn generator_loss(&self, tape: &mut Tape, (walk, attribute): (Var, Var), weight: f64) -> Var {
        let gap = Adversary::gap(tape, |tape, codes| self.scorer.forward(tape, codes), walk, attribute);
        tape.scale(gap, weight as f32)
    }

    /// n_D steps down Eq. 11, the negative of Eq. 10, by Eq. 17. `codes` gives each step's walk and attribute codes.
    /// Returns the estimate of Eq. 9.
    pub fn train(
        &mut self,
        params: &mut Params,
        step: usize,
        codes: impl FnMut(&Params) -> (Array2<f32>, Array2<f32>),
    ) -> Result<f32, Error> {
        Ok(self.adversary.train(params, step, |tape, codes| self.scorer.forward(tape, codes), codes)?)
    }
}
