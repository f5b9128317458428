use nettention_tensor::{Gradients, Params, Tape, Var};

use crate::Optimiser;

/// Training met a value that is not finite.
#[derive(Debug, thiserror::Error)]
#[error(
    "training diverged: the {what} of the {phase} phase is {value} at step {step}; try a lower learning rate"
)]
#[non_exhaustive]
pub struct Diverged {
    /// The part of a step that failed.
    pub phase: &'static str,
    /// The step, counted from 1.
    pub step: usize,
    what: &'static str,
    value: f32,
}

/// A finite loss with its gradients, ready to be descended.
#[derive(Debug)]
pub struct Descent {
    loss: f32,
    gradients: Gradients,
    phase: &'static str,
    step: usize,
}

impl Descent {
    /// Differentiates `loss`. `step` counts from 0; it and `phase` only name a failure.
    ///
    /// # Errors
    /// If the loss is not finite.
    pub fn of(tape: Tape, loss: Var, phase: &'static str, step: usize) -> Result<Self, Diverged> {
        let value = tape.scalar(loss);
        if !value.is_finite() {
            return Err(Diverged { phase, step: step + 1, what: "loss", value });
        }
        Ok(Self { loss: value, gradients: tape.backward(loss), phase, step })
    }

    /// Lets each optimiser move its group, and returns the loss.
    ///
    /// # Errors
    /// If a gradient is not finite; none then moves.
    pub fn apply<const N: usize>(
        self,
        params: &mut Params,
        optimisers: [&mut Optimiser; N],
    ) -> Result<f32, Diverged> {
        let norms = optimisers.each_ref().map(|optimiser| optimiser.norm(params, &self.gradients));
        if let Some(&value) = norms.iter().find(|norm| !norm.is_finite()) {
            return Err(Diverged { phase: self.phase, step: self.step + 1, what: "gradient", value });
        }
        for (optimiser, norm) in optimisers.into_iter().zip(norms) {
            optimiser.step(params, &self.gradients, norm);
        }
        Ok(self.loss)
    }
}
