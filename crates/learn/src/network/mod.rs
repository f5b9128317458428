//! A graph network that is trained on the labels.

mod batch;
mod layers;
mod training;

use std::ops::ControlFlow;

use batch::Shown;
use layers::Layers;
pub use layers::Shape;
use ndarray::{Array2, ArrayView2};
use nettention_events::Watch;
use nettention_store::Matrix;
use nettention_tensor::{Params, SparseOperand};
use serde::{Deserialize, Serialize};

use crate::folds::Fold;
use crate::known::Known;
use crate::{Error, TargetKind};

/// What a network learns from.
#[derive(Clone, Copy)]
pub struct NetworkInputs<'a> {
    /// A row for each node.
    pub values: ArrayView2<'a, f32>,
    /// For each relation, the matrix that gives means over a node's neighbours. Without any it is a residual MLP.
    pub relations: &'a [SparseOperand],
    /// Whether each step reads a sample of the nodes, and not all.
    pub is_sampled: bool,
}

/// Residual rounds over each relation's neighbours, with known labels among the inputs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Network {
    shape: Shape,
    /// Those of its layers, in order.
    pub weights: Vec<Matrix>,
}

impl Network {
    /// The weights that guess the fold's validation labels best.
    pub fn fit(
        shape: &Shape,
        inputs: NetworkInputs,
        fold: &Fold,
        seed: u64,
        watch: &Watch,
    ) -> Result<Self, Error> {
        let params = training::train(shape, inputs, fold, seed, watch)?;
        let weights = params.handles().map(|weight| params.get(weight).to_owned().into()).collect();
        Ok(Self { shape: *shape, weights })
    }

    /// One round of guessing `nodes`, none of which is among the `visible`. It continues with a matrix whose means
    /// over the neighbours in each of so many `relations` must be added to `held` before the next round.
    ///
    /// # Errors
    /// If a stored network does not fit these inputs.
    pub fn step(
        &self,
        (inputs, relations): (ArrayView2<f32>, usize),
        visible: &Known,
        nodes: &[u32],
        round: usize,
        held: &mut Vec<Array2<f32>>,
    ) -> Result<ControlFlow<Array2<f32>, Array2<f32>>, Error> {
        let ((layers, params), count) =
            (self.restored(inputs.ncols(), relations, visible.outputs())?, inputs.nrows());
        let mut parts = std::mem::take(held).into_iter();
        let state = match parts.next() {
            Some(state) => layers.next_state(&params, round - 1, state, parts.collect()),
            None => {
                layers.first_state(&params, inputs, Shown::new(visible, count).for_nodes(0..count, |_| true))
            }
        };
        if round == self.shape.rounds {
            return Ok(ControlFlow::Break(visible.kind.linked(layers.outputs(&params, state, nodes))));
        }
        held.push(state);
        Ok(ControlFlow::Continue(layers.sent(&params, held[0].view())))
    }

    /// The guesses of a network without relations, for each row of `inputs`.
    ///
    /// # Errors
    /// As [`Self::step`].
    pub fn guess(
        &self,
        inputs: ArrayView2<f32>,
        kind: TargetKind,
        outputs: usize,
    ) -> Result<Array2<f32>, Error> {
        let ((layers, params), count) = (self.restored(inputs.ncols(), 0, outputs)?, inputs.nrows());
        let first = layers.first_state(&params, inputs, Shown::nothing(count, outputs));
        let last = (0..self.shape.rounds)
            .fold(first, |state, round| layers.next_state(&params, round, state, Vec::new()));
        Ok(kind.linked(layers.outputs(&params, last, &Vec::from_iter(0..count as u32))))
    }

    /// For a network without relations: the slope, by each input, of the log-odds of `chosen[row]`, or of the number.
    pub fn slopes(
        &self,
        inputs: Array2<f32>,
        kind: TargetKind,
        outputs: usize,
        chosen: &[usize],
    ) -> Result<Array2<f32>, Error> {
        let ((layers, params), count) = (self.restored(inputs.ncols(), 0, outputs)?, inputs.nrows());
        let against = if kind == TargetKind::Class { -1.0 / (outputs as f32 - 1.0) } else { 0.0 };
        let directions =
            Array2::from_shape_fn(
                (count, outputs),
                |(row, output)| if output == chosen[row] { 1.0 } else { against },
            );
        Ok(layers.slopes(params, inputs, directions, Shown::nothing(count, outputs)))
    }

    fn restored(&self, inputs: usize, relations: usize, outputs: usize) -> Result<(Layers, Params), Error> {
        let (layers, mut params) = Layers::new(&self.shape, inputs, relations, outputs, 0);
        if !params
            .handles()
            .map(|weight| params.get(weight).dim())
            .eq(self.weights.iter().map(|stored| stored.dim()))
        {
            return Err(Error::Damaged);
        }
        params
            .handles()
            .zip(&self.weights)
            .for_each(|(weight, stored)| params.get_mut(weight).assign(&stored.0));
        Ok((layers, params))
    }
}
