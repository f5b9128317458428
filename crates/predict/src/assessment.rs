//! What to expect of the guesses, what they rest on, and what should give pause.

use ndarray::{Array2, ArrayView2};
use nettention_events::notes::{Choice, Message};
use nettention_learn::{Known, Unit};
use serde::{Deserialize, Deserializer, Serialize};

use crate::learners::NAMES;
use crate::trial::{Trial, gathered};
use crate::tuned::{FEW_LABELS, FEW_MEMBERS, RARE};
use crate::{Influence, Measure, TargetKind};

const MOST_TOP_GUESSES: usize = 100;
const MOST_REASONS: usize = 8;
const LEAST_REASON: f64 = 0.05;

/// What was found while learning a column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Assessment {
    /// What to expect of the guesses.
    pub score: Score,
    /// For a column of a table, which rows gave the score. For nodes, all labels do, in folds.
    #[serde(default)]
    pub check: Option<crate::Check>,
    /// Who answers.
    #[serde(default)]
    pub answering: Answering,
    /// Each learner's own score, and its part in the blend.
    pub learners: Vec<LearnerScore>,
    /// What the guesses rest on, the most important first.
    #[serde(deserialize_with = "of_any_format")]
    pub reasons: Vec<Influence>,
    /// What should give pause.
    pub warnings: Vec<Warning>,
}

impl Assessment {
    /// The first few reasons, without those that are small beside the first.
    pub fn main_reasons(&self) -> impl Iterator<Item = &Influence> {
        let least = self.reasons.first().map_or(0.0, |first| LEAST_REASON * first.effect);
        self.reasons.iter().filter(move |reason| reason.effect >= least).take(MOST_REASONS)
    }
}

/// The blend, or a simple part of it that did better on the hidden labels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Answering {
    /// All learners.
    #[default]
    Blend,
    /// The linear model.
    Linear,
    /// A linear model and trees on the table's own columns.
    Table,
}

/// Format 1 kept how far the score fell without each thing.
fn of_any_format<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Influence>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Stored {
        Now(Influence),
        First { evidence: String, column: Option<String>, fall: f64 },
    }
    let influence = |stored| match stored {
        Stored::Now(influence) => influence,
        Stored::First { evidence, column, fall } => {
            let topic = match (&*evidence, column) {
                ("own", Some(column)) => column,
                (_, Some(column)) => format!("the neighbours' {column}"),
                ("role", _) => "the number of neighbours, and the links among them".into(),
                ("vector", _) => "the likeness to labelled nodes, in links and columns".into(),
                _ => "the known labels nearby".into(),
            };
            Influence::new(topic, "the score falls by this much without it".into(), fall)
        }
    };
    Ok(Vec::deserialize(from)?.into_iter().map(influence).collect())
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
    /// A column tells the known labels in a way that it cannot tell the blank ones. `sign` says how that showed.
    LeftOut { column: String, sign: String },
    /// The times of a node's edges alone reach the score `value`.
    RecentActivity { value: f64 },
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
            Self::LeftOut { column, sign } => write!(out, "the column {column:?} is left out, since {sign}"),
            Self::RecentActivity { value } => write!(
                out,
                "the times of a node's edges alone score {value:.3}, so the label is little more than recent activity, \
                 and the score tells nothing of the future; `nettention forecast` asks who will be active"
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
    /// How well a class that is rare is found, if there is one. That then decides which guesses are better.
    pub fn of_rare_class(&self) -> Option<&RareScore> {
        self.rare.as_ref().filter(|rare| rare.share < RARE)
    }

    pub(crate) fn merit(&self) -> f64 {
        self.of_rare_class().map_or(self.value, |rare| rare.ap)
    }

    pub(crate) fn of(trials: &[Trial], known: &Known, names: &[String], unit: &Unit) -> Self {
        let covered = trials.iter().map(|trial| trial.covered).sum();
        Self::of_guesses(
            &gathered(trials, known, |trial| &trial.blended),
            known,
            names,
            unit,
            (trials.len(), covered),
        )
    }

    /// `covered` numbers lay within their intervals.
    pub(crate) fn of_guesses(
        guesses: &Array2<f32>,
        known: &Known,
        names: &[String],
        unit: &Unit,
        (folds, covered): (usize, usize),
    ) -> Self {
        let (is_number, count) = (known.kind == TargetKind::Number, known.len() as f64);
        // The score is that of the numbers themselves, whatever scale they were learned on.
        let numbers =
            Vec::from_iter(known.truth.iter().filter(|_| is_number).map(|&truth| unit.number(truth)));
        let errors = numbers
            .iter()
            .zip(guesses)
            .map(|(truth, &guess)| (truth / count - unit.number(guess) / count).abs());
        let linear = Unit::linear(&numbers);
        let plain = |outputs: &Array2<f32>| {
            outputs.mapv(|output| if unit.is_linear() { output } else { linear.output(unit.number(output)) })
        };
        let scored = Known { kind: known.kind, nodes: known.nodes.clone(), truth: plain(&known.truth) };
        Self {
            measure: known.measure(),
            value: scored.score(plain(guesses).view()),
            commonest: scored.score(scored.commonest().view()),
            table_alone: None,
            log_r2: (!unit.is_linear()).then(|| known.score(guesses.view())),
            nodes: known.len(),
            folds,
            rare: known.is_binary().then(|| RareScore::of(guesses.view(), known, names)).flatten(),
            calibration_error: (!is_number).then(|| known.calibration_error(guesses.view())),
            coverage: is_number.then(|| covered as f64 / count),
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
    /// Their weights follow.
    pub(crate) fn all(guesses: &[Array2<f32>], known: &Known) -> Vec<Self> {
        let learner = |(name, guesses): (&str, &Array2<f32>)| Self {
            name: name.into(),
            value: known.score(guesses.view()),
            weight: 0.0,
        };
        NAMES.into_iter().zip(guesses).map(learner).collect()
    }
}

impl Warning {
    /// The sentence, with the option that would change the outcome.
    pub fn message(&self) -> Message {
        self.left_out().into_iter().fold(Message::new(self), |message, column| {
            message.advise([Choice::Text("trust", column.into())], "keeps it")
        })
    }

    /// The column, if one was left out.
    pub fn left_out(&self) -> Option<&str> {
        if let Self::LeftOut { column, .. } = self { Some(column) } else { None }
    }

    pub(crate) fn all(score: &Score, known: &Known, names: &[String]) -> Vec<Self> {
        // A few members of a rare class can be found although the others cannot.
        let tops_the_list = score.of_rare_class().is_some_and(|rare| {
            let (hits, by_chance) = (rare.top_precision * rare.top as f64, rare.share * rare.top as f64);
            hits > by_chance + 2.0 + 3.0 * by_chance.sqrt()
        });
        let is_chance = score.log_r2.unwrap_or(score.value) < score.commonest + 2.0 * known.noise();
        let mut warnings = Vec::from_iter((is_chance && !tops_the_list).then_some(Self::NoBetterThanChance));
        warnings.extend((known.len() < FEW_LABELS).then_some(Self::FewLabels { found: known.len() }));
        let rare = names.iter().zip(known.truth.columns()).filter(|(_, members)| members.sum() < FEW_MEMBERS);
        let labels: Vec<String> = rare.map(|pair| pair.0.clone()).collect();
        warnings.extend((!labels.is_empty()).then_some(Self::RareLabels { labels }));
        warnings
    }
}
