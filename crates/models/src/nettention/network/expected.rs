//! The walk encoder run on all nodes at once, each node continuing from its neighbours' mean state.
//!
//! That stands in for the mean code of all the walks that end at a node, at the cost of one walk a node.

use ndarray::{Array2, ArrayView2, ArrayViewMut2, s};
use nettention_tensor::kernel::{Packed, lstm_cell, normalise_rows, vectorised};
use nettention_tensor::{Params, Tape};

use super::encoders::{Encoders, WalkReader, read_means};
use crate::model::rounds::{Block, cells};

#[derive(Debug)]
pub(crate) struct ExpectedWalks {
    pub encoders: Encoders,
    pub params: Params,
    /// The weight with which a walk stays where it is.
    pub stay: f32,
    /// The LSTM's input and recurrent weights, and its bias.
    lstm: Option<(Packed, Packed, Array2<f32>)>,
}

impl ExpectedWalks {
    pub fn new(encoders: Encoders, params: Params, stay: f32) -> Self {
        let lstm = match &encoders.reader {
            WalkReader::Mlp(_) => None,
            WalkReader::Lstm(lstm) => {
                let [input, recurrent] =
                    [lstm.input.weight, lstm.recurrent].map(|param| Packed::new(params.get(param)));
                Some((input, recurrent, params.get(lstm.input.bias).to_owned()))
            }
        };
        Self { encoders, params, stay, lstm }
    }

    pub fn width(&self) -> usize {
        self.encoders.shape.width
    }

    /// The columns that a node keeps and those that it shows. It keeps its input, or if `roomy` the LSTM's gates from
    /// that input.
    pub fn widths(&self, roomy: bool) -> [usize; 2] {
        let (width, lstm) = (self.width(), self.lstm.is_some());
        [if roomy && lstm { 4 * width } else { width }, if lstm { 2 * width } else { width }]
    }

    /// Reads each node's unit row of `inputs` as a walk of its own.
    pub fn start(&self, inputs: Array2<f32>, mut own: ArrayViewMut2<f32>, mut state: ArrayViewMut2<f32>) {
        let inputs = inputs * (self.width() as f32).sqrt();
        let Some(mut gates) = self.gates(inputs.view()) else {
            own.assign(&inputs);
            return state.scaled_add(1.0 - self.encoders.shape.decay, &inputs);
        };
        own.assign(if own.ncols() == inputs.ncols() { &inputs } else { &gates });
        self.step_cells(&mut gates, state);
    }

    /// Makes each walk one node longer.
    pub fn advance(&self, mut block: Block) {
        let (Some((_, recurrent, _)), Some(mut gates)) = (&self.lstm, self.gates(block.own)) else {
            return block.diffuse(self.stay, 1.0 - self.encoders.shape.decay);
        };
        block.average(self.stay, 1.0);
        recurrent.add_product(block.next.slice(s![.., ..self.width()]), gates.view_mut());
        self.step_cells(&mut gates, block.next);
    }

    /// The unit walk codes that states stand for.
    pub fn unit_codes(&self, states: ArrayView2<f32>) -> Array2<f32> {
        let mut codes = states.slice(s![.., ..self.width()]).as_standard_layout().into_owned();
        if let WalkReader::Mlp(mlp) = &self.encoders.reader {
            let mut tape = Tape::new(&self.params, &[]);
            let means = tape.constant(codes);
            let read = read_means(&mut tape, mlp, means);
            codes = tape.value(read).to_owned();
        }
        normalise_rows(&mut codes);
        codes
    }

    /// The inputs' share of the LSTM's gates.
    fn gates(&self, own: ArrayView2<f32>) -> Option<Array2<f32>> {
        let (input, _, bias) = self.lstm.as_ref()?;
        if own.ncols() == bias.ncols() {
            return Some(own.as_standard_layout().into_owned());
        }
        let repeated = bias.as_slice().expect("one row").repeat(own.nrows());
        let mut gates =
            Array2::from_shape_vec((own.nrows(), bias.ncols()), repeated).expect("a row for each");
        input.add_product(own, gates.view_mut());
        Some(gates)
    }

    /// A row of `states` is the hidden state and then the cell.
    fn step_cells(&self, gates: &mut Array2<f32>, mut states: ArrayViewMut2<f32>) {
        vectorised(
            #[inline(always)]
            || {
                for (gates, state) in gates.rows_mut().into_iter().zip(states.rows_mut()) {
                    let (hidden, cell) = cells(state).split_at_mut(self.width());
                    lstm_cell(cells(gates), cell, hidden);
                }
            },
        );
    }
}
