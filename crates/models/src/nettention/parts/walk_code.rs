//! The trained encoders run on all nodes at once, each node continuing from its neighbours' mean state.
//!
//! That stands in for the mean code of all a node's walks, at the cost of one walk a node.

use ndarray::{Array2, ArrayView2, ArrayViewMut2, s};
use nettention_graph::Sparse;
use nettention_projection::dense::{centre, mean_row, pick};
use nettention_tensor::kernel::{Packed, lstm_cell, normalise_rows, vectorised};
use nettention_tensor::{Params, Tape};
use nettention_train::{restore_weights, store_weights};

use super::metric::measure;
use super::part::{Frame, Nodes, Part, Restore, Widths};
use crate::model::rounds::{Block, cells};
use crate::nettention::network::encoders::{Encoders, Shape, WalkReader, read_means};
use crate::nettention::tied_network::Mix;
use crate::{Error, Stored};

#[derive(Debug)]
pub(crate) struct WalkCode {
    encoders: Encoders,
    params: Params,
    /// `[rank, width]`.
    metric: Array2<f32>,
    mix: Mix,
    /// The attribute encoder's mean output.
    learned_mean: Array2<f32>,
    stay: f32,
    /// The LSTM's input and recurrent weights, and its bias.
    lstm: Option<(Packed, Packed, Array2<f32>)>,
    /// The training nodes' mean walk code.
    mean: Array2<f32>,
}

impl WalkCode {
    /// `typical` is a sample of weighted rows.
    pub fn new(
        encoders: Encoders,
        params: Params,
        metric: Array2<f32>,
        mix: Mix,
        typical: &Sparse,
        stay: f32,
    ) -> Self {
        let learned_mean = mean_row(&encoders.attribute_values(&params, typical));
        // The copy leaves behind the buffers that the sample needed.
        Self::assemble(encoders, params.clone(), metric, mix, learned_mean, stay)
    }

    fn assemble(
        encoders: Encoders,
        params: Params,
        metric: Array2<f32>,
        mix: Mix,
        learned_mean: Array2<f32>,
        stay: f32,
    ) -> Self {
        let lstm = match &encoders.reader {
            WalkReader::Mlp(_) => None,
            WalkReader::Lstm(lstm) => {
                let [input, recurrent] =
                    [lstm.input.weight, lstm.recurrent].map(|param| Packed::new(params.get(param)));
                Some((input, recurrent, params.get(lstm.input.bias).to_owned()))
            }
        };
        let mean = Array2::zeros((1, encoders.shape.width));
        Self { encoders, params, metric, mix, learned_mean, stay, lstm, mean }
    }

    fn width(&self) -> usize {
        self.encoders.shape.width
    }

    /// The unit attribute codes of a block of nodes, from their weighted rows and own codes.
    fn attribute_codes(&self, weighted: &Sparse, own_codes: ArrayView2<f32>) -> Array2<f32> {
        let mut codes = measure(own_codes, &self.metric) * self.mix.projected;
        let learned = self.encoders.attribute_values(&self.params, weighted) - &self.learned_mean;
        codes.scaled_add(self.mix.learned, &learned);
        normalise_rows(&mut codes);
        codes
    }

    /// Reads each node as a walk of its own.
    pub fn start_walks(
        &self,
        weighted: &Sparse,
        own_codes: ArrayView2<f32>,
        mut own: ArrayViewMut2<f32>,
        mut state: ArrayViewMut2<f32>,
    ) {
        let inputs = self.attribute_codes(weighted, own_codes) * (self.width() as f32).sqrt();
        let Some(mut gates) = self.gates(inputs.view()) else {
            own.assign(&inputs);
            return state.scaled_add(1.0 - self.encoders.shape.decay, &inputs);
        };
        own.assign(if own.ncols() == inputs.ncols() { &inputs } else { &gates });
        self.step_cells(&mut gates, state);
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

    /// The unit walk codes that states stand for.
    fn unit_codes(&self, states: ArrayView2<f32>) -> Array2<f32> {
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

    /// The code of some nodes, centred on themselves.
    pub fn centred_codes(&self, states: ArrayView2<f32>, nodes: &[u32]) -> Array2<f32> {
        let mut codes = self.unit_codes(pick(states, nodes).view());
        let mean = mean_row(&codes);
        centre(&mut codes, &mean);
        codes
    }
}

impl Part for WalkCode {
    fn name(&self) -> &'static str {
        "walk"
    }

    /// A node keeps its input, or if `roomy` the LSTM's gates from that input.
    fn widths(&self, roomy: bool) -> Widths {
        let (width, lstm) = (self.width(), self.lstm.is_some());
        Widths {
            own: if roomy && lstm { 4 * width } else { width },
            state: if lstm { 2 * width } else { width },
            code: width,
        }
    }

    fn start(&self, nodes: &Nodes, own: ArrayViewMut2<f32>, state: ArrayViewMut2<f32>) {
        self.start_walks(nodes.weighted, nodes.own_codes, own, state);
    }

    /// Makes each walk one node longer.
    fn advance(&self, mut block: Block) {
        let (Some((_, recurrent, _)), Some(mut gates)) = (&self.lstm, self.gates(block.own)) else {
            return block.diffuse(self.stay, 1.0 - self.encoders.shape.decay);
        };
        block.average(self.stay, 1.0);
        recurrent.add_product(block.next.slice(s![.., ..self.width()]), gates.view_mut());
        self.step_cells(&mut gates, block.next);
    }

    fn settle(&mut self, state: ArrayView2<f32>, sample: &[u32]) -> Result<(), Error> {
        self.mean = mean_row(&self.unit_codes(pick(state.slice(s![.., ..self.width()]), sample).view()));
        Ok(())
    }

    fn code(&self, _own: ArrayView2<f32>, state: ArrayView2<f32>) -> Array2<f32> {
        let mut codes = self.unit_codes(state);
        centre(&mut codes, &self.mean);
        codes
    }

    fn store(&self, stored: &mut Stored) {
        stored.put_value("walker.shape", &self.encoders.shape);
        stored.put_value("walker.mix", self.mix);
        stored.put_value("walker.stay", self.stay);
        stored.put_tensor("walker.metric", self.metric.clone());
        stored.put_tensor("walker.learned_mean", self.learned_mean.clone());
        store_weights(stored, "walker", &self.params);
        stored.put_tensor("walk_mean", self.mean.clone());
    }

    fn attention(&self, weighted: &Sparse) -> Option<Array2<f32>> {
        self.encoders.interaction.map(&mut Tape::new(&self.params, &[]), weighted)
    }
}

impl Restore for WalkCode {
    fn restore(stored: &mut Stored, frame: Frame) -> Result<Option<Self>, Error> {
        if !stored.values.contains_key("walker.shape") {
            return Ok(None);
        }
        let shape: Shape = stored.take_value("walker.shape")?;
        shape.check(frame.columns)?;
        let metric = stored.take_tensor("walker.metric", [Some(frame.rank), Some(shape.width)])?;
        let learned_mean = stored.take_tensor("walker.learned_mean", [Some(1), Some(shape.width)])?;
        let mean = stored.take_tensor("walk_mean", [Some(1), Some(shape.width)])?;
        let (mix, stay) = (stored.take_value("walker.mix")?, stored.take_positive("walker.stay")?);
        let (encoders, mut params) = Encoders::new(shape, 0);
        restore_weights(stored, "walker", &mut params)?;
        Ok(Some(Self { mean, ..Self::assemble(encoders, params, metric, mix, learned_mean, stay) }))
    }
}
