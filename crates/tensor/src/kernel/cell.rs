//! One LSTM step on one row. `gates` is four runs as wide as the state: input, forget, candidate and output.

use crate::Real;

#[inline(always)]
fn quarters<T>(gates: &mut [T], width: usize) -> [&mut [T]; 4] {
    let (input, rest) = gates.split_at_mut(width);
    let (forget, rest) = rest.split_at_mut(width);
    let (candidate, rest) = rest.split_at_mut(width);
    [input, forget, candidate, &mut rest[..width]]
}

/// Activates `gates` in place, updates `cell` and writes `hidden`.
#[inline(always)]
pub fn lstm_cell<T: Real>(gates: &mut [T], cell: &mut [T], hidden: &mut [T]) {
    let width = cell.len();
    for gate in &mut gates[..2 * width] {
        *gate = gate.sigmoid();
    }
    let ([input, forget, candidate, output], hidden) = (quarters(gates, width), &mut hidden[..width]);
    for at in 0..width {
        candidate[at] = candidate[at].fast_tanh();
        cell[at] = forget[at] * cell[at] + input[at] * candidate[at];
    }
    for at in 0..width {
        output[at] = output[at].sigmoid();
        hidden[at] = output[at] * cell[at].fast_tanh();
    }
}

/// Replaces the activated `gates` by the gradient of their inputs, and `d_cell` by that of the previous cell.
#[inline(always)]
pub(crate) fn lstm_cell_backward<T: Real>(
    gates: &mut [T],
    previous: &[T],
    cell: &[T],
    d_hidden: &[T],
    d_cell: &mut [T],
) {
    let (width, one) = (d_cell.len(), T::one());
    let [input, forget, candidate, output] = quarters(gates, width);
    let (previous, cell, d_hidden) = (&previous[..width], &cell[..width], &d_hidden[..width]);
    for at in 0..width {
        let (squashed, o) = (cell[at].fast_tanh(), output[at]);
        d_cell[at] += d_hidden[at] * o * (one - squashed * squashed);
        output[at] = d_hidden[at] * squashed * o * (one - o);
    }
    for at in 0..width {
        let (i, f, g, total) = (input[at], forget[at], candidate[at], d_cell[at]);
        input[at] = total * g * i * (one - i);
        forget[at] = total * previous[at] * f * (one - f);
        candidate[at] = total * i * (one - g * g);
        d_cell[at] = total * f;
    }
}
