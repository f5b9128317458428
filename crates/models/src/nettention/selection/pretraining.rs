//! Looks for combinations of fields that predict edges where no linear map of them does.
//!
//! Such a loss stays flat for hundreds of steps before it falls. The attribute encoder alone, on the locality loss,
//! crosses that plain at a small part of the cost of Algorithm 1.

use ndarray::Array2;
use nettention_baselines::network::centred;
use nettention_graph::{Attributes, Graph, Pair};
use nettention_projection::dense::{mean_row, nodes};
use nettention_random::stream;
use nettention_tensor::Params;
use nettention_tensor::kernel::normalise_rows;
use nettention_train::{EarlyStopping, Loop, Optimiser, Step};
use rand::Rng;
use rand::seq::SliceRandom;

use super::holdout::Affinity;
use crate::inputs::some_edges;
use crate::nettention::constants::pretraining::*;
use crate::nettention::network::encoders::Encoders;
use crate::nettention::tied_network::{Mix, contrastive_loss};
use crate::{Error, Run};

/// An attribute encoder that predicts edges.
pub(super) struct Pretrained {
    pub params: Params,
    pub mix: Mix,
    pub steps: usize,
}

/// `params` are the encoders' random weights, and `linear` is the affinity to beat.
pub(super) fn pretrain(
    graph: &Graph,
    weighted: &Attributes,
    (encoders, mut params): (&Encoders, Params),
    linear: f32,
    run: &Run,
) -> Result<Option<Pretrained>, Error> {
    let mut rng = stream(run.seed, "crosses", 0);
    let unseen: Vec<bool> = (0..graph.node_count()).map(|_| rng.gen_bool(UNSEEN)).collect();
    let (mut validation, train): (Vec<Pair>, Vec<Pair>) = (some_edges(graph, EDGES, run.seed).into_iter())
        .partition(|&(a, b)| unseen[a as usize] || unseen[b as usize]);
    if train.len() < BATCH || validation.is_empty() {
        return Ok(None);
    }
    validation.shuffle(&mut rng);
    validation.truncate(VALIDATION_EDGES);
    let validation_rows = weighted.select(&ends(&validation));
    let validation: Vec<Pair> =
        nodes(0..validation.len()).into_iter().zip(validation.len() as u32..).collect();

    let loss = |step: Step| {
        let batch: Vec<Pair> = train.choose_multiple(&mut rng, BATCH).copied().collect();
        let mut tape = step.tape();
        let learned = encoders.encode_attributes(&mut tape, weighted.select(&ends(&batch)).matrix());
        let learned = centred(&mut tape, learned);
        let codes = tape.normalise_rows(learned);
        let loss = contrastive_loss(&mut tape, codes);
        step.descend(tape, loss)
    };
    let (mut found, mut stopping) = (None, EarlyStopping::new(PATIENCE[0], MIN_GAIN));
    stopping.best_score = (linear + MARGIN).into();
    let is_over = |params: &Params, done: usize, loss: f32| {
        if !done.is_multiple_of(VALIDATE_EVERY) {
            return false;
        }
        let (codes, length) = unit_codes(encoders.attribute_values(params, validation_rows.matrix()));
        let Affinity { value, edges } = Affinity::of(codes.view(), &validation);
        if (Affinity { value: value - linear, edges }).is_evident() && stopping.improves(done, value.into()) {
            let mix = Mix { projected: PROJECTED_SHARE, learned: length.recip() };
            found = Some(Pretrained { params: params.clone(), mix, steps: done });
        }
        // A loss that falls while unseen nodes gain nothing is no flat start.
        stopping.patience = PATIENCE[usize::from(found.is_none() && loss < (BATCH as f32).ln() - MEMORISED)];
        stopping.is_over(done)
    };
    let optimiser = Optimiser::adam(encoders.attribute_group, RATE).with_clipping(1.0);
    let stage = Loop::up_to("looking for crossed fields", MAX_STEPS).watched(run.observer);
    stage.minimise_until(&mut params, optimiser, loss, is_over)?;
    Ok(found)
}

/// The first ends, then the second ends.
fn ends(edges: &[Pair]) -> Vec<u32> {
    edges.iter().map(|edge| edge.0).chain(edges.iter().map(|edge| edge.1)).collect()
}

/// Centred unit rows, and their typical length before scaling.
fn unit_codes(mut learned: Array2<f32>) -> (Array2<f32>, f32) {
    learned -= &mean_row(&learned);
    let length = (learned.iter().map(|value| value * value).sum::<f32>() / learned.nrows() as f32).sqrt();
    normalise_rows(&mut learned);
    (learned, length.max(1e-6))
}
