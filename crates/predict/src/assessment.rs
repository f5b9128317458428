//! What to expect of the guesses, what they rest on, and what should give pause.

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::learners::NAMES;
use crate::trial::{Trial, gathered};
use crate::{Measure, Reason, TargetKind};
use nettention_learn::{Known, Unit};

const FEW_LABELS: usize = 50;
/// A class with fewer members is missing from what some fold teaches or checks.
const FEW_MEMBERS: f32 = 5.0;
const MOST_TOP_GUESSES: usize = 100;

/// What was found while learning a column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Assessment {
    /// What to expect of the guesses.
    pub score: Score,
    /// Each learner's own score, and its part in the blend.
    pub learners: Vec<LearnerScore>,
    /// What the guesses rest on, the most important first.
    pub reasons: Vec<Reason>,
    /// What should give pause.
    pub warnings: Vec<Warning>,
}

/// How well the known labels were guessed, each by learners, features and a blend that had not seen it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Score {
    /// The measure of `value`, `commonest` and `table_alone`.
    pub measure: Measure,
    /// The estimate, if the blank nodes are like the labelled ones.
    pub value: f64,
    /// The score of always guessing the commonest label, or the mean.
    pub commonest: f64,
    /// The score from the nodes' own columns, without the edges, if they have any.
    pub table_alone: Option<f64>,
    /// For a number with a long tail, which is learned by its logarithm, the R² of that.
    #[serde(default)]
    pub log_r2: Option<f64>,
    /// The number of known labels.
    pub nodes: usize,
    /// The number of parts in which they were hidden.
    pub folds: usize,
    /// For two classes, how well the rarer is found.
    pub rare: Option<RareScore>,
    /// For classes and tags, the mean gap between stated probabilities and how often they came true.
    pub calibration_error: Option<f64>,
    /// For a number, the share of true values within their 80% intervals.
    pub coverage: Option<f64>,
    /// For a number, the mean absolute error.
    pub mean_error: Option<f64>,
}

/// How well the rarer of two classes is found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RareScore {
    /// Its name.
    pub label: String,
    /// Its share of the labels, which is what `ap` and `top_precision` are by chance.
    pub share: f64,
    /// Average precision.
    pub ap: f64,
    /// The number of top guesses: 100, or its members if they are fewer.
    pub top: usize,
    /// The share of the top guesses that are right.
    pub top_precision: f64,
    /// The share of all labels, of both classes, that were guessed right.
    pub accuracy: f64,
}

/// One learner of the blend.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LearnerScore {
    /// `linear`, `trees` or `network`.
    pub name: String,
    /// Its score alone.
    pub value: f64,
    /// Its share of the final blend.
    pub weight: f64,
}

/// A reason to distrust a score or some guesses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Warning {
    /// One column alone reaches the score `value`.
    Giveaway { column: String, value: f64 },
    /// The score is within two standard errors of always guessing the same.
    NoBetterThanChance,
    /// The score is rough.
    FewLabels { found: usize },
    /// These classes or tags have fewer than five members.
    RareLabels { labels: Vec<String> },
}

impl std::fmt::Display for Warning {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Giveaway { column, value } => write!(
                out,
                "the column {column:?} alone scores {value:.3}, so it all but gives the answer away; leave it out if \
                 it is not known before the label is"
            ),
            Self::NoBetterThanChance => {
                out.write_str("the guesses are not clearly better than always giving the same answer")
            }
            Self::FewLabels { found } => {
                write!(out, "with only {found} known labels, the score and the guesses are rough")
            }
            Self::RareLabels { labels } => {
                let named: Vec<String> = labels.iter().take(5).map(|label| format!("{label:?}")).collect();
                let others =
                    if labels.len() > 5 { format!(" and {} more", labels.len() - 5) } else { String::new() };
                write!(out, "too few nodes to learn from have the label {}{others}", named.join(", "))
            }
        }
    }
}

impl Score {
    pub(crate) fn of(trials: &[Trial], known: &Known, names: &[String], unit: &Unit) -> Self {
        let guesses = gathered(trials, known, |trial| Some(&trial.blended)).expect("every trial blends");
        let table_alone = gathered(trials, known, |trial| trial.table_alone.as_ref());
        let (is_number, count) = (known.kind == TargetKind::Number, known.len() as f64);
        // The score is that of the numbers themselves, whatever scale they were learned on.
        let numbers =
            Vec::from_iter(known.truth.iter().filter(|_| is_number).map(|&truth| unit.number(truth)));
        let errors = numbers
            .iter()
            .zip(&guesses)
            .map(|(truth, &guess)| (truth / count - unit.number(guess) / count).abs());
        let linear = Unit::linear(&numbers);
        let plain = |outputs: &Array2<f32>| {
            outputs.mapv(|output| if unit.is_linear() { output } else { linear.output(unit.number(output)) })
        };
        let scored = Known { kind: known.kind, nodes: known.nodes.clone(), truth: plain(&known.truth) };
        Self {
            measure: known.measure(),
            value: scored.score(plain(&guesses).view()),
            commonest: scored.score(scored.commonest().view()),
            table_alone: table_alone.map(|guesses| scored.score(plain(&guesses).view())),
            log_r2: (!unit.is_linear()).then(|| known.score(guesses.view())),
            nodes: known.len(),
            folds: trials.len(),
            rare: known.is_binary().then(|| RareScore::of(guesses.view(), known, names)).flatten(),
            calibration_error: (!is_number).then(|| known.calibration_error(guesses.view())),
            coverage: is_number
                .then(|| trials.iter().map(|trial| trial.covered).sum::<usize>() as f64 / count),
            mean_error: is_number.then(|| errors.sum()),
        }
    }
}

impl RareScore {
    fn of(guesses: ArrayView2<f32>, known: &Known, names: &[String]) -> Option<Self> {
        let (rarer, ap) = (known.rarer(), known.ranking(guesses)?.ap);
        let (truth, chances) = (known.truth.column(rarer), guesses.column(rarer));
        let top = MOST_TOP_GUESSES.min(truth.sum() as usize);
        let mut ranked: Vec<(f32, f64)> =
            chances.iter().zip(truth).map(|(&chance, &truth)| (chance, truth.into())).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        // The labels are in the order of their classes, so tied guesses must share their hits.
        let shared = ranked.chunk_by(|a, b| a.0 == b.0).flat_map(|tied| {
            std::iter::repeat_n(tied.iter().map(|pair| pair.1).sum::<f64>() / tied.len() as f64, tied.len())
        });
        Some(Self {
            label: names[rarer].clone(),
            share: f64::from(truth.sum()) / known.len() as f64,
            ap,
            top,
            top_precision: shared.take(top).sum::<f64>() / top as f64,
            accuracy: known.f1(guesses).0,
        })
    }
}

impl LearnerScore {
    pub(crate) fn all(guesses: &[Array2<f32>], weights: &[f32], known: &Known) -> Vec<Self> {
        let learner = |((name, guesses), &weight): ((&str, &Array2<f32>), &f32)| Self {
            name: name.into(),
            value: known.score(guesses.view()),
            weight: weight.into(),
        };
        NAMES.into_iter().zip(guesses).zip(weights).map(learner).collect()
    }
}

impl Warning {
    pub(crate) fn all(
        score: &Score,
        known: &Known,
        names: &[String],
        giveaways: Vec<(String, f64)>,
    ) -> Vec<Self> {
        let mut warnings: Vec<Self> =
            giveaways.into_iter().map(|(column, value)| Self::Giveaway { column, value }).collect();
        warnings.extend(
            (score.log_r2.unwrap_or(score.value) < score.commonest + 2.0 * known.noise())
                .then_some(Self::NoBetterThanChance),
        );
        warnings.extend((known.len() < FEW_LABELS).then_some(Self::FewLabels { found: known.len() }));
        let rare = names.iter().zip(known.truth.columns()).filter(|(_, members)| members.sum() < FEW_MEMBERS);
        let labels: Vec<String> = rare.map(|pair| pair.0.clone()).collect();
        warnings.extend((!labels.is_empty()).then_some(Self::RareLabels { labels }));
        warnings
    }
}
