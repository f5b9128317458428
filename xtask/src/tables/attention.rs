//! NETTENTION's attention between fields, as a learner of a forecast's features.

use anyhow::Result;
use ndarray::Array2;
use nettention_learn::Problem;
use nettention_learn::matrix::{rows_of, sparse, thinned};
use nettention_nn::{Activation, FieldAttention, Init, Mlp};
use nettention_random::stream;
use nettention_split::{Split, pick};
use nettention_tensor::{Params, Tape};
use nettention_train::{Loop, Optimiser, Schedule};
use rand::seq::SliceRandom;

const FIELDS: usize = 16;
/// A number becomes one of so many ranges, as it does for the paper's network. The last is for blanks.
const BINS: usize = 11;
const STEPS: usize = 600;
const BATCH: usize = 256;

/// Its guesses for the test examples of `split`, after it has learned from the training ones.
pub fn guesses(problem: Problem, split: &Split) -> Result<Array2<f32>> {
    let (fields, known) = (fields(problem, &thinned(&split.train, 10_000)), problem.known);
    let (mut params, mut rng) = (Params::new(), stream(problem.seed, "attention", 0));
    let group = params.group();
    let init = &mut Init::new(&mut params, group, &mut rng);
    let attention = FieldAttention::new(init, "fields", &vec![BINS; fields.len()], 8, 2);
    let head = Mlp::new(init, "head", &[attention.output_width(), 32, known.outputs()], Activation::Relu);
    let forward = |tape: &mut Tape, examples: &[u32]| {
        let row = |&example: &u32| {
            let cell = move |(field, (column, cuts)): (usize, &(usize, Vec<f32>))| {
                ((field * BINS + bin(cuts, problem.features[[example as usize, *column]])) as u32, 1.0)
            };
            fields.iter().enumerate().map(cell)
        };
        let crossed = attention.forward(tape, &sparse(fields.len() * BINS, examples.iter().map(row)));
        head.forward(tape, crossed)
    };
    let mut train = split.train.clone();
    let optimiser = Optimiser::adam(group, 0.003).with_clipping(1.0).with_weight_decay(0.01);
    Loop::new("attention", STEPS).schedule(Schedule::LinearDecay).minimise(
        &mut params,
        optimiser,
        |step| {
            let (mut tape, batch) = (step.tape(), &*train.partial_shuffle(&mut rng, BATCH).0);
            let (outputs, truth) = (forward(&mut tape, batch), rows_of(known.truth.view(), batch));
            let loss = if known.is_binary() {
                tape.cross_entropy(
                    outputs,
                    &Vec::from_iter(truth.column(1).iter().map(|&truth| truth as u32)),
                )
            } else {
                let truth = tape.constant(truth);
                let errors = tape.sub(outputs, truth);
                let squares = tape.square(errors);
                tape.mean(squares)
            };
            step.descend(tape, loss)
        },
    )?;
    let mut tape = Tape::new(&params, &[]);
    let outputs = forward(&mut tape, &split.test);
    Ok(known.kind.linked(tape.value(outputs).to_owned()))
}

fn bin(cuts: &[f32], value: f32) -> usize {
    if value.is_nan() { BINS - 1 } else { cuts.partition_point(|&cut| cut < value) }
}

/// The columns whose ranges tell the answers best, at most two of a topic, each with the ends of its ranges.
fn fields(problem: Problem, sample: &[u32]) -> Vec<(usize, Vec<f32>)> {
    let truth = pick(&problem.known.truth.column(0).to_vec(), sample);
    let field = |column: usize| {
        let values =
            Vec::from_iter(sample.iter().map(|&example| problem.features[[example as usize, column]]));
        let mut sorted = Vec::from_iter(values.iter().copied().filter(|value| !value.is_nan()));
        sorted.sort_by(f32::total_cmp);
        let cuts = Vec::from_iter(
            (1..BINS - 1).filter_map(|cut| sorted.get(cut * sorted.len() / (BINS - 1)).copied()),
        );
        let mut sums = [(0.0, 1.0); BINS];
        for (&value, truth) in values.iter().zip(&truth) {
            let sum = &mut sums[bin(&cuts, value)];
            *sum = (sum.0 + truth, sum.1 + 1.0);
        }
        (sums.iter().map(|(sum, count)| sum * sum / count).sum::<f32>(), column, cuts)
    };
    let (mut all, mut topics) = (Vec::from_iter((0..problem.features.ncols()).map(field)), Vec::new());
    all.sort_by(|a, b| b.0.total_cmp(&a.0));
    all.retain(|&(_, column, _)| {
        topics.push(problem.topics[column]);
        topics.iter().filter(|&&topic| topic == problem.topics[column]).count() <= 2
    });
    all.into_iter().take(FIELDS).map(|(_, column, cuts)| (column, cuts)).collect()
}
