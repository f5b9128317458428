//! The network that guesses a node's vector from its attributes alone.

use ndarray::Array2;
use nettention_graph::Sparse;
use nettention_nn::{FieldAttention, Init, Linear};
use nettention_random::stream;
use nettention_tensor::{Group, Params, SparseOperand, Tape, Var};
use nettention_train::{copy_weights, restore_weights, store_weights};
use serde::{Deserialize, Serialize};

use super::part::Frame;
use crate::nettention::network::encoders::Shape;
use crate::{Error, Stored};

/// All that fixes it but its weights' values.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Layers {
    pub hidden: usize,
    /// The paper's interaction layer, and the factor on what the hidden layer reads from it.
    pub interaction: Option<(Shape, f32)>,
}

/// One hidden layer, which reads the attribute columns and perhaps the interactions of their fields.
#[derive(Clone, Debug)]
pub(crate) struct Guesser {
    layers: Layers,
    pub params: Params,
    pub group: Group,
    columns: Linear,
    interaction: Option<(FieldAttention, Linear, f32)>,
    output: Linear,
}

/// Whether each row has no attributes.
pub(crate) fn blanks(rows: &Sparse) -> Vec<bool> {
    rows.outer_iterator().map(|row| row.data().iter().all(|&value| value == 0.0)).collect()
}

impl Guesser {
    /// With random weights.
    pub fn new(layers: Layers, columns: usize, dim: usize, seed: u64) -> Self {
        let (mut params, rng) = (Params::new(), &mut stream(seed, "guesser", 0));
        let group = params.group();
        let init = &mut Init::new(&mut params, group, rng);
        let columns = Linear::new(init, "columns", columns, layers.hidden);
        let output = Linear::new(init, "output", layers.hidden, dim);
        let interaction = layers.interaction.as_ref().map(|(shape, factor)| {
            let layer = shape.interaction(init);
            let read = Linear::new(init, "interactions", layer.output_width(), layers.hidden);
            (layer, read, *factor)
        });
        Self { layers, params, group, columns, interaction, output }
    }

    /// Without the weights that were added to `params` for training.
    pub fn trained(self) -> Self {
        Self { params: copy_weights(&self.params, |param| self.params.group_of(param) == self.group), ..self }
    }

    /// Unit rows, `[nodes, dim]`, from weighted attribute rows.
    pub fn forward(&self, tape: &mut Tape, rows: &Sparse) -> Var {
        let mut hidden = self.columns.forward_sparse(tape, SparseOperand::new(rows.clone()));
        if let Some((layer, read, factor)) = &self.interaction {
            let interactions = layer.forward(tape, rows);
            let read = read.forward(tape, interactions);
            hidden = tape.add_scaled(hidden, *factor, read);
        }
        let hidden = tape.relu(hidden);
        let guesses = self.output.forward(tape, hidden);
        tape.normalise_rows(guesses)
    }

    /// [`Self::forward`] outside training; zero for a node without attributes.
    pub fn guesses(&self, rows: &Sparse) -> Array2<f32> {
        let mut tape = Tape::new(&self.params, &[]);
        let guesses = self.forward(&mut tape, rows);
        let mut guesses = tape.value(guesses).to_owned();
        for (mut guess, _) in guesses.rows_mut().into_iter().zip(blanks(rows)).filter(|(_, blank)| *blank) {
            guess.fill(0.0);
        }
        guesses
    }

    pub fn attention(&self, weighted: &Sparse) -> Option<Array2<f32>> {
        self.interaction.as_ref()?.0.map(&mut Tape::new(&self.params, &[]), weighted)
    }

    pub fn store(&self, stored: &mut Stored) {
        stored.put_value("guesser.layers", &self.layers);
        store_weights(stored, "guesser", &self.params);
    }

    pub fn restore(stored: &mut Stored, frame: Frame) -> Result<Self, Error> {
        let layers: Layers = stored.take_value("guesser.layers")?;
        layers.interaction.iter().try_for_each(|(shape, _)| shape.check(frame.columns))?;
        // The file's own matrix bounds what is allocated for it.
        if stored.width_of("guesser.columns.weight") != layers.hidden || layers.hidden > 4096 {
            return Err(Error::Damaged(format!(
                "a hidden layer of {} does not fit its weights",
                layers.hidden
            )));
        }
        let mut guesser = Self::new(layers, frame.columns, frame.dim, 0);
        restore_weights(stored, "guesser", &mut guesser.params)?;
        Ok(guesser)
    }
}
