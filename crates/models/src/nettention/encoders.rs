//! The two encoders: all of the network that a fitted model keeps.

use ndarray::Array2;
use nettention_graph::{Attributes, Sparse};
use nettention_nn::{Activation, FieldAttention, Init, Lstm, Mlp};
use nettention_random::stream;
use nettention_tensor::{Group, Params, SparseOperand, States, Tape, Var};
use serde::{Deserialize, Serialize};

use super::settings::{Nettention, WalkEncoder};

const FIELD_WIDTH: usize = 16;
const HEADS: usize = 4;
/// Attention is quadratic in the fields, so adjacent ones are joined past this count.
pub(super) const MAX_FIELDS: usize = 64;
/// How much of a walk's mean survives one more node.
pub(super) const DECAY: f32 = 0.9;

/// All that fixes the encoders' weights but their values.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Shape {
    pub field_columns: Vec<usize>,
    pub width: usize,
    pub attention: bool,
    pub walk_encoder: WalkEncoder,
}

impl Shape {
    pub fn new(settings: &Nettention, attributes: &Attributes, width: usize) -> Self {
        let fields = attributes.fields();
        let joined = fields.chunks(fields.len().div_ceil(MAX_FIELDS).max(1));
        let field_columns = joined.map(|fields| fields.iter().map(|field| field.width).sum()).collect();
        Self { field_columns, width, attention: settings.attention, walk_encoder: settings.walk_encoder }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Reader {
    Lstm(Lstm),
    Mlp(Mlp),
}

/// Handles to the first weights of a [`Params`].
#[derive(Clone, Debug)]
pub(super) struct Encoders {
    pub shape: Shape,
    pub interaction: FieldAttention,
    pub attribute_mlp: Mlp,
    pub reader: Reader,
    /// θ and ξ of the paper.
    pub attribute_group: Group,
    /// φ and ψ of the paper.
    pub walk_group: Group,
    weights: usize,
}

impl Encoders {
    pub fn new(shape: Shape, seed: u64) -> (Self, Params) {
        let (mut params, mut rng, width) = (Params::new(), stream(seed, "encoders", 0), shape.width);
        let (attribute_group, walk_group) = (params.group(), params.group());
        let init = &mut Init::new(&mut params, attribute_group, &mut rng);
        let heads = if shape.attention { HEADS } else { 0 };
        let interaction = FieldAttention::new(init, "interaction", &shape.field_columns, FIELD_WIDTH, heads);
        let widths = [interaction.output_width(), width, width, width];
        let attribute_mlp = Mlp::new(init, "attribute_encoder", &widths, Activation::LeakyRelu);
        let init = &mut Init::new(&mut params, walk_group, &mut rng);
        let reader = match shape.walk_encoder {
            WalkEncoder::Lstm => Reader::Lstm(Lstm::new(init, "walk_encoder", width, width)),
            WalkEncoder::Mlp => {
                Reader::Mlp(Mlp::new(init, "walk_encoder", &[width; 3], Activation::LeakyRelu))
            }
        };
        let weights = params.handles().count();
        (Self { shape, interaction, attribute_mlp, reader, attribute_group, walk_group, weights }, params)
    }

    /// A copy of their weights, without those added later.
    pub fn weights_of(&self, params: &Params) -> Params {
        let mut kept = Params::new();
        let group = kept.group();
        for param in params.handles().take(self.weights) {
            kept.add(group, params.name(param), params.get(param).to_owned());
        }
        kept
    }

    /// Makes the walk encoder a moving average of its inputs, and the attribute encoder's output constant.
    pub fn start_as_smoothing(&self, params: &mut Params) {
        let silence = |mlp: &Mlp, params: &mut Params| {
            for last in mlp.layers().last().into_iter().flat_map(|layer| [layer.weight, layer.bias]) {
                params.get_mut(last).fill(0.0);
            }
        };
        silence(&self.attribute_mlp, params);
        match &self.reader {
            Reader::Mlp(mlp) => silence(mlp, params),
            Reader::Lstm(lstm) => {
                let width = self.shape.width;
                for param in [lstm.input.weight, lstm.input.bias, lstm.recurrent] {
                    params.get_mut(param).fill(0.0);
                }
                // A small input gate and candidate keep the cell where tanh is nearly linear.
                for unit in 0..width {
                    params.get_mut(lstm.input.bias)[[0, unit]] = -1.0;
                    params.get_mut(lstm.input.bias)[[0, width + unit]] = (DECAY / (1.0 - DECAY)).ln();
                    params.get_mut(lstm.input.weight)[[unit, 2 * width + unit]] = 0.3;
                }
            }
        }
    }

    pub fn copy_attribute_encoder(&self, from: &Params, to: &mut Params) {
        for param in from.handles().filter(|&param| from.group_of(param) == self.attribute_group) {
            to.get_mut(param).assign(&from.get(param));
        }
    }

    /// Eq. 13 to 15, then three layers: `[nodes, columns]` to `[nodes, width]`.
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

    /// Unit codes of `batch` walks, where walk `b` reads row `index[t * batch + b]` of `table` at step `t`.
    pub fn encode_walks(&self, tape: &mut Tape, table: Var, index: &[u32], batch: usize) -> Var {
        let codes = match &self.reader {
            Reader::Lstm(lstm) => lstm.forward(tape, table, index, batch, States::Last),
            Reader::Mlp(mlp) => {
                let (steps, means) = (index.len() / batch, tape.gather(table, index));
                let cells = (0..batch).flat_map(|walk| (0..steps).map(move |step| (step, walk)));
                let share = |(step, _)| (1.0 - DECAY) * DECAY.powi((steps - 1 - step) as i32);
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
pub(super) fn read_means(tape: &mut Tape, mlp: &Mlp, means: Var) -> Var {
    let learned = mlp.forward(tape, means);
    tape.add(means, learned)
}
