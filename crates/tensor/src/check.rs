//! Checks derivatives against finite differences.

use ndarray::Array2;
use nettention_random::stream;
use rand::Rng;

use crate::{Group, Params, Tape, Var};

/// Values from -1 to 1 that depend on the shape and seed alone.
#[doc(hidden)]
pub fn random(rows: usize, columns: usize, seed: u64) -> Array2<f64> {
    let mut rng = stream(seed, "check", (rows * 1000 + columns) as u64);
    Array2::from_shape_simple_fn((rows, columns), || rng.gen_range(-1.0..1.0))
}

/// Compares the gradient of a randomly weighted sum of `function`'s outputs with central differences, for every
/// value of every parameter.
///
/// # Panics
/// On a mismatch, on a NaN, or if every gradient is zero.
pub fn assert_gradients(params: &Params<f64>, function: impl Fn(&mut Tape<f64>) -> Var) {
    const STEP: f64 = 1e-6;
    let weighted_sum = |tape: &mut Tape<f64>| {
        let output = function(tape);
        let (rows, columns) = tape.shape(output);
        let weights = tape.constant(random(rows, columns, 999));
        let weighted = tape.mul(output, weights);
        tape.sum(weighted)
    };
    let groups: Vec<Group> = params.handles().map(|param| params.group_of(param)).collect();
    let mut tape = Tape::new(params, &groups);
    let loss = weighted_sum(&mut tape);
    let gradients = tape.backward(loss);

    let (mut moved, mut largest) = (params.clone(), 0.0f64);
    for param in params.handles() {
        let derived = gradients.dense(param).unwrap_or_else(|| Array2::zeros(params.get(param).dim()));
        for (at, &value) in params.get(param).indexed_iter() {
            let [above, below, _] = [STEP, -STEP, 0.0].map(|step| {
                moved.get_mut(param)[at] = value + step;
                let mut tape = Tape::new(&moved, &[]);
                let loss = weighted_sum(&mut tape);
                tape.scalar(loss)
            });
            let (measured, derived, name) = ((above - below) / (2.0 * STEP), derived[at], params.name(param));
            let close = (measured - derived).abs() <= 1e-6 * (1.0 + measured.abs());
            assert!(close, "{name}{at:?}: the derivative is {derived}, finite differences give {measured}");
            largest = largest.max(measured.abs());
        }
    }
    assert!(largest > 1e-4, "the function does not depend on its parameters");
}

/// [`assert_gradients`] for an op on random inputs of the given shapes.
#[cfg(test)]
pub(crate) fn assert_op<const N: usize>(
    shapes: [(usize, usize); N],
    op: impl Fn(&mut Tape<f64>, [Var; N]) -> Var,
) {
    let mut params = Params::new();
    let group = params.group();
    let handles: [_; N] = std::array::from_fn(|at| {
        params.add(group, format!("input {at}"), random(shapes[at].0, shapes[at].1, at as u64))
    });
    assert_gradients(&params, |tape| {
        let inputs = handles.map(|handle| tape.param(handle));
        op(tape, inputs)
    });
}

/// The value of an op on constants.
#[cfg(test)]
pub(crate) fn value_of<const N: usize>(
    inputs: [Array2<f64>; N],
    op: impl FnOnce(&mut Tape<f64>, [Var; N]) -> Var,
) -> Array2<f64> {
    let params = Params::new();
    let mut tape = Tape::new(&params, &[]);
    let inputs = inputs.map(|input| tape.constant(input));
    let output = op(&mut tape, inputs);
    tape.value(output).to_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    #[should_panic(expected = "finite differences give")]
    fn a_wrong_derivative_is_caught() {
        super::assert_op([(2, 2)], |tape, [x]| {
            let constant = tape.detach(x);
            tape.mul(x, constant)
        });
    }
}
