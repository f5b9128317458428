use nettention_tensor::{Param, Real, States, Tape, Var};

use crate::{Init, Linear};

/// A one-layer LSTM. The columns of its weights are the input, forget, candidate and output gates.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Lstm {
    /// From an input to the gates.
    pub input: Linear,
    /// From the hidden state to the gates, `[width, 4 * width]`.
    pub recurrent: Param,
}

impl Lstm {
    /// Reads `inputs` values a step into a state of `width`.
    pub fn new<T: Real>(init: &mut Init<T>, name: &str, inputs: usize, width: usize) -> Self {
        Self {
            input: Linear::new(init, &format!("{name}.input"), inputs, 4 * width),
            recurrent: init.uniform(
                &format!("{name}.recurrent"),
                (width, 4 * width),
                (width as f64).powf(-0.5),
            ),
        }
    }

    /// Runs `batch` sequences, where at step `t` sequence `b` reads row `index[t * batch + b]` of `table`.
    /// A row is projected once, however often it is read.
    pub fn forward<T: Real>(
        &self,
        tape: &mut Tape<T>,
        table: Var,
        index: &[u32],
        batch: usize,
        states: States,
    ) -> Var {
        let (driven, recurrent) = (self.input.forward(tape, table), tape.param(self.recurrent));
        tape.lstm(driven, index, batch, recurrent, states)
    }
}
