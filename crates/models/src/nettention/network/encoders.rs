//! The two encoders: all of the network that a fitted model keeps.

use ndarray::Array2;
use nettention_graph::{Attributes, Sparse};
use nettention_nn::{Activation, FieldAttention, Init, Lstm, Mlp};
use nettention_random::stream;
use nettention_tensor::{Group, Param, Params, SparseOperand, States, Tape, Var};
use nettention_train::copy_weights;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::nettention::constants::network::*;

/// What reads a walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum WalkEncoder {
    Lstm,
    /// The paper's ablation: an MLP on a weighted mean of the walk's nodes.
    Mlp,
}

/// All that fixes the encoders but their weights' values. The defaults are those of format 1, which stored none.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Shape {
    pub field_columns: Vec<usize>,
    pub width: usize,
    pub attention: bool,
    pub walk_encoder: WalkEncoder,
    /// d_1 of Eq. 13.
    #[serde(default = "format_1::<16>")]
    pub field_width: usize,
    /// h of Eq. 15, if there is attention.
    #[serde(default = "format_1::<4>")]
    pub heads: usize,
    /// How much of a walk's mean survives one more node.
    #[serde(default = "format_1_decay")]
    pub decay: f32,
}

fn format_1<const VALUE: usize>() -> usize {
    VALUE
}

fn format_1_decay() -> f32 {
    0.9
}

impl Shape {
    pub fn new(attributes: &Attributes, width: usize, attention: bool, walk_encoder: WalkEncoder) -> Self {
        let fields = attributes.fields();
        let joined = fields.chunks(fields.len().div_ceil(MAX_FIELDS).max(1));
        let field_columns = joined.map(|fields| fields.iter().map(|field| field.width).sum()).collect();
        Self {
            field_columns,
            width,
            attention,
            walk_encoder,
            field_width: FIELD_WIDTH,
            heads: HEADS,
            decay: DECAY,
        }
    }

    /// Refuses a stored shape that is not for `columns` attribute columns, or is far larger than any that is written.
    pub fn check(&self, columns: usize) -> Result<(), Error> {
        let covered = self.field_columns.iter().try_fold(0usize, |total, &field| total.checked_add(field));
        let sizes =
            [(self.width, 1024), (self.field_columns.len(), 128), (self.field_width, 64), (self.heads, 8)];
        let sound =
            sizes.iter().all(|&(size, most)| (1..=most).contains(&size)) && (0.0..1.0).contains(&self.decay);
        if !sound || covered != Some(columns) {
            return Err(Error::Damaged("the network's shape does not fit its attributes".into()));
        }
        Ok(())
    }

    /// The interaction layer: Eq. 13, Eq. 14 and Eq. 15.
    pub fn interaction(&self, init: &mut Init) -> FieldAttention {
        let heads = if self.attention { self.heads } else { 0 };
        FieldAttention::new(init, "interaction", &self.field_columns, self.field_width, heads)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum WalkReader {
    Lstm(Lstm),
    Mlp(Mlp),
}

/// Handles to the first weights of a [`Params`].
#[derive(Clone, Debug)]
pub(crate) struct Encoders {
    pub shape: Shape,
    pub interaction: FieldAttention,
    pub attribute_mlp: Mlp,
    pub reader: WalkReader,
    /// θ and ξ of the paper.
    pub attribute_group: Group,
    /// φ and ψ of the paper.
    pub walk_group: Group,
    last_weight: Param,
}

impl Encoders {
    pub fn new(shape: Shape, seed: u64) -> (Self, Params) {
        let (mut params, mut rng, width) = (Params::new(), stream(seed, "encoders", 0), shape.width);
        let (attribute_group, walk_group) = (params.group(), params.group());
        let init = &mut Init::new(&mut params, attribute_group, &mut rng);
        let interaction = shape.interaction(init);
        let widths = [interaction.output_width(), width, width, width];
        let attribute_mlp = Mlp::new(init, "attribute_encoder", &widths, Activation::LeakyRelu);
        let init = &mut Init::new(&mut params, walk_group, &mut rng);
        let reader = match shape.walk_encoder {
            WalkEncoder::Lstm => WalkReader::Lstm(Lstm::new(init, "walk_encoder", width, width)),
            WalkEncoder::Mlp => {
                WalkReader::Mlp(Mlp::new(init, "walk_encoder", &[width; 3], Activation::LeakyRelu))
            }
        };
        let last_weight = params.handles().last().expect("the encoders have weights");
        (Self { shape, interaction, attribute_mlp, reader, attribute_group, walk_group, last_weight }, params)
    }

    /// A copy of their weights, without those added later.
    pub fn weights_of(&self, params: &Params) -> Params {
        copy_weights(params, |param| param <= self.last_weight)
    }

    pub fn copy_attribute_encoder(&self, from: &Params, to: &mut Params) {
        for param in from.handles().filter(|&param| from.group_of(param) == self.attribute_group) {
            to.get_mut(param).assign(&from.get(param));
        }
    }

    /// f_θ: Eq. 13 to 15, then three layers: `[nodes, columns]` to `[nodes, width]`.
    pub fn encode_attributes(&self, tape: &mut Tape, rows: &Sparse) -> Var {
        let interactions = self.interaction.forward(tape, rows);
        self.attribute_mlp.forward(tape, interactions)
    }

    /// [`Self::encode_attributes`] outside training.
    pub fn attribute_values(&self, params: &Params, rows: &Sparse) -> Array2<f32> {
        let mut tape = Tape::new(params, &[]);
        let encoded = self.encode_attributes(&mut tape, rows);
        tape.value(encoded).to_owned()
    }

    /// f_φ: unit codes of `batch` walks, where walk `b` reads row `index[t * batch + b]` of `table` at step `t`.
    pub fn encode_walks(&self, tape: &mut Tape, table: Var, index: &[u32], batch: usize) -> Var {
        let codes = match &self.reader {
            WalkReader::Lstm(lstm) => lstm.forward(tape, table, index, batch, States::Last),
            WalkReader::Mlp(mlp) => {
                let (steps, means) = (index.len() / batch, tape.gather(table, index));
                let cells = (0..batch).flat_map(|walk| (0..steps).map(move |step| (step, walk)));
                let decay = self.shape.decay;
                let share = |(step, _)| (1.0 - decay) * decay.powi((steps - 1 - step) as i32);
                let pooling = Sparse::new(
                    (batch, index.len()),
                    (0..=batch).map(|walk| walk * steps).collect(),
                    cells.clone().map(|(step, walk)| (step * batch + walk) as u32).collect(),
                    cells.map(share).collect(),
                );
                let means = tape.sparse_matmul(SparseOperand::new(pooling), means);
                read_means(tape, mlp, means)
            }
        };
        tape.normalise_rows(codes)
    }
}

/// The MLP's code of walks, from the weighted means of their inputs.
pub(crate) fn read_means(tape: &mut Tape, mlp: &Mlp, means: Var) -> Var {
    let learned = mlp.forward(tape, means);
    tape.add(means, learned)
}
