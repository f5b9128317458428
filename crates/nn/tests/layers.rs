//! Each layer against finite differences.

use nettention_nn::{Activation, Convolution, FieldAttention, Init, Linear, Lstm, Mlp, RowAttention};
use nettention_tensor::check::{assert_gradients, random};
use nettention_tensor::{Params, Sparse, SparseOperand, States, Tape};

fn built<L>(layer: impl FnOnce(&mut Init<f64>) -> L) -> (Params<f64>, L) {
    let mut params = Params::new();
    let group = params.group();
    let layer = layer(&mut Init::new(&mut params, group, &mut nettention_random::stream(0, "test", 0)));
    (params, layer)
}

/// Two rows with fields of 2, 1 and 2 columns; they differ in the last field alone.
fn rows() -> Sparse {
    Sparse::new((2, 5), vec![0, 3, 6], vec![0, 1, 3, 0, 1, 4], vec![1.0, 0.5, 2.0, 1.0, 0.5, -1.0])
}

#[test]
fn mlp_and_sparse_linear() {
    for activation in [Activation::Relu, Activation::LeakyRelu, Activation::Sigmoid, Activation::Tanh] {
        let (params, (first, rest)) =
            built(|init| (Linear::new(init, "first", 5, 3), Mlp::new(init, "rest", &[3, 6, 2], activation)));
        assert_gradients(&params, |tape| {
            let x = first.forward_sparse(tape, SparseOperand::new(rows()));
            rest.forward(tape, x)
        });
    }
}

#[test]
fn lstm() {
    let (params, lstm) = built(|init| Lstm::new(init, "lstm", 2, 3));
    assert_gradients(&params, |tape| {
        let table = tape.constant(random(4, 2, 0));
        lstm.forward(tape, table, &[0, 1, 3, 3, 2, 0], 2, States::All)
    });
}

#[test]
fn only_attention_carries_one_field_into_another() {
    for heads in [0, 2] {
        let (params, layer) = built(|init| FieldAttention::new(init, "fields", &[2, 1, 2], 3, heads));
        assert_gradients(&params, |tape| layer.forward(tape, &rows()));

        let mut tape = Tape::new(&params, &[]);
        let output = layer.forward(&mut tape, &rows());
        let first_field_differs = (0..layer.output_width() / 3)
            .any(|at| tape.value(output)[[0, at]] != tape.value(output)[[1, at]]);
        assert_eq!(first_field_differs, heads > 0);
        let map = layer.map(&mut tape, &rows());
        assert_eq!(map.map(|map| (map.sum() - 3.0).abs() < 1e-9), (heads > 0).then_some(true));
    }
}

#[test]
fn convolutions() {
    let mixing = SparseOperand::new(Sparse::new((2, 2), vec![0, 2, 3], vec![0, 1, 1], vec![0.5, 0.5, 1.0]));
    let (params, (first, second)) =
        built(|init| (Convolution::new(init, "first", 5, 3), Convolution::new(init, "second", 3, 2)));
    assert_gradients(&params, |tape| {
        let x = first.forward_sparse(tape, mixing.clone(), SparseOperand::new(rows()));
        second.forward(tape, mixing.clone(), x)
    });
}

#[test]
fn a_row_attends_to_the_others_alone() {
    let (params, layer) = built(|init| RowAttention::new(init, "rows", 3, 2));
    assert_gradients(&params, |tape| {
        let x = tape.constant(random(5, 3, 0));
        let (all, some) =
            (layer.forward(tape, x), layer.forward_among(tape, x, &[4, 1, 0, 2, 3, 3, 0, 1, 2, 0]));
        tape.add(all, some)
    });

    let mut tape = Tape::new(&params, &[]);
    let x = tape.constant(random(3, 3, 0));
    let (all, listed) = (layer.forward(&mut tape, x), layer.forward_among(&mut tape, x, &[1, 2, 0, 2, 0, 1]));
    assert!((&tape.value(all) - &tape.value(listed)).iter().all(|gap| gap.abs() < 1e-9));
}
