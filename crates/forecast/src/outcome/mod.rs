//! What is forecast: an aggregate over one table's rows in a window, perhaps compared with a number.

mod expression;
mod parse;

use std::cmp::Ordering;

use nettention_database::{Database, Time};
use nettention_features::{History, Route};
use rayon::prelude::*;

use self::expression::{Cell, Expression};
use crate::Error;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Aggregate {
    Count,
    Distinct,
    Sum,
    Mean,
    Least,
    Most,
}

/// Which of less, equal and greater hold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Comparison([bool; 3]);

impl Comparison {
    fn holds(self, order: Ordering) -> bool {
        self.0[(order as i8 + 1) as usize]
    }
}

/// An outcome, with its names found in one database.
pub(crate) struct Definition<'a> {
    /// The table whose rows it aggregates.
    pub table: usize,
    /// The aggregate as it was written, without the comparison.
    pub words: String,
    /// The tables and columns that it reads.
    pub columns: Vec<(String, String)>,
    /// Texts that it compares a column with, and that the column never holds.
    pub strangers: Vec<String>,
    aggregate: Aggregate,
    /// `None` counts rows.
    argument: Option<Expression<'a>>,
    filter: Option<Expression<'a>>,
    comparison: Option<(Comparison, f64)>,
}

/// An outcome that can be worked out for any entity and window.
pub(crate) struct Outcome {
    pub history: History,
    /// For each of the history's events; NaN where it does not count.
    values: Vec<f64>,
    aggregate: Aggregate,
    comparison: Option<(Comparison, f64)>,
}

impl Definition<'_> {
    pub fn along(&self, database: &Database, route: &Route) -> Result<Outcome, Error> {
        let history = route.history(database)?;
        let value = |&(_, row): &(Time, u32)| {
            let passes =
                self.filter.as_ref().is_none_or(|filter| filter.at(row as usize).truth() == Some(true));
            match self.argument.as_ref().map_or(Cell::Number(1.0), |argument| argument.at(row as usize)) {
                Cell::Number(number) if passes && number.is_finite() => number,
                Cell::Text(_, code) if passes => code.into(),
                _ => f64::NAN,
            }
        };
        let values = history.events().par_iter().map(value).collect();
        Ok(Outcome { history, values, aggregate: self.aggregate, comparison: self.comparison })
    }
}

impl Outcome {
    pub fn is_comparison(&self) -> bool {
        self.comparison.is_some()
    }

    /// Whether a longer window gives more, so that no rows give 0.
    pub fn adds_up(&self) -> bool {
        matches!(self.aggregate, Aggregate::Count | Aggregate::Distinct | Aggregate::Sum)
    }

    /// The aggregate over `[from, to)`. The mean and the extremes of no rows are NaN.
    pub fn aggregate(&self, entity: u32, from: Time, to: Time) -> f64 {
        let values = self.values[self.history.places(entity, from, to)]
            .iter()
            .copied()
            .filter(|value| !value.is_nan());
        match self.aggregate {
            Aggregate::Count => values.count() as f64,
            Aggregate::Distinct => {
                let mut values = Vec::from_iter(values);
                values.sort_unstable_by(f64::total_cmp);
                values.chunk_by(|a, b| a == b).count() as f64
            }
            Aggregate::Sum => values.fold(0.0, |sum, value| sum + value),
            Aggregate::Mean => values.clone().sum::<f64>() / values.count() as f64,
            Aggregate::Least => values.fold(f64::NAN, f64::min),
            Aggregate::Most => values.fold(f64::NAN, f64::max),
        }
    }

    /// The outcome of an aggregate: itself, or 1 and 0 for a comparison. NaN stays.
    pub fn answer(&self, aggregate: f64) -> f64 {
        match self.comparison {
            Some((comparison, bound)) => {
                aggregate.partial_cmp(&bound).map_or(f64::NAN, |order| comparison.holds(order).into())
            }
            None => aggregate,
        }
    }
}
