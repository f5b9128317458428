//! How well the latest whole windows were forecast, by a model that ended before them.

use ndarray::ArrayView2;
use nettention_features::Influence;
use nettention_learn::matrix::rows_of;
use nettention_learn::{Known, Lineup, Measure, Tested};
use serde::{Deserialize, Serialize};

use crate::Training;

/// What to expect of the forecasts, and what they rest on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Backtest {
    /// Over all its windows.
    pub score: Score,
    /// The model that scored best, and so answers.
    pub answered_by: Lineup,
    /// Each window, the earliest first.
    pub cut_offs: Vec<Window>,
    /// The examples in ten equal parts, from the highest forecasts down.
    pub tenths: Vec<Tenth>,
    /// Each learner of the blend.
    pub learners: Vec<Learner>,
    /// What moves the forecasts most.
    pub reasons: Vec<Influence>,
}

/// The score on those who were active in the year before each cut-off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Score {
    /// AUC for a comparison, and R² for a number.
    pub measure: Measure,
    /// That of the model that answers.
    pub value: f64,
    /// That of the blend of all learners.
    pub blend: f64,
    /// That of the simple model on recency, frequency and the outcome's own past, unless there is nothing else to read.
    pub simple: Option<f64>,
    /// That of expecting the window before again.
    pub last_window: f64,
    /// That of one answer for all.
    pub chance: f64,
    /// The number of examples.
    pub examples: usize,
    /// Their mean outcome.
    pub mean_outcome: f64,
    /// For a number, the mean absolute error.
    pub mean_error: Option<f64>,
    /// For a number, the share of outcomes within their 80% intervals.
    pub coverage: Option<f64>,
    /// For a comparison, the mean gap between stated chances and how often they came true.
    pub calibration_error: Option<f64>,
    /// For a comparison, the average precision of its rarer answer.
    pub average_precision: Option<f64>,
}

/// One window of the backtest. A score is `None` where all its outcomes are alike.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Window {
    /// Its cut-off.
    pub at: String,
    /// The number of examples.
    pub examples: usize,
    /// Their mean forecast.
    pub forecast: f64,
    /// Their mean outcome.
    pub outcome: f64,
    /// The score of the model that answers.
    pub value: Option<f64>,
    /// That of the simple model.
    pub simple: Option<f64>,
    /// That of the window before.
    pub last_window: Option<f64>,
}

/// A tenth of the examples.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tenth {
    /// Their mean forecast.
    pub forecast: f64,
    /// Their mean outcome.
    pub outcome: f64,
    /// The share of all outcomes that they and the higher tenths hold, unless the outcomes add up to nothing.
    pub caught: Option<f64>,
}

/// One learner of the blend.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Learner {
    /// Such as `trees`.
    pub name: String,
    /// Its score alone.
    pub value: f64,
    /// Its share of the blend.
    pub weight: f64,
}

impl Backtest {
    pub(crate) fn of(tested: &Tested, Training { unit, examples, answers, clock, .. }: &Training) -> Self {
        let (known, (chosen, guesses)) = (&tested.known, tested.best(Known::score));
        let is_number = !known.is_binary();
        let forecast =
            |row: usize| if is_number { unit.number(guesses[[row, 0]]) } else { guesses[[row, 1]].into() };
        let pairs =
            Vec::from_iter((0..known.len()).map(|row| (forecast(row), answers[known.nodes[row] as usize])));
        let of = |lineup| tested.of(lineup).map(|guesses| known.score(guesses));
        let score = Score {
            measure: known.measure(),
            value: known.score(guesses),
            blend: of(Lineup::Blend).expect("there is always a blend"),
            simple: of(Lineup::Simple),
            last_window: of(Lineup::LastAnswer).expect("a forecast has a window before"),
            chance: known.score(known.commonest().view()),
            examples: known.len(),
            mean_outcome: means(&pairs).1,
            mean_error: is_number
                .then(|| pairs.iter().map(|pair| (pair.0 - pair.1).abs()).sum::<f64>() / pairs.len() as f64),
            coverage: is_number.then(|| tested.coverage(chosen)),
            calibration_error: (!is_number).then(|| known.calibration_error(guesses)),
            average_precision: (!is_number)
                .then(|| known.ranking(guesses).map(|ranking| ranking.ap))
                .flatten(),
        };
        let (rows, at) = (Vec::from_iter(0..known.len() as u32), |row: u32| {
            examples.cut_offs[known.nodes[row as usize] as usize]
        });
        let window = |rows: &[u32]| {
            let (some, (forecast, outcome)) =
                (known.select(rows), means(&nettention_split::pick(&pairs, rows)));
            let score = |guesses: Option<ArrayView2<f32>>| {
                Some(some.score(rows_of(guesses.filter(|_| some.varies())?, rows).view()))
            };
            let [value, simple, last_window] =
                [chosen, Lineup::Simple, Lineup::LastAnswer].map(|lineup| score(tested.of(lineup)));
            Window {
                at: clock.format(at(rows[0])),
                examples: rows.len(),
                forecast,
                outcome,
                value,
                simple,
                last_window,
            }
        };
        let learner = |(name, guesses, weight): &(&str, ndarray::Array2<f32>, f32)| Learner {
            name: name.to_string(),
            value: known.score(guesses.view()),
            weight: f64::from(*weight),
        };
        Self {
            score,
            answered_by: chosen,
            cut_offs: rows.chunk_by(|&a, &b| at(a) == at(b)).map(window).collect(),
            learners: tested.learners.iter().map(learner).collect(),
            tenths: tenths(pairs),
            reasons: Vec::new(),
        }
    }
}

fn means(pairs: &[(f64, f64)]) -> (f64, f64) {
    let (first, second) = pairs.iter().fold((0.0, 0.0), |sums, pair| (sums.0 + pair.0, sums.1 + pair.1));
    (first / pairs.len() as f64, second / pairs.len() as f64)
}

fn tenths(mut pairs: Vec<(f64, f64)>) -> Vec<Tenth> {
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    let total = |end: usize| pairs[..end].iter().map(|pair| pair.1).sum::<f64>();
    let tenth = |number: usize| {
        let (start, end) = (number * pairs.len() / 10, (number + 1) * pairs.len() / 10);
        let (forecast, outcome) = means(&pairs[start..end]);
        Tenth {
            forecast,
            outcome,
            caught: (total(pairs.len()) > 0.0).then(|| total(end) / total(pairs.len())),
        }
    };
    (0..10).map(tenth).collect()
}
