use std::borrow::Borrow;

use nettention_tensor::{Param, Real, SparseOperand, Tape, Var};

use crate::Init;

/// A graph convolution (Kipf and Welling, 2017): `A x W`, for a constant sparse `A` that mixes the rows.
#[derive(Clone, Copy, Debug)]
pub struct Convolution {
    weight: Param,
}

impl Convolution {
    /// Weights start within Glorot and Bengio's bound.
    pub fn new<T: Real>(init: &mut Init<T>, name: &str, inputs: usize, outputs: usize) -> Self {
        Self { weight: init.glorot(&format!("{name}.weight"), (inputs, outputs)) }
    }

    /// `[mixing's columns, inputs]` to `[mixing's rows, outputs]`.
    pub fn forward<'a, T: Real>(
        &self,
        tape: &mut Tape<'a, T>,
        mixing: impl Borrow<SparseOperand> + 'a,
        x: Var,
    ) -> Var {
        let weight = tape.param(self.weight);
        let projected = tape.matmul(x, weight);
        tape.sparse_matmul(mixing, projected)
    }

    /// The same for a constant sparse input.
    pub fn forward_sparse<'a, T: Real>(
        &self,
        tape: &mut Tape<'a, T>,
        mixing: impl Borrow<SparseOperand> + 'a,
        x: impl Borrow<SparseOperand> + 'a,
    ) -> Var {
        let weight = tape.param(self.weight);
        let projected = tape.sparse_matmul(x, weight);
        tape.sparse_matmul(mixing, projected)
    }
}
