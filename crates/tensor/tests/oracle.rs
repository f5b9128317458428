//! The gradients of a composed network, against those of the `autograd` crate.

use autograd::tensor::Variable;
use ndarray::Array2;
use nettention_tensor::check::random;
use nettention_tensor::{Params, States, Tape};

const BATCH: usize = 3;
const STEPS: usize = 4;
const WIDTH: usize = 5;
const CLASSES: [u32; BATCH] = [1, 0, 1];

/// The inputs, an affine map to an LSTM's gates, its recurrent weights, and a classifier.
fn weights() -> [Array2<f64>; 5] {
    let shapes = [(STEPS * BATCH, 6), (6, 4 * WIDTH), (1, 4 * WIDTH), (WIDTH, 4 * WIDTH), (WIDTH, 2)];
    std::array::from_fn(|at| random(shapes[at].0, shapes[at].1, at as u64))
}

/// The loss, then every gradient.
fn ours() -> Vec<f64> {
    let mut params = Params::new();
    let group = params.group();
    let weights = weights();
    let handles: [_; 5] =
        std::array::from_fn(|at| params.add(group, format!("weight {at}"), weights[at].clone()));
    let mut tape = Tape::new(&params, &[group]);
    let [x, input, bias, recurrent, output] = handles.map(|handle| tape.param(handle));

    let x = tape.relu(x);
    let driven = tape.affine(x, input, bias);
    let index: Vec<u32> = (0..(STEPS * BATCH) as u32).collect();
    let hidden = tape.lstm(driven, &index, BATCH, recurrent, States::Last);
    let logits = tape.matmul(hidden, output);
    let loss = tape.cross_entropy(logits, &CLASSES);

    let (value, gradients) = (tape.scalar(loss), tape.backward(loss));
    let flat = |handle| gradients.dense(handle).unwrap().into_iter();
    std::iter::once(value).chain(handles.into_iter().flat_map(flat)).collect()
}

fn theirs() -> Vec<f64> {
    // It has an older ndarray, so values cross as vectors.
    let convert = |matrix: Array2<f64>| {
        autograd::NdArray::from_shape_vec(matrix.shape(), matrix.iter().copied().collect()).unwrap()
    };
    let mut values = Vec::new();
    autograd::with(|g| {
        let variables = weights().map(|weight| g.variable(convert(weight)));
        let [x, input, bias, recurrent, output] = variables;
        let driven = g.matmul(g.relu(x), input) + bias;
        let (mut hidden, mut cell) = (g.zeros(&[BATCH, WIDTH]), g.zeros(&[BATCH, WIDTH]));
        for driven in g.split(driven, &[BATCH; STEPS], 0) {
            let gates = g.split(driven + g.matmul(hidden, recurrent), &[WIDTH; 4], 1);
            cell = g.sigmoid(gates[1]) * cell + g.sigmoid(gates[0]) * g.tanh(gates[2]);
            hidden = g.sigmoid(gates[3]) * g.tanh(cell);
        }
        let targets =
            Array2::from_shape_fn((BATCH, 2), |(row, class)| f64::from(CLASSES[row] == class as u32));
        let picked = g.log_softmax(g.matmul(hidden, output), 1) * g.convert_to_tensor(convert(targets));
        let loss = g.reduce_sum(picked, &[0, 1], false) * (-1.0 / BATCH as f64);
        for tensor in std::iter::once(loss).chain(g.grad(&[loss], &variables)) {
            values.extend(tensor.eval(&[]).unwrap().iter());
        }
    });
    values
}

#[test]
fn an_lstm_classifier_has_the_same_loss_and_gradients() {
    let (ours, theirs) = (ours(), theirs());
    assert_eq!(ours.len(), theirs.len());
    assert!(theirs.iter().filter(|value| value.abs() > 1e-5).count() > theirs.len() / 2);
    for (at, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
        assert!((ours - theirs).abs() < 1e-9, "value {at}: {ours} against {theirs}");
    }
}
