//! The whole network of Figure 1 on one graph, and its losses.

use ndarray::Array2;
use nettention_graph::{Attributes, Sparse};
use nettention_nn::{Activation, Init, Linear, Lstm, Mlp};
use nettention_random::stream;
use nettention_tensor::{Group, Param, Params, States, Tape, Var};
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::encoders::Encoders;
use super::settings::WalkEncoder;
use super::walks::Walks;
use crate::dense::{nodes, pick};

/// Of the contrastive locality loss.
const TEMPERATURE: f32 = 0.2;
/// The nodes outside a batch in the paper preset's sampled softmax.
const SAMPLED_NODES: usize = 512;

/// How a tuned attribute code adds up, before it is brought to unit length.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Mix {
    pub projected: f32,
    pub learned: f32,
}

/// What stands for a node in a walk.
#[derive(Clone, Copy)]
pub(super) enum Inputs<'a> {
    /// The paper's free lookup table.
    Table(Param),
    /// The node's attribute code, made from its row of `projected` and the attribute encoder's output.
    Codes { projected: &'a Array2<f32>, mix: Mix },
}

pub(super) struct Network<'a> {
    pub encoders: Encoders,
    pub inputs: Inputs<'a>,
    /// Weighted rows.
    attributes: &'a Attributes,
    /// Absent if an MLP reads the walks.
    walk_decoder: Option<Lstm>,
    walk_output: Linear,
    attribute_decoder: Mlp,
    critic: Mlp,
    pub critic_group: Group,
}

impl<'a> Network<'a> {
    /// Adds the decoders and the critic to the encoders' `params`.
    pub fn new(
        encoders: Encoders,
        params: &mut Params,
        inputs: Inputs<'a>,
        attributes: &'a Attributes,
        seed: u64,
    ) -> Self {
        let (width, critic_group, mut rng) =
            (encoders.shape.width, params.group(), stream(seed, "decoders", 0));
        let init = &mut Init::new(params, encoders.walk_group, &mut rng);
        let recurrent = encoders.shape.walk_encoder == WalkEncoder::Lstm;
        let walk_decoder = recurrent.then(|| Lstm::new(init, "walk_decoder", width, width));
        let walk_output = Linear::new(init, "walk_output", width, width);
        let init = &mut Init::new(params, encoders.attribute_group, &mut rng);
        let widths = [width, width, width, attributes.matrix().cols()];
        let attribute_decoder = Mlp::new(init, "attribute_decoder", &widths, Activation::LeakyRelu);
        let init = &mut Init::new(params, critic_group, &mut rng);
        let critic = Mlp::new(init, "critic", &[width, width, width, 1], Activation::LeakyRelu);
        Self {
            encoders,
            inputs,
            attributes,
            walk_decoder,
            walk_output,
            attribute_decoder,
            critic,
            critic_group,
        }
    }

    /// Unit rows become rows whose values are about 1, as layers expect.
    fn widen(&self, tape: &mut Tape, unit: Var) -> Var {
        tape.scale(unit, (self.encoders.shape.width as f32).sqrt())
    }

    /// Unit rows, `[nodes, width]`.
    pub fn attribute_codes(&self, tape: &mut Tape, nodes: &[u32]) -> Var {
        let learned = self.encoders.encode_attributes(tape, self.attributes.select(nodes).matrix());
        let mut codes = centred(tape, learned);
        if let Inputs::Codes { projected, mix } = self.inputs {
            let projected = tape.constant(pick(projected.view(), nodes) * mix.projected);
            codes = tape.add_scaled(projected, mix.learned, codes);
        }
        tape.normalise_rows(codes)
    }

    /// The unit codes of the walks, and the unit rows that stand for their nodes.
    pub fn walk_codes(&self, tape: &mut Tape, walks: &Walks) -> (Var, Var) {
        let table = match self.inputs {
            Inputs::Codes { .. } => self.attribute_codes(tape, &walks.nodes),
            Inputs::Table(table) => looked_up(tape, table, &walks.nodes),
        };
        let inputs = self.widen(tape, table);
        (self.encoders.encode_walks(tape, inputs, &walks.index, walks.count), table)
    }

    /// Eq. 5: the cross-entropy of each walk's nodes, root first, given its code.
    pub fn walk_loss(
        &self,
        tape: &mut Tape,
        walks: &Walks,
        (codes, table): (Var, Var),
        rng: &mut impl Rng,
    ) -> Var {
        let each_step: Vec<u32> = nodes(0..walks.count).repeat(walks.index.len() / walks.count);
        let codes = self.widen(tape, codes);
        let states = match &self.walk_decoder {
            Some(lstm) => lstm.forward(tape, codes, &each_step, walks.count, States::All),
            None => tape.gather(codes, &each_step),
        };
        let outputs = self.walk_output.forward(tape, states);
        let candidates = match self.inputs {
            Inputs::Codes { .. } => tape.detach(table),
            Inputs::Table(lookup) => {
                let all = self.attributes.matrix().rows();
                let drawn = rand::seq::index::sample(rng, all, SAMPLED_NODES.min(all));
                let others = drawn.into_iter().map(|node| node as u32);
                let others = others.filter(|node| walks.nodes.binary_search(node).is_err());
                looked_up(tape, lookup, &walks.nodes.iter().copied().chain(others).collect::<Vec<_>>())
            }
        };
        let logits = tape.matmul_transposed(outputs, candidates);
        let root_first: Vec<u32> = walks.index.chunks(walks.count).rev().flatten().copied().collect();
        tape.cross_entropy(logits, &root_first)
    }

    /// For the codes of edges' first ends above those of their second ends. The paper's is Eq. 7.
    pub fn locality_loss(&self, tape: &mut Tape, codes: Var) -> Var {
        if matches!(self.inputs, Inputs::Codes { .. }) {
            return contrastive_loss(tape, codes);
        }
        // Measured against the batch's spread, so that collapse does not lower it.
        let spread = centred(tape, codes);
        let codes = tape.normalise_rows(spread);
        let [first, second] = halves(tape, codes);
        let gaps = tape.sub(first, second);
        let squares = tape.square(gaps);
        let distances = tape.row_sums(squares);
        tape.mean(distances)
    }

    /// Eq. 6 for the paper preset, and a softmax over the attributes for the tuned one.
    pub fn attribute_loss(&self, tape: &mut Tape, nodes: &[u32], codes: Var) -> Var {
        let inputs = self.widen(tape, codes);
        let logits = self.attribute_decoder.forward(tape, inputs);
        let mut targets: Sparse = self.attributes.select(nodes).matrix().map(|value| value.max(0.0));
        let paper = matches!(self.inputs, Inputs::Table(_));
        for mut row in targets.outer_iterator_mut() {
            let values = row.data().iter().copied();
            let scale = if paper { values.fold(0.0, f32::max) } else { values.sum() };
            row.map_inplace(|value| value / scale.max(f32::MIN_POSITIVE));
        }
        if paper {
            tape.binary_cross_entropy(logits, &targets)
        } else {
            tape.soft_cross_entropy(logits, &targets)
        }
    }

    /// The critic's scores, `[codes, 1]`.
    pub fn criticise(&self, tape: &mut Tape, codes: Var) -> Var {
        self.critic.forward(tape, codes)
    }
}

fn looked_up(tape: &mut Tape, table: Param, nodes: &[u32]) -> Var {
    let table = tape.param(table);
    let rows = tape.gather(table, nodes);
    tape.normalise_rows(rows)
}

/// Without the batch's mean row.
pub(super) fn centred(tape: &mut Tape, rows: Var) -> Var {
    let mean = tape.column_means(rows);
    let negated = tape.scale(mean, -1.0);
    tape.add_row(rows, negated)
}

fn halves(tape: &mut Tape, rows: Var) -> [Var; 2] {
    let (count, width) = tape.shape(rows);
    [0..count / 2, count / 2..count].map(|half| tape.slice(rows, half, 0..width))
}

/// Each edge's first end must pick its second end among those of the batch. Unlike Eq. 7, collapse does not help.
pub(super) fn contrastive_loss(tape: &mut Tape, codes: Var) -> Var {
    let [first, second] = halves(tape, codes);
    let similarities = tape.matmul_transposed(first, second);
    let logits = tape.scale(similarities, TEMPERATURE.recip());
    let own_ends = nodes(0..tape.shape(first).0);
    tape.cross_entropy(logits, &own_ends)
}
