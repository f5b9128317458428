//! The network's arithmetic: residual rounds over each relation's neighbours, with known labels among the inputs.

use ndarray::{Array2, ArrayView2};
use nettention_nn::{Init, Linear};
use nettention_random::stream;
use nettention_tensor::{Group, Param, Params, SparseOperand, Tape, Var};
use serde::{Deserialize, Serialize};

use super::batch::Batch;

/// The size of a network.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shape {
    /// Of a node's state.
    pub width: usize,
    /// Its depth.
    pub rounds: usize,
    /// What the means over neighbours are multiplied by.
    pub neighbour_gain: f32,
}

pub(super) struct Layers {
    pub group: Group,
    shape: Shape,
    first: Linear,
    labels: Param,
    rounds: Vec<Linear>,
    last: Linear,
}

impl Layers {
    pub fn new(shape: &Shape, inputs: usize, relations: usize, outputs: usize, seed: u64) -> (Self, Params) {
        let (mut params, mut rng, &Shape { width, .. }) = (Params::new(), stream(seed, "network", 0), shape);
        let group = params.group();
        let init = &mut Init::new(&mut params, group, &mut rng);
        let first = Linear::new(init, "first", inputs, width);
        let labels = init.uniform("labels", (outputs + 1, width), (outputs as f64 + 1.0).powf(-0.5));
        let parts = 1 + relations;
        let round = |round| Linear::new(init, &format!("round.{round}.mix"), parts * width, width);
        let rounds = (0..shape.rounds).map(round).collect();
        let last = Linear::new(init, "last", width, outputs);
        (Self { group, shape: *shape, first, labels, rounds, last }, params)
    }

    /// The raw outputs of `rows` in training, with one dropout mask for the inputs and one for each round.
    pub fn forward<'a>(
        &self,
        tape: &mut Tape<'a>,
        batch: &'a Batch,
        shown: SparseOperand,
        rows: &[u32],
        input_mask: ArrayView2<'a, f32>,
        mut round_mask: impl FnMut() -> ArrayView2<'a, f32>,
    ) -> Var {
        let (inputs, mask) = (tape.input(batch.inputs.view()), tape.input(input_mask));
        let inputs = tape.mul(inputs, mask);
        let mut state = self.start(tape, inputs, shown);
        for round in &self.rounds {
            let (own, sent) = self.shown(tape, state);
            let means = batch.means.iter().map(|mean| tape.sparse_matmul(mean, sent)).collect();
            let (change, mask) = (Self::change(tape, round, own, means), tape.input(round_mask()));
            let change = tape.mul(change, mask);
            state = tape.add(state, change);
        }
        self.finish(tape, state, rows)
    }

    /// The states before the first round. Guessing has no dropout, and a tape for each round, so that memory does not
    /// grow with them.
    pub fn first_state(&self, params: &Params, inputs: ArrayView2<f32>, shown: SparseOperand) -> Array2<f32> {
        let mut tape = Tape::new(params, &[]);
        let inputs = tape.input(inputs.view());
        let start = self.start(&mut tape, inputs, shown);
        tape.value(start).to_owned()
    }

    /// What the neighbours see of the states.
    pub fn sent(&self, params: &Params, state: ArrayView2<f32>) -> Array2<f32> {
        let mut tape = Tape::new(params, &[]);
        let state = tape.input(state.view());
        let (_, sent) = self.shown(&mut tape, state);
        tape.value(sent).to_owned()
    }

    /// The states after a round, given the `means` of what was sent in each relation.
    pub fn next_state(
        &self,
        params: &Params,
        round: usize,
        state: Array2<f32>,
        means: Vec<Array2<f32>>,
    ) -> Array2<f32> {
        let mut tape = Tape::new(params, &[]);
        let before = tape.constant(state);
        let own = self.normalised(&mut tape, before);
        let means = means.into_iter().map(|mean| tape.constant(mean)).collect();
        let change = Self::change(&mut tape, &self.rounds[round], own, means);
        &tape.value(before) + &tape.value(change)
    }

    /// The raw outputs of `rows`, from the states after the last round.
    pub fn outputs(&self, params: &Params, state: Array2<f32>, rows: &[u32]) -> Array2<f32> {
        let mut tape = Tape::new(params, &[]);
        let state = tape.constant(state);
        let outputs = self.finish(&mut tape, state, rows);
        tape.value(outputs).to_owned()
    }

    /// The slope of each row's outputs, weighed by `directions`, by its inputs. There are no neighbours or labels.
    pub fn slopes(
        &self,
        mut params: Params,
        inputs: Array2<f32>,
        directions: Array2<f32>,
        shown: SparseOperand,
    ) -> Array2<f32> {
        let (group, rows) = (params.group(), Vec::from_iter(0..inputs.nrows() as u32));
        let inputs = params.add(group, "inputs", inputs);
        let mut tape = Tape::new(&params, &[group]);
        let start = tape.param(inputs);
        let mut state = self.start(&mut tape, start, shown);
        for round in &self.rounds {
            let own = self.normalised(&mut tape, state);
            let change = Self::change(&mut tape, round, own, Vec::new());
            state = tape.add(state, change);
        }
        let (outputs, directions) = (self.finish(&mut tape, state, &rows), tape.constant(directions));
        let weighed = tape.mul(outputs, directions);
        let total = tape.sum(weighed);
        tape.backward(total).dense(inputs).expect("the outputs depend on the inputs")
    }

    fn start(&self, tape: &mut Tape, inputs: Var, shown: SparseOperand) -> Var {
        let labels = tape.param(self.labels);
        let (own, labels) = (self.first.forward(tape, inputs), tape.sparse_matmul(shown, labels));
        tape.add(own, labels)
    }

    /// The normalised state `z`, and what the neighbours see of it.
    fn shown(&self, tape: &mut Tape, state: Var) -> (Var, Var) {
        let own = self.normalised(tape, state);
        (own, tape.scale(own, self.shape.neighbour_gain))
    }

    /// `relu(W [z, mean of z in each relation])`.
    fn change(tape: &mut Tape, round: &Linear, own: Var, means: Vec<Var>) -> Var {
        let joined = tape.concat(&[vec![own], means].concat());
        let mixed = round.forward(tape, joined);
        tape.relu(mixed)
    }

    fn finish(&self, tape: &mut Tape, state: Var, rows: &[u32]) -> Var {
        let chosen = tape.gather(state, rows);
        let chosen = self.normalised(tape, chosen);
        self.last.forward(tape, chosen)
    }

    /// Rows whose mean square is 1.
    fn normalised(&self, tape: &mut Tape, state: Var) -> Var {
        let unit = tape.normalise_rows(state);
        tape.scale(unit, (self.shape.width as f32).sqrt())
    }
}
