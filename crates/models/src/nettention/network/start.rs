//! Weights with which an untrained layer does something plain.

use nettention_nn::{Linear, Lstm, Mlp};
use nettention_tensor::Params;

use super::encoders::{Encoders, WalkReader};

/// Makes the walk encoder a moving average of its inputs.
pub(crate) fn start_walk_encoder(encoders: &Encoders, params: &mut Params, gain: f32) {
    match &encoders.reader {
        WalkReader::Mlp(mlp) => start_silent(mlp, params),
        WalkReader::Lstm(lstm) => start_as_average(lstm, params, gain, encoders.shape.decay),
    }
}

/// Makes `lstm` a moving average of its inputs, which keeps `decay` of its cell at each step.
/// A small input gate and `gain` keep the cell where tanh is nearly linear.
pub(crate) fn start_as_average(lstm: &Lstm, params: &mut Params, gain: f32, decay: f32) {
    let width = params.get(lstm.recurrent).nrows();
    for param in [lstm.input.weight, lstm.input.bias, lstm.recurrent] {
        params.get_mut(param).fill(0.0);
    }
    for unit in 0..width {
        params.get_mut(lstm.input.bias)[[0, unit]] = -1.0;
        params.get_mut(lstm.input.bias)[[0, width + unit]] = (decay / (1.0 - decay)).ln();
        params.get_mut(lstm.input.weight)[[unit, 2 * width + unit]] = gain;
    }
}

/// Makes a square layer multiply by `factor`.
pub(crate) fn start_as_scaling(layer: &Linear, params: &mut Params, factor: f32) {
    params.get_mut(layer.bias).fill(0.0);
    params.get_mut(layer.weight).fill(0.0);
    params.get_mut(layer.weight).diag_mut().fill(factor);
}

/// Makes the output of `mlp` zero.
pub(crate) fn start_silent(mlp: &Mlp, params: &mut Params) {
    for last in mlp.layers().last().into_iter().flat_map(|layer| [layer.weight, layer.bias]) {
        params.get_mut(last).fill(0.0);
    }
}
