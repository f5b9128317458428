//! Looks for combinations of fields that predict edges where no linear map of them does.
//!
//! Such a loss stays flat for hundreds of steps before it falls. The attribute encoder alone, on the locality loss,
//! crosses that plain at a small part of the cost of Algorithm 1.

use ndarray::Array2;
use nettention_graph::{Attributes, Graph, Pair};
use nettention_random::stream;
use nettention_tensor::kernel::normalise_rows;
use nettention_tensor::{Params, Tape};
use nettention_train::{Descent, Optimiser};
use rand::Rng;
use rand::seq::SliceRandom;

use super::holdout::Affinity;
use crate::dense::{mean_row, nodes};
use crate::edges::some_edges;
use crate::nettention::network::autoencoders::centred;
use crate::nettention::network::encoders::Encoders;
use crate::nettention::tied_network::{Mix, contrastive_loss};
use crate::{Error, Run};

const EDGES: usize = 200_000;
/// The share of nodes that it never trains on, so that learning nodes by heart shows no gain.
const UNSEEN: f64 = 0.1;
const SCORED_EDGES: usize = 1000;
const BATCH: usize = 128;
const RATE: f32 = 3e-3;
const CHECK_EVERY: usize = 50;
const MAX_STEPS: usize = 3000;
/// Steps without a gain after which it ends: on a plateau, as may follow a first find, and while memorising.
const PATIENCE: [usize; 2] = [800, 150];
/// The affinity that it must gain over the linear map.
const MARGIN: f32 = 0.08;
/// A loss this far under chance has left its flat start.
const MEMORISED: f32 = 0.7;
/// The weight left to the linear map beside what was found.
const PROJECTED_SHARE: f32 = 0.2;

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
    let (mut scored, trained): (Vec<Pair>, Vec<Pair>) = (some_edges(graph, EDGES, run.seed).into_iter())
        .partition(|&(a, b)| unseen[a as usize] || unseen[b as usize]);
    if trained.len() < BATCH || scored.is_empty() {
        return Ok(None);
    }
    scored.shuffle(&mut rng);
    scored.truncate(SCORED_EDGES);
    let scored_rows = weighted.select(&ends(&scored));
    let scored: Vec<Pair> = nodes(0..scored.len()).into_iter().zip(scored.len() as u32..).collect();

    run.stage("looking for crossed fields", 0)?;
    let mut optimiser = Optimiser::adam(encoders.attribute_group, RATE).with_clipping(1.0);
    let (mut found, mut best) = (None::<Pretrained>, linear + MARGIN);
    for done in 1..=MAX_STEPS {
        let batch: Vec<Pair> = trained.choose_multiple(&mut rng, BATCH).copied().collect();
        let mut tape = Tape::new(&params, &[encoders.attribute_group]);
        let learned = encoders.encode_attributes(&mut tape, weighted.select(&ends(&batch)).matrix());
        let learned = centred(&mut tape, learned);
        let codes = tape.normalise_rows(learned);
        let loss = contrastive_loss(&mut tape, codes);
        let loss = Descent::of(tape, loss, "crossed fields", done)?.apply(&mut params, [&mut optimiser])?;
        run.step(done, &[])?;
        if !done.is_multiple_of(CHECK_EVERY) {
            continue;
        }
        let (codes, length) = unit_codes(encoders.attribute_values(&params, scored_rows.matrix()));
        let Affinity { value: score, edges } = Affinity::of(codes.view(), &scored);
        if score > best + 0.005 && (Affinity { value: score - linear, edges }).is_evident() {
            let mix = Mix { projected: PROJECTED_SHARE, learned: length.recip() };
            (found, best) = (Some(Pretrained { params: params.clone(), mix, steps: done }), score);
        }
        // A loss that falls while unseen nodes gain nothing is no flat start.
        let memorising = loss < (BATCH as f32).ln() - MEMORISED;
        let (last, patience) =
            found.as_ref().map_or((0, PATIENCE[usize::from(memorising)]), |found| (found.steps, PATIENCE[0]));
        if done >= last + patience {
            break;
        }
    }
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
