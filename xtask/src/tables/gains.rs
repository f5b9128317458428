//! What each learner, and each thing that a forecaster could read besides, adds to its backtest.

use anyhow::Result;
use ndarray::{Array2, Axis, concatenate};
use nettention_events::Watch;
use nettention_forecast::{Lineup, Options, Training};
use nettention_learn::{Problem, Tested, Trial};
use nettention_sources::{DatabaseOptions, open_database};

use super::{Task, attention, neighbours};
use crate::page::{Sample, Table};

const COLUMNS: [&str; 8] =
    ["Simple model", "Linear", "Trees", "Network", "Blend", "Vectors", "Neighbours' outcomes", "Attention"];
/// The columns from here on are gains over the blend.
const GAINS: usize = 5;
/// The share of the network with attention in a blend with all other learners.
const ATTENTION_SHARE: f32 = 0.25;

pub fn table(tasks: &[Task], seeds: u64) -> Result<Table> {
    let mut table = Table::new(["Task"].into_iter().chain(COLUMNS));
    for (task, question) in tasks.iter().filter_map(|task| Some((task, task.question.as_ref()?))) {
        let mut reading = DatabaseOptions::default();
        reading.told.entities.push(question.entity.clone());
        let (database, mut scores) = (open_database(task.data(), &reading)?.database, Vec::new());
        for seed in 100..100 + seeds {
            let mut options = Options::default();
            (options.at, options.seed) = (task.at.clone(), seed);
            let training = Training::new(&database, question, &options, &Watch::default())?;
            let further = neighbours::features(&database.before(training.cut_off), &training, &options)?;
            scores.push((seed, row(&training, training.problem(&options), further)?));
            eprintln!("{}, seed {seed}: {:.3?}", task.name, scores[scores.len() - 1].1);
        }
        let cell = |at: usize| {
            let mean = Sample::from_iter(scores.iter().map(|(seed, row)| (*seed, row[at])))
                .mean()
                .unwrap_or(f64::NAN);
            if mean.is_nan() {
                String::new()
            } else if at < GAINS {
                format!("{mean:.3}")
            } else {
                format!("{mean:+.3}")
            }
        };
        table.push([task.name.clone()].into_iter().chain((0..COLUMNS.len()).map(cell)));
    }
    Ok(table)
}

fn row(training: &Training, problem: Problem, further: [Array2<f32>; 2]) -> Result<Vec<f64>> {
    let score =
        |tested: &Tested, lineup| tested.of(lineup).map_or(f64::NAN, |guesses| tested.known.score(guesses));
    let plain = tested(training, problem)?;
    let alone = |name| {
        let learner = plain.learners.iter().find(|learner| learner.0 == name);
        learner.map_or(f64::NAN, |learner| plain.known.score(learner.1.view()))
    };
    let blend = score(&plain, Lineup::Blend);
    let mut row =
        vec![score(&plain, Lineup::Simple), alone("linear"), alone("trees"), alone("network"), blend];
    for columns in further {
        let features = concatenate![Axis(1), problem.features, columns].as_standard_layout().into_owned();
        let topics = [problem.topics, &vec![usize::MAX; columns.ncols()]].concat();
        row.push(
            score(
                &tested(training, Problem { features: features.view(), topics: &topics, ..problem })?,
                Lineup::Blend,
            ) - blend,
        );
    }
    let attended = attention::guesses(problem, &training.backtest)? * ATTENTION_SHARE;
    let mixed = attended + &plain.of(Lineup::Blend).expect("there is a blend") * (1.0 - ATTENTION_SHARE);
    row.push(plain.known.score(mixed.view()) - blend);
    Ok(row)
}

fn tested(training: &Training, problem: Problem) -> Result<Tested> {
    let watch = Watch::default();
    let problem = Problem { features: problem.features.reborrow(), ..problem };
    Ok(Trial::run(problem, &training.choosing, &training.backtest, &watch)?.tested().clone())
}
