//! An autoencoder for the rows of a wide sparse matrix, as SDNE and DANE use.

use ndarray::Array2;
use nettention_graph::Sparse;
use nettention_nn::{Init, Linear};
use nettention_projection::sparse::select_rows;
use nettention_random::Stream;
use nettention_tensor::{Param, SparseOperand, Tape, Var};

use crate::inputs::sample_nodes;

/// Columns that stand for all the zeros of a batch.
const SAMPLED_COLUMNS: usize = 512;

/// The pairs in a batch. A step touches every weight, so batches grow with the graph to keep the cost linear.
pub fn batch_pairs(nodes: usize) -> usize {
    (nodes / 32).max(512).min(nodes)
}

/// Columns, hidden, code, hidden, columns.
pub struct RowAutoencoder {
    rows: Sparse,
    encoder: [Linear; 2],
    decoder: Linear,
    /// `[columns, hidden + 1]`: each column's output weights and bias.
    outputs: Param,
}

impl RowAutoencoder {
    pub fn new(init: &mut Init, name: &str, rows: Sparse, hidden: usize, code: usize) -> Self {
        let mut layer =
            |role: &str, inputs, outputs| Linear::new(init, &format!("{name}.{role}"), inputs, outputs);
        let encoder = [layer("input", rows.cols(), hidden), layer("code", hidden, code)];
        let decoder = layer("decoder", code, hidden);
        let outputs = init.glorot(&format!("{name}.outputs"), (rows.cols(), hidden + 1));
        Self { rows, encoder, decoder, outputs }
    }

    /// The matrices of a training run, for a memory estimate.
    pub fn matrices((rows, columns): (usize, usize), hidden: usize, code: usize) -> [(usize, usize); 2] {
        [(9 * columns, hidden), (rows, 3 * hidden + 3 * code)]
    }

    pub fn all_codes(&self, tape: &mut Tape) -> Var {
        self.encode(tape, self.rows.clone())
    }

    fn encode(&self, tape: &mut Tape, rows: Sparse) -> Var {
        let hidden = self.encoder[0].forward_sparse(tape, SparseOperand::new(rows));
        let hidden = tape.tanh(hidden);
        let codes = self.encoder[1].forward(tape, hidden);
        tape.tanh(codes)
    }

    /// The codes of `batch`, and their mean squared error, in which a non-zero's error is multiplied by `emphasis`.
    ///
    /// Every value is first counted as if it were zero, on a sample of the columns; the non-zeros are then corrected
    /// one by one. So the estimate is unbiased, and no row is ever dense.
    pub fn reconstruct(&self, tape: &mut Tape, batch: &[u32], emphasis: f32, rng: &mut Stream) -> (Var, Var) {
        let rows = select_rows(&self.rows, batch);
        let cells: Vec<(u32, u32)> = rows.iter().map(|(_, cell)| cell).collect();
        let targets = tape.constant(Array2::from_shape_fn((rows.nnz(), 1), |(at, _)| rows.data()[at]));
        let codes = self.encode(tape, rows);
        let hidden = self.decoder.forward(tape, codes);
        let parts = [tape.tanh(hidden), tape.constant(Array2::ones((batch.len(), 1)))];
        let (hidden, outputs) = (tape.concat(&parts), tape.param(self.outputs));

        let columns = sample_nodes(self.rows.cols(), SAMPLED_COLUMNS, rng);
        let sampled = tape.gather(outputs, &columns);
        let guesses = tape.matmul_transposed(hidden, sampled);
        let as_zeros = sum_of_squares(tape, guesses);
        let as_zeros = tape.scale(as_zeros, self.rows.cols() as f32 / columns.len() as f32);

        let guesses = tape.pair_dot(hidden, outputs, cells);
        let errors = tape.sub(guesses, targets);
        let (counted, errors) = (sum_of_squares(tape, guesses), sum_of_squares(tape, errors));
        let zeros = tape.sub(as_zeros, counted);
        let total = tape.add_scaled(zeros, emphasis * emphasis, errors);
        (codes, tape.scale(total, 1.0 / batch.len() as f32))
    }
}

pub fn sum_of_squares(tape: &mut Tape, x: Var) -> Var {
    let squares = tape.square(x);
    tape.sum(squares)
}
