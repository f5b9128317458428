//! Each step hides some of the labels that train, shows the others, and learns to guess the hidden ones
//! (Shi et al., 2021).

use ndarray::ArrayView2;
use nettention_events::Watch;
use nettention_random::{Stream, stream};
use nettention_tensor::kernel::sparse_product;
use nettention_tensor::{Params, Tape, Var};
use nettention_train::{EarlyStopping, Loop, Optimiser, Step};
use rand::Rng;
use rand::seq::SliceRandom;

use super::NetworkInputs;
use super::batch::{Batch, Shown};
use super::layers::{Layers, Shape};
use crate::folds::Fold;
use crate::known::Known;
use crate::matrix::{sparse, thinned};
use crate::tuned::network::*;
use crate::{Error, TargetKind};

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
    let (most_steps, validate_every, patience) = if whole.is_some() { WHOLE_STEPS } else { SAMPLED_STEPS };
    let validation = fold
        .seen
        .select(&thinned(&fold.validation, if whole.is_some() { usize::MAX } else { MOST_VALIDATED }));
    let sample = whole.is_none().then(|| Batch::around(inputs, &validation.nodes, shape.rounds, &mut rng));
    let validation_batch = whole.as_ref().or(sample.as_ref()).expect("one of the two");
    let validation_shown = shown
        .for_nodes(validation_batch.nodes(), |place| fold.validation.binary_search(&(place as u32)).is_err());

    let optimiser = Optimiser::adam(layers.group, RATE).with_clipping(1.0).with_weight_decay(DECAY);
    let (mut mean, mut train) = (params.clone(), fold.train.clone());
    let [mut masks, mut input_masks] =
        [DROPOUT, INPUT_DROPOUT].map(|dropout| Masks { dropout, run: Vec::new() });
    let (mut stopping, mut best, mut failure) = (EarlyStopping::new(patience, 0.0), params.clone(), None);
    let descent = |step: Step| {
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

        let mut tape = step.tape();
        let (shown, rows) =
            (shown.for_nodes(batch.nodes(), |place| !is_hidden[place]), batch.rows_of(&hidden.nodes));
        let input_mask = input_masks.draw(batch.inputs.dim(), &mut rng);
        let outputs =
            layers.forward(&mut tape, batch, shown, &rows, input_mask, || masks.draw(state, &mut rng));
        let loss = loss(&mut tape, outputs, &hidden);
        step.descend(tape, loss)
    };
    let is_over = |params: &Params, done: usize, _| {
        let memory = MEMORY.min(1.0 - 1.0 / done as f32);
        for weight in params.handles() {
            mean.get_mut(weight)
                .zip_mut_with(&params.get(weight), |mean, now| *mean = memory * *mean + (1.0 - memory) * now);
        }
        failure = watch.go_on().err();
        if done.is_multiple_of(validate_every) {
            let mut state =
                layers.first_state(&mean, validation_batch.inputs.view(), validation_shown.clone());
            for round in 0..shape.rounds {
                let sent = layers.sent(&mean, state.view());
                let means =
                    validation_batch.means.iter().map(|mean| sparse_product(mean.matrix(), sent.view()));
                state = layers.next_state(&mean, round, state, means.collect());
            }
            let outputs = layers.outputs(&mean, state, &validation_batch.rows_of(&validation.nodes));
            if stopping.improves(done, -validation.loss(validation.kind.linked(outputs).view())) {
                best = mean.clone();
            } else if stopping.is_over(done) {
                return true;
            }
        }
        failure.is_some()
    };
    // The loop tells nobody, so it fails only at a step that is not finite. The best weights so far are still good.
    Loop::up_to("network", most_steps).minimise_until(&mut params, optimiser, descent, is_over).ok();
    failure.map_or(Ok(best), |interrupted| Err(interrupted.into()))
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
