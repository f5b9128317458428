//! Each step hides some of the labels that train, shows the others, and learns to guess the hidden ones
//! (Shi et al., 2021).

use ndarray::ArrayView2;
use nettention_events::Watch;
use nettention_random::{Stream, stream};
use nettention_tensor::kernel::sparse_product;
use nettention_tensor::{Params, Tape, Var};
use nettention_train::{Descent, Optimiser};
use rand::Rng;
use rand::seq::SliceRandom;

use super::NetworkInputs;
use super::batch::{Batch, Shown};
use super::layers::{Layers, Shape};
use crate::folds::Fold;
use crate::known::Known;
use crate::matrix::{sparse, thinned};
use crate::{Error, TargetKind};

const RATE: f32 = 0.015;
const DECAY: f32 = 0.001;
const DROPOUT: f32 = 0.15;
/// Without it the network learns each node's label by heart from its vector, before it finds any rule.
const INPUT_DROPOUT: f32 = 0.25;
const HIDDEN_SHARE: f32 = 0.3;
/// The weight of the past in the running mean of the weights, which is what is checked and kept.
const MEMORY: f32 = 0.85;
/// The most labels that one sampled batch learns, and that check it.
const MOST_CENTRES: usize = 384;
const MOST_VALIDATED: usize = 2000;

/// The weights that guessed the fold's validation labels best.
pub(super) fn train(
    shape: &Shape,
    inputs: NetworkInputs,
    fold: &Fold,
    seed: u64,
    watch: &Watch,
) -> Result<Params, Error> {
    let (layers, mut params) =
        Layers::new(shape, inputs.values.ncols(), inputs.relations.len(), fold.seen.outputs(), seed);
    let (shown, mut rng) = (Shown::new(&fold.seen, inputs.values.nrows()), stream(seed, "steps", 0));
    let whole = (!inputs.is_sampled).then(|| Batch::whole(inputs));
    let (most_steps, check_every, patience) = if whole.is_some() { (250, 5, 25) } else { (600, 40, 120) };
    let validation = fold
        .seen
        .select(&thinned(&fold.validation, if whole.is_some() { usize::MAX } else { MOST_VALIDATED }));
    let sample = whole.is_none().then(|| Batch::around(inputs, &validation.nodes, shape.rounds, &mut rng));
    let check_batch = whole.as_ref().or(sample.as_ref()).expect("one of the two");
    let check_shown =
        shown.for_nodes(check_batch.nodes(), |place| fold.validation.binary_search(&(place as u32)).is_err());

    let mut optimiser = Optimiser::adam(layers.group, RATE).with_clipping(1.0).with_weight_decay(DECAY);
    let (mut mean, mut train) = (params.clone(), fold.train.clone());
    let [mut masks, mut input_masks] =
        [DROPOUT, INPUT_DROPOUT].map(|dropout| Masks { dropout, run: Vec::new() });
    let mut best = (f64::INFINITY, 0, params.clone());
    for step in 1..=most_steps {
        watch.go_on()?;
        let count = (HIDDEN_SHARE * train.len() as f32).ceil() as usize;
        let hidden =
            train.partial_shuffle(&mut rng, if whole.is_some() { count } else { count.min(MOST_CENTRES) }).0;
        let mut is_hidden = vec![false; fold.seen.len()];
        hidden.iter().for_each(|&place| is_hidden[place as usize] = true);
        let hidden = fold.seen.select(hidden);
        let sample = whole.is_none().then(|| Batch::around(inputs, &hidden.nodes, shape.rounds, &mut rng));
        let batch = whole.as_ref().or(sample.as_ref()).expect("one of the two");
        let state = (batch.inputs.nrows(), shape.width);
        masks.prepare(state, &mut rng);
        input_masks.prepare(batch.inputs.dim(), &mut rng);

        let mut tape = Tape::new(&params, &[layers.group]);
        let (shown, rows) =
            (shown.for_nodes(batch.nodes(), |place| !is_hidden[place]), batch.rows_of(&hidden.nodes));
        let input_mask = input_masks.draw(batch.inputs.dim(), &mut rng);
        let outputs =
            layers.forward(&mut tape, batch, shown, &rows, input_mask, || masks.draw(state, &mut rng));
        let loss = loss(&mut tape, outputs, &hidden);
        // After a step that is not finite, the best weights so far are still good.
        if Descent::of(tape, loss, "network", step)
            .and_then(|descent| descent.apply(&mut params, [&mut optimiser]))
            .is_err()
        {
            break;
        }
        let memory = MEMORY.min(1.0 - 1.0 / step as f32);
        for weight in params.handles() {
            mean.get_mut(weight)
                .zip_mut_with(&params.get(weight), |mean, now| *mean = memory * *mean + (1.0 - memory) * now);
        }
        if step % check_every == 0 {
            let (inputs, rows) = (check_batch.inputs.view(), check_batch.rows_of(&validation.nodes));
            let means = |sent: ArrayView2<f32>| {
                Ok(check_batch.means.iter().map(|mean| sparse_product(mean.matrix(), sent)).collect())
            };
            let outputs = layers.outputs(&mean, inputs, check_shown.clone(), &rows, means)?;
            match validation.loss(validation.kind.linked(outputs).view()) {
                loss if loss < best.0 => best = (loss, step, mean.clone()),
                _ if step >= best.1 + patience => break,
                _ => {}
            }
        }
    }
    Ok(best.2)
}

fn loss(tape: &mut Tape, outputs: Var, hidden: &Known) -> Var {
    let rows = hidden.truth.rows().into_iter().map(|row| (0..).zip(row.into_iter().copied()));
    let truth = sparse(hidden.outputs(), rows.map(|row| row.filter(|entry| entry.1 != 0.0)));
    match hidden.kind {
        TargetKind::Class => tape.soft_cross_entropy(outputs, &truth),
        TargetKind::Tags => tape.binary_cross_entropy(outputs, &truth),
        TargetKind::Number => {
            let truth = tape.constant(hidden.truth.clone());
            let errors = tape.sub(outputs, truth);
            let squares = tape.square(errors);
            tape.mean(squares)
        }
    }
}

/// Dropout masks as windows on one long random run, since drawing each anew would cost as much as a round.
struct Masks {
    dropout: f32,
    run: Vec<f32>,
}

impl Masks {
    const STARTS: usize = 1 << 16;

    fn prepare(&mut self, (rows, width): (usize, usize), rng: &mut Stream) {
        let (length, dropout) = (self.run.len().max(rows * width + Self::STARTS), self.dropout);
        self.run.resize_with(length, || f32::from(rng.r#gen::<f32>() >= dropout) / (1.0 - dropout));
    }

    fn draw(&self, shape: (usize, usize), rng: &mut Stream) -> ArrayView2<'_, f32> {
        let window = &self.run[rng.gen_range(0..Self::STARTS as u32) as usize..][..shape.0 * shape.1];
        ArrayView2::from_shape(shape, window).expect("the window has that size")
    }
}
