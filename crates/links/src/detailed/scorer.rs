//! The orders of a question's candidates: the simple ones, and the network that learns to put hidden edges first.

use ndarray::{Array2, Axis};
use nettention_random::stream;
use nettention_tensor::Tape;
use nettention_train::{Descent, Optimiser};
use rand::Rng;
use rand::seq::SliceRandom;

use super::lesson::Lesson;
use super::reach::Path;
use super::signals::{COUNT, Signal, Signals};
use super::spaces::Product;
use crate::Error;
use crate::check::{Ranking, Split};
use crate::network::Correction;

const WIDTHS: [usize; 3] = [COUNT, 48, 1];
/// Questions in a batch, and candidates of each: a hidden edge, and others that it should beat.
const BATCH: (usize, usize) = (64, 32);
/// How often each hidden edge is drawn.
const EPOCHS: usize = 6;
const STEPS: (usize, usize) = (150, 1000);
const RATE: f32 = 0.01;
/// The weight decay is this over the number of questions.
const DECAY: f32 = 3.0;
const FEWEST_QUESTIONS: usize = 10;
/// Rows that the inputs' means and scales are taken from, and rows in one product.
const SAMPLE: usize = 8192;
/// In a simple ranking, the fixed blend only breaks ties.
const TIE_BREAK: f32 = 1e-4;

/// A question that has both a right and a wrong candidate.
struct Example<'a> {
    signals: &'a [Signals],
    right: Vec<(usize, f32)>,
    wrong: Vec<usize>,
}

/// What to add to the blend so that the softmax of a question's candidates favours its hidden edges. `None` if there
/// are too few to learn from.
pub fn learn(lessons: &[Lesson], seed: u64) -> Result<Option<Correction>, Error> {
    let examples: Vec<Example> = lessons.iter().flat_map(examples).collect();
    if examples.len() < FEWEST_QUESTIONS {
        return Ok(None);
    }
    let mut rng = stream(seed, "target scorer", 0);
    let draw = |rng: &mut nettention_random::Stream, questions: usize| {
        let mut rows = Vec::with_capacity(questions * BATCH.1);
        for _ in 0..questions {
            let Example { signals, right, wrong } = &examples[rng.gen_range(0..examples.len())];
            rows.push(signals[right.choose_weighted(rng, |right| right.1).expect("gains are positive").0]);
            rows.extend((1..BATCH.1).map(|_| signals[wrong[rng.gen_range(0..wrong.len())]]));
        }
        rows
    };
    let sample = matrix(&draw(&mut rng, SAMPLE / BATCH.1));
    let means = sample.mean_axis(Axis(0)).expect("the sample has rows").to_vec();
    // A signal that never varied was never learned, and stays out.
    let scales = sample
        .std_axis(Axis(0), 0.0)
        .mapv(|spread| if spread < 1e-4 { 0.0 } else { spread.max(0.1).recip() });
    let mut correction = Correction::new(&WIDTHS, means, scales.to_vec(), &mut rng);

    let right: usize = examples.iter().map(|example| example.right.len()).sum();
    let steps = (EPOCHS * right / BATCH.0).clamp(STEPS.0, STEPS.1);
    let mut adam = Optimiser::adam(correction.group, RATE).with_weight_decay(DECAY / examples.len() as f32);
    for step in 0..steps {
        let rows = draw(&mut rng, BATCH.0);
        let mut tape = Tape::new(&correction.params, &[correction.group]);
        let blends = tape.constant(Array2::from_shape_fn((rows.len(), 1), |(row, _)| rows[row].blend()));
        let corrections = correction.forward(&mut tape, matrix(&rows));
        let logits = tape.add(blends, corrections);
        let logits = tape.reshape(logits, BATCH);
        let loss = tape.cross_entropy(logits, &[0; BATCH.0]);
        adam.set_rate(RATE * (1.0 - step as f32 / steps as f32));
        Descent::of(tape, loss, "link scorer", step)?.apply(&mut correction.params, [&mut adam])?;
    }
    Ok(Some(correction))
}

fn examples(lesson: &Lesson) -> impl Iterator<Item = Example<'_>> {
    lesson.exercises.iter().filter_map(|exercise| {
        let gains = &lesson.gains[exercise.rows.clone()];
        let right: Vec<(usize, f32)> = gains.iter().copied().enumerate().filter(|row| row.1 > 0.0).collect();
        let wrong: Vec<usize> = (0..gains.len()).filter(|&row| gains[row] == 0.0).collect();
        let signals = &lesson.signals[exercise.rows.clone()];
        (!right.is_empty() && !wrong.is_empty()).then_some(Example { signals, right, wrong })
    })
}

fn matrix(rows: &[Signals]) -> Array2<f32> {
    Array2::from(rows.iter().map(|row| row.0).collect::<Vec<_>>())
}

/// The blend of each row, with its correction if there is one.
pub fn learned_values(correction: Option<&Correction>, rows: &[Signals]) -> Vec<f32> {
    let mut values: Vec<f32> = rows.iter().map(Signals::blend).collect();
    for ((values, rows), correction) in
        values.chunks_mut(SAMPLE).zip(rows.chunks(SAMPLE)).zip(correction.iter().cycle())
    {
        values.iter_mut().zip(correction.of(matrix(rows))).for_each(|(value, by)| *value += by);
    }
    values
}

/// A row's value in a ranking by one signal; `None` for a ranking that is not one of those.
pub fn simple_value(ranking: Ranking, split: Split, row: &Signals) -> Option<f32> {
    let value = match ranking {
        Ranking::Learned | Ranking::Fixed => return None,
        Ranking::Popular => row[Signal::Popular],
        Ranking::RecentlyPopular if split == Split::OwnHistory => row[Signal::OwnRecent],
        Ranking::RecentlyPopular => row[Signal::Recent],
        Ranking::Repeats => row[Signal::Before] + row[Signal::BeforeHeat],
        Ranking::AdamicAdar => row[Path::Common],
        Ranking::ItemNeighbours if split == Split::Random => row[Path::Together],
        Ranking::ItemNeighbours => row[Path::RecentTogether],
        Ranking::Svd if split == Split::Random => row[Product::Taste],
        Ranking::Svd => row[Product::RecentTaste],
        Ranking::Complex => row[Product::Form],
        Ranking::Distance => row[Product::Profile] + row[Product::Likeness] + row[Product::Audience],
    };
    Some(value + TIE_BREAK * row.blend())
}
