//! The two autoencoders of Figure 1 on one graph, and their losses.

use nettention_baselines::network::centred;
use nettention_graph::{Attributes, Sparse};
use nettention_nn::{Activation, Init, Linear, Lstm, Mlp};
use nettention_projection::dense::nodes;
use nettention_random::Stream;
use nettention_tensor::{Params, States, Tape, Var};

use super::encoders::{Encoders, WalkEncoder};
use super::start::{start_as_average, start_as_scaling};
use super::walks::Walks;
use crate::nettention::constants::paper::{DECODER_DECAY, DECODER_GAIN, DECODER_SCALE};

pub(crate) struct Autoencoders<'a> {
    pub encoders: Encoders,
    /// Weighted rows.
    attributes: &'a Attributes,
    /// h_ψ, with `walk_output`. It is absent if an MLP reads the walks.
    walk_decoder: Option<Lstm>,
    walk_output: Linear,
    /// h_ξ.
    attribute_decoder: Mlp,
}

impl<'a> Autoencoders<'a> {
    /// Adds the decoders to the encoders' `params`.
    pub fn new(
        encoders: Encoders,
        params: &mut Params,
        attributes: &'a Attributes,
        rng: &mut Stream,
    ) -> Self {
        let width = encoders.shape.width;
        let init = &mut Init::new(params, encoders.walk_group, rng);
        let recurrent = encoders.shape.walk_encoder == WalkEncoder::Lstm;
        let walk_decoder = recurrent.then(|| Lstm::new(init, "walk_decoder", width, width));
        let walk_output = Linear::new(init, "walk_output", width, width);
        let init = &mut Init::new(params, encoders.attribute_group, rng);
        let widths = [width, width, width, attributes.matrix().cols()];
        let attribute_decoder = Mlp::new(init, "attribute_decoder", &widths, Activation::LeakyRelu);
        Self { encoders, attributes, walk_decoder, walk_output, attribute_decoder }
    }

    /// Makes the walk decoder expect the nodes whose rows are like the code, as skip-gram does. A random one would
    /// pass only noise to the encoder.
    pub fn start_decoder(&self, params: &mut Params) {
        if let Some(lstm) = &self.walk_decoder {
            start_as_average(lstm, params, DECODER_GAIN, DECODER_DECAY);
        }
        // The LSTM's gates shrink the code, and without them the layer must.
        let passed = if self.walk_decoder.is_some() { 1.0 } else { DECODER_GAIN / 4.0 };
        start_as_scaling(&self.walk_output, params, passed * DECODER_SCALE);
    }

    /// Unit rows become rows whose values are about 1, as layers expect.
    fn widen(&self, tape: &mut Tape, unit: Var) -> Var {
        tape.scale(unit, (self.encoders.shape.width as f32).sqrt())
    }

    /// f_θ of some nodes, `[nodes, width]`, less their mean.
    pub fn encode_attributes(&self, tape: &mut Tape, nodes: &[u32]) -> Var {
        let codes = self.encoders.encode_attributes(tape, self.attributes.select(nodes).matrix());
        centred(tape, codes)
    }

    /// f_φ, as unit rows `[walks, width]`. `inputs` has a unit row for each of `walks.nodes`.
    pub fn encode_walks(&self, tape: &mut Tape, walks: &Walks, inputs: Var) -> Var {
        let inputs = self.widen(tape, inputs);
        self.encoders.encode_walks(tape, inputs, &walks.index, walks.count)
    }

    /// Eq. 5: the cross-entropy of each walk's nodes, root first, given its code. The softmax runs over the rows of
    /// `candidates`, which start with those of `walks.nodes`.
    pub fn walk_loss(&self, tape: &mut Tape, walks: &Walks, codes: Var, candidates: Var) -> Var {
        let each_step: Vec<u32> = nodes(0..walks.count).repeat(walks.index.len() / walks.count);
        let codes = self.widen(tape, codes);
        let states = match &self.walk_decoder {
            Some(lstm) => lstm.forward(tape, codes, &each_step, walks.count, States::All),
            None => tape.gather(codes, &each_step),
        };
        let outputs = self.walk_output.forward(tape, states);
        let logits = tape.matmul_transposed(outputs, candidates);
        let root_first: Vec<u32> = walks.index.chunks(walks.count).rev().flatten().copied().collect();
        tape.cross_entropy(logits, &root_first)
    }

    /// Eq. 6: the binary cross-entropy of the nodes' attributes, each row scaled to a largest value of 1.
    pub fn attribute_loss(&self, tape: &mut Tape, nodes: &[u32], codes: Var) -> Var {
        let logits = self.decode_attributes(tape, codes);
        tape.binary_cross_entropy(logits, &self.targets(nodes, |row| row.iter().copied().fold(0.0, f32::max)))
    }

    /// h_ξ of unit codes: a logit for each attribute column.
    pub fn decode_attributes(&self, tape: &mut Tape, codes: Var) -> Var {
        let inputs = self.widen(tape, codes);
        self.attribute_decoder.forward(tape, inputs)
    }

    /// The positive attributes of `nodes`, each row divided by its `size`.
    pub fn targets(&self, nodes: &[u32], size: impl Fn(&[f32]) -> f32) -> Sparse {
        let mut targets: Sparse = self.attributes.select(nodes).matrix().map(|value| value.max(0.0));
        for mut row in targets.outer_iterator_mut() {
            let size = size(row.data()).max(f32::MIN_POSITIVE);
            row.map_inplace(|value| value / size);
        }
        targets
    }
}

/// Eq. 7, for the codes of edges' first ends above those of their second ends. The edges are drawn by their weight
/// φ_ij. Distances are measured against the batch's spread, so that collapse does not lower the loss.
pub(crate) fn locality_loss(tape: &mut Tape, codes: Var) -> Var {
    let spread = centred(tape, codes);
    let codes = tape.normalise_rows(spread);
    let [first, second] = halves(tape, codes);
    let gaps = tape.sub(first, second);
    let squares = tape.square(gaps);
    let distances = tape.row_sums(squares);
    tape.mean(distances)
}

pub(crate) fn halves(tape: &mut Tape, rows: Var) -> [Var; 2] {
    let (count, width) = tape.shape(rows);
    [0..count / 2, count / 2..count].map(|half| tape.slice(rows, half, 0..width))
}
