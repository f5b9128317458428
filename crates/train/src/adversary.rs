use ndarray::Array2;
use nettention_tensor::kernel::for_each_row;
use nettention_tensor::{Params, Tape, Var};

use crate::{Descent, Diverged, Optimiser};

/// Trains a Wasserstein critic (Arjovsky, Chintala and Bottou, 2017), kept Lipschitz by clipping its weights.
///
/// Alternate [`Adversary::train`] with a descent of the generators on [`Adversary::gap`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Adversary {
    /// Moves the critic's group.
    pub optimiser: Optimiser,
    steps: usize,
    clip: f32,
}

impl Adversary {
    /// The critic takes `steps` steps a turn, and its weights stay within `clip` of 0.
    pub fn new(optimiser: Optimiser, steps: usize, clip: f32) -> Self {
        Self { optimiser, steps, clip: clip.abs() }
    }

    /// The mean score of `real` less that of `fake`. The critic raises it, and the generators lower it.
    pub fn gap(tape: &mut Tape, critic: impl Fn(&mut Tape, Var) -> Var, real: Var, fake: Var) -> Var {
        let [real, fake] = [real, fake].map(|samples| {
            let scores = critic(tape, samples);
            tape.mean(scores)
        });
        tape.sub(real, fake)
    }

    /// The critic's turn. `samples` gives the real and the fake rows of each of its steps.
    /// Returns the last gap, which estimates the Wasserstein distance up to a factor.
    ///
    /// # Errors
    /// If the gap or its gradient is not finite.
    pub fn train(
        &mut self,
        params: &mut Params,
        step: usize,
        critic: impl Fn(&mut Tape, Var) -> Var,
        mut samples: impl FnMut(&Params) -> (Array2<f32>, Array2<f32>),
    ) -> Result<f32, Diverged> {
        let (group, clip, mut gap) = (self.optimiser.group(), self.clip, 0.0);
        for _ in 0..self.steps {
            let (real, fake) = samples(params);
            let mut tape = Tape::new(params, &[group]);
            let (real, fake) = (tape.constant(real), tape.constant(fake));
            let loss = Self::gap(&mut tape, &critic, fake, real);
            gap = -Descent::of(tape, loss, "critic", step)?.apply(params, [&mut self.optimiser])?;
            for param in params.handles() {
                if params.group_of(param) == group {
                    for_each_row(
                        &mut params.get_mut(param),
                        #[inline(always)]
                        |_, row| row.iter_mut().for_each(|weight| *weight = weight.max(-clip).min(clip)),
                    );
                }
            }
        }
        Ok(gap)
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn a_linear_critic_ends_at_its_bound_and_measures_the_shift() {
        let mut params = Params::new();
        let group = params.group();
        let weight = params.add(group, "weight", array![[0.0]]);
        let critic = |tape: &mut Tape, x| {
            let weight = tape.param(weight);
            tape.matmul(x, weight)
        };
        let mut adversary = Adversary::new(Optimiser::sgd(group, 0.1), 10, 0.5);
        let gap = adversary
            .train(&mut params, 0, critic, |_| (array![[3.0], [5.0]], array![[0.0], [2.0]]))
            .unwrap();
        assert_eq!((params.get(weight)[[0, 0]], gap), (0.5, 1.5));
    }
}
