//! From each feature's contribution to an answer, to reasons that a person can read.

use std::collections::HashMap;
use std::fmt::{self, Display};

use ndarray::{ArrayView1, ArrayView2};
use nettention_database::{Clock, DAY};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ranks::correlation;
use crate::words::{Description, Form, duration, rounded};

/// The reasons that a row is given, and those that all rows are.
const MAIN_REASONS: usize = 3;
const MOST_INFLUENCES: usize = 20;
/// A reason with less than this share of the largest one's effect is not worth a word.
const LEAST_SHARE: f64 = 0.03;

/// One topic's part in one answer.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reason {
    /// What it is about.
    pub topic: String,
    /// The row's value and the usual one, such as `no orders for 140 days (usually 21 days)`.
    pub fact: String,
    /// What it adds to the answer, in the answer's unit.
    pub effect: f64,
}

impl Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let sign = if self.effect < 0.0 { '-' } else { '+' };
        match self.effect.abs() {
            size if (0.01..1.0).contains(&size) => write!(out, "{}: {sign}{size:.2}", self.fact),
            size => write!(out, "{}: {sign}{}", self.fact, rounded(size)),
        }
    }
}

/// How one answer came about: `usual` and all the effects add up to `answer`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Account {
    /// The mean answer.
    pub usual: f64,
    /// This row's.
    pub answer: f64,
    /// The largest effect first.
    pub reasons: Vec<Reason>,
}

/// Some reasons in one line.
pub fn why(reasons: &[Reason]) -> String {
    Vec::from_iter(reasons.iter().map(Reason::to_string)).join("; ")
}

impl Display for Account {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{:>10.4}  the usual answer", self.usual)?;
        self.reasons
            .iter()
            .try_for_each(|reason| writeln!(out, "{:>+10.4}  {}", reason.effect, reason.fact))?;
        writeln!(out, "{:>10.4}  this answer", self.answer)
    }
}

/// What the answers rest on, over many rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Influence {
    /// What it is about.
    pub topic: String,
    /// Which way it works, such as `higher where plan is basic`.
    pub direction: String,
    /// The mean size of its effect, in the answer's unit.
    pub effect: f64,
}

impl Influence {
    /// One that was worked out elsewhere.
    pub fn new(topic: String, direction: String, effect: f64) -> Self {
        Self { topic, direction, effect }
    }
}

/// What features are and what they usually hold, which turns their contributions into words.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Explainer {
    descriptions: Vec<Description>,
    /// Each feature's median; for a share or a level its mean. `None` where all is blank.
    usual: Vec<Option<f32>>,
    /// The features of each topic.
    topics: Vec<Vec<usize>>,
}

/// For each feature, the position of its topic.
pub fn topics<'a>(descriptions: impl Iterator<Item = &'a Description>) -> Vec<usize> {
    let mut known = HashMap::new();
    let place = |description: &'a Description| {
        let next = known.len();
        *known.entry(&description.topic).or_insert(next)
    };
    descriptions.map(place).collect()
}

fn usual_value((description, column): (&Description, ArrayView1<f32>)) -> Option<f32> {
    let mut values = Vec::from_iter(column.iter().copied().filter(|value| !value.is_nan()));
    let middle = values.len().checked_sub(1)? / 2;
    Some(match description.form {
        Form::Share | Form::Level(_) | Form::Flag => values.iter().sum::<f32>() / values.len() as f32,
        _ => *values.select_nth_unstable_by(middle, f32::total_cmp).1,
    })
}

impl Explainer {
    /// `features` has a column for each description, and rows that are like those to be explained.
    pub fn new(descriptions: Vec<Description>, features: ArrayView2<f32>) -> Self {
        let mut members: Vec<Vec<usize>> = Vec::new();
        for (feature, topic) in topics(descriptions.iter()).into_iter().enumerate() {
            members.resize(members.len().max(topic + 1), Vec::new());
            members[topic].push(feature);
        }
        let usual = descriptions.iter().zip(features.columns()).map(usual_value).collect();
        Self { descriptions, usual, topics: members }
    }

    /// Each row's three main reasons, given its features, their contributions and its answer.
    pub fn main_reasons(
        &self,
        features: ArrayView2<f32>,
        parts: ArrayView2<f64>,
        answers: &[f64],
    ) -> Vec<Vec<Reason>> {
        let main = |(row, &answer): (usize, &f64)| {
            let mut reasons = self.account(features.row(row), parts.row(row), answer, MAIN_REASONS).reasons;
            let least = reasons.first().map_or(0.0, |first| LEAST_SHARE * first.effect.abs());
            reasons.retain(|reason| reason.effect.abs() >= least);
            reasons
        };
        answers.par_iter().enumerate().map(main).collect()
    }

    /// The account of one answer. With `most` below the number of topics it holds only the largest effects.
    pub fn account(
        &self,
        features: ArrayView1<f32>,
        parts: ArrayView1<f64>,
        answer: f64,
        most: usize,
    ) -> Account {
        let effect = |members: &'_ Vec<usize>| members.iter().map(|&at| parts[at]).sum::<f64>();
        let mut effects = Vec::from_iter(self.topics.iter().map(|members| (effect(members), members)));
        effects.retain(|pair| pair.0 != 0.0);
        effects.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
        let mut told = Vec::<(usize, Reason)>::new();
        for (effect, members) in effects {
            // The feature that stands for the topic must show a value that differs from the usual one.
            let tells = |at: usize| !features[at].is_nan() && Some(features[at]) != self.usual[at];
            let weight = |&at: &usize| parts[at] * effect.signum() * if tells(at) { 1.0 } else { 0.01 };
            let lead =
                *members.iter().max_by(|a, b| weight(a).total_cmp(&weight(b))).expect("a topic has features");
            // The same silence in orders, their lines and their payments is one reason.
            let since =
                |at: usize| matches!(self.descriptions[at].form, Form::Since { .. }).then(|| features[at]);
            if let Some(same) =
                told.iter_mut().find(|other| since(lead).is_some() && since(other.0) == since(lead))
            {
                same.1.effect += effect;
            } else if told.len() < most {
                let (topic, fact) =
                    (self.descriptions[lead].topic.clone(), self.fact(lead, members, features));
                told.push((lead, Reason { topic, fact, effect }));
            }
        }
        let mut reasons = Vec::from_iter(told.into_iter().map(|pair| pair.1));
        reasons.sort_by(|a, b| b.effect.abs().total_cmp(&a.effect.abs()));
        Account { usual: answer - parts.sum(), answer, reasons }
    }

    fn fact(&self, feature: usize, members: &[usize], features: ArrayView1<f32>) -> String {
        let Description { name, form, .. } = &self.descriptions[feature];
        let (value, usual) = (Some(features[feature]).filter(|value| !value.is_nan()), self.usual[feature]);
        if let Form::Level(_) = form {
            let level = |&at: &usize| {
                if let Form::Level(level) = &self.descriptions[at].form { Some((at, level)) } else { None }
            };
            let levels = Vec::from_iter(members.iter().filter_map(level));
            let share = |at: usize| self.usual[at].unwrap_or(0.0);
            let held = levels.iter().find(|level| features[level.0] == 1.0);
            let commonest =
                levels.iter().max_by(|a, b| share(a.0).total_cmp(&share(b.0))).expect("this is a level");
            return match (held, value) {
                (Some(held), _) if held == commonest => {
                    format!("{name} is {} (usually so for {:.0}%)", held.1, 100.0 * share(held.0))
                }
                (Some(held), _) => format!("{name} is {} (usually {})", held.1, commonest.1),
                (None, None) => format!("{name} is blank (usually {})", commonest.1),
                (None, _) => format!(
                    "{name} is not {} (usually it is for {:.0}%)",
                    commonest.1,
                    100.0 * share(commonest.0)
                ),
            };
        }
        let shown = |value: Option<f32>| match (value.map(f64::from), form) {
            (None, _) => "blank".into(),
            (Some(value), Form::Share) => format!("{}%", rounded((1000.0 * value).round() / 10.0)),
            (Some(value), Form::Flag) => (if value >= 0.5 { "yes" } else { "no" }).into(),
            (Some(value), Form::Days | Form::Since { in_days: true }) => duration(value * DAY, Clock::Dates),
            (Some(value), Form::Date) => chrono::DateTime::from_timestamp((value * DAY) as i64, 0)
                .unwrap_or_default()
                .date_naive()
                .to_string(),
            (Some(value), _) => rounded(value),
        };
        let (own, others) = (shown(value), shown(usual));
        let no = if name.starts_with("the ") { "none of" } else { "no" };
        match form {
            Form::Since { .. } if value.is_none() => format!("{no} {name} yet (usually {others} ago)"),
            Form::Since { .. } if value < usual => {
                format!("{name} as recently as {own} ago (usually {others})")
            }
            Form::Since { .. } => format!("{no} {name} for {own} (usually {others})"),
            Form::Flag => format!("{name}: {own} (usually {others})"),
            _ => format!("{name} is {own} (usually {others})"),
        }
    }

    /// The topics with the largest mean effects over some rows, given their features and contributions.
    pub fn influences(&self, features: ArrayView2<f32>, parts: ArrayView2<f64>) -> Vec<Influence> {
        let size = |values: &mut dyn Iterator<Item = f64>| {
            values.map(f64::abs).sum::<f64>() / parts.nrows().max(1) as f64
        };
        let influence = |members: &Vec<usize>| {
            let effects = Vec::from_iter(
                parts.rows().into_iter().map(|row| members.iter().map(|&at| row[at]).sum::<f64>()),
            );
            let agreement = |at: usize| {
                correlation(
                    &Vec::from_iter(features.column(at).iter().map(|&value| f64::from(value))),
                    &effects,
                )
            };
            let weighed =
                members.iter().map(|&at| (at, agreement(at), size(&mut parts.column(at).iter().copied())));
            let (lead, agreement, _) = weighed
                .max_by(|a, b| (a.1.abs() * a.2).total_cmp(&(b.1.abs() * b.2)))
                .expect("a topic has features");
            let (Description { topic, name, form }, way) =
                (&self.descriptions[lead], if agreement > 0.0 { "higher" } else { "lower" });
            let direction = match form {
                _ if agreement.abs() < 0.2 => "higher for some values and lower for others".into(),
                Form::Level(level) => format!("{way} where {name} is {level}"),
                Form::Flag => format!("{way} with {name}"),
                Form::Date => format!("{way} where {name} is late"),
                Form::Since { .. } => format!("{way} the longer the time since {name}"),
                _ => format!("{way} where {name} is high"),
            };
            Influence { topic: topic.clone(), direction, effect: size(&mut effects.into_iter()) }
        };
        let mut all =
            Vec::from_iter(self.topics.iter().map(influence).filter(|influence| influence.effect > 0.0));
        all.sort_by(|a, b| b.effect.total_cmp(&a.effect));
        all.truncate(MOST_INFLUENCES);
        all
    }
}
