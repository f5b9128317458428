use nettention_tensor::{Real, Tape, Var};

use crate::{Init, Linear};

/// What stands between two layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Activation {
    /// `max(x, 0)`.
    Relu,
    /// `max(x, 0.2 x)`.
    LeakyRelu,
    /// `1 / (1 + e^-x)`.
    Sigmoid,
    /// The hyperbolic tangent.
    Tanh,
}

impl Activation {
    /// Applies it to each value.
    pub fn apply<T: Real>(self, tape: &mut Tape<T>, x: Var) -> Var {
        match self {
            Self::Relu => tape.relu(x),
            Self::LeakyRelu => tape.leaky_relu(x, T::of(0.2)),
            Self::Sigmoid => tape.sigmoid(x),
            Self::Tanh => tape.tanh(x),
        }
    }
}

/// Linear layers with an activation between them, and none after the last.
#[derive(Clone, Debug)]
pub struct Mlp {
    layers: Vec<Linear>,
    activation: Activation,
}

impl Mlp {
    /// `widths` runs from the input to the output, so there is one layer fewer.
    pub fn new<T: Real>(init: &mut Init<T>, name: &str, widths: &[usize], activation: Activation) -> Self {
        let layer = |(index, pair): (usize, &[usize])| {
            Linear::new(init, &format!("{name}.{index}"), pair[0], pair[1])
        };
        Self { layers: widths.windows(2).enumerate().map(layer).collect(), activation }
    }

    /// The layers from the input on.
    pub fn layers(&self) -> &[Linear] {
        &self.layers
    }

    /// `[batch, first width]` to `[batch, last width]`.
    pub fn forward<T: Real>(&self, tape: &mut Tape<T>, x: Var) -> Var {
        self.layers.iter().enumerate().fold(x, |x, (index, layer)| {
            let x = if index == 0 { x } else { self.activation.apply(tape, x) };
            layer.forward(tape, x)
        })
    }
}
