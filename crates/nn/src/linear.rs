use std::borrow::Borrow;

use nettention_tensor::{Param, Real, SparseOperand, Tape, Var};

use crate::Init;

/// `x W + b`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Linear {
    /// `[inputs, outputs]`.
    pub weight: Param,
    /// `[1, outputs]`.
    pub bias: Param,
}

impl Linear {
    /// Weights and bias start uniform within `1 / √inputs`.
    pub fn new<T: Real>(init: &mut Init<T>, name: &str, inputs: usize, outputs: usize) -> Self {
        let bound = (inputs.max(1) as f64).powf(-0.5);
        Self {
            weight: init.uniform(&format!("{name}.weight"), (inputs, outputs), bound),
            bias: init.uniform(&format!("{name}.bias"), (1, outputs), bound),
        }
    }

    /// `[batch, inputs]` to `[batch, outputs]`.
    pub fn forward<T: Real>(&self, tape: &mut Tape<T>, x: Var) -> Var {
        let (weight, bias) = (tape.param(self.weight), tape.param(self.bias));
        tape.affine(x, weight, bias)
    }

    /// The same for a constant sparse input.
    pub fn forward_sparse<'a, T: Real>(
        &self,
        tape: &mut Tape<'a, T>,
        x: impl Borrow<SparseOperand> + 'a,
    ) -> Var {
        let (weight, bias) = (tape.param(self.weight), tape.param(self.bias));
        let product = tape.sparse_matmul(x, weight);
        tape.add_row(product, bias)
    }
}
