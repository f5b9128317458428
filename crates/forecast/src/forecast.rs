//! The answers.

use nettention_database::{Clock, Column, Table};
use nettention_events::notes::Note;
use nettention_features::{Account, why};
use serde::Serialize;

use crate::{Backtest, Forecaster, Leak, Question};

/// A forecast for each row that was asked about.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Forecast {
    /// As their table writes them.
    pub ids: Vec<String>,
    /// Each row's cut-off, as an ISO date with a time only if it has one, or as a plain number.
    pub at: Vec<String>,
    /// The chance that a comparison holds, or else the expected value.
    pub values: Vec<f64>,
    /// For a number, the ends of intervals that should hold four outcomes in five; else empty.
    pub intervals: Vec<[f64; 2]>,
    /// Each row's main reasons, if they were asked for; else empty.
    pub reasons: Vec<Vec<nettention_features::Reason>>,
    /// The whole account of the one forecast that was asked for.
    pub account: Option<Account>,
    /// Whether a saved forecaster met later rows than it learned from, on which its backtest says nothing.
    pub is_later: bool,
    /// What a user should hear.
    pub notes: Vec<Note>,
}

impl Forecast {
    /// The columns `id`, `at` and `forecast`; then `low` and `high` for a number, and `why` if there are reasons.
    pub fn table(&self) -> Table {
        // The learners work in single precision, so further digits would be noise.
        let short = |number: f64| (number as f32).to_string().parse().unwrap_or(number);
        let numbers =
            |name, values: &mut dyn Iterator<Item = f64>| Column::numbers(name, values.map(short).collect());
        let mut columns = vec![Column::text("id", &self.ids), Column::text("at", &self.at)];
        columns.push(numbers("forecast", &mut self.values.iter().copied()));
        for (end, name) in ["low", "high"].into_iter().enumerate().filter(|_| !self.intervals.is_empty()) {
            columns.push(numbers(name, &mut self.intervals.iter().map(|ends| ends[end])));
        }
        columns.extend(
            (!self.reasons.is_empty())
                .then(|| Column::text("why", self.reasons.iter().map(|reasons| why(reasons)))),
        );
        Table::new(columns).expect("each column has a cell for each id")
    }
}

/// What a run has to say beside its rows, as one JSON object.
#[derive(Clone, Debug, Serialize)]
pub struct Summary<'a> {
    #[serde(flatten)]
    question: &'a Question,
    clock: Clock,
    /// The columns that hold the entity's ids, its key first.
    id_columns: Vec<(&'a str, &'a str)>,
    learned_to: String,
    is_later: bool,
    forecasts: usize,
    /// It says nothing of later rows.
    #[serde(flatten)]
    backtest: Option<&'a Backtest>,
    leaks: &'a [Leak],
    #[serde(skip_serializing_if = "Option::is_none")]
    account: Option<&'a Account>,
}

impl<'a> Summary<'a> {
    /// That of one run.
    pub fn of(forecaster: &'a Forecaster, forecast: &'a Forecast) -> Self {
        let Forecaster { question, clock, backtest, leaks, schema, recipe, .. } = forecaster;
        let own = schema
            .tables
            .iter()
            .filter(|table| table.name == recipe.table())
            .map(|table| (table, &table.key));
        let others = schema.tables.iter().flat_map(|table| {
            table
                .references
                .iter()
                .filter(|to| to.table == recipe.table())
                .map(move |to| (table, &to.columns))
        });
        let single = own.chain(others).filter(|(_, columns)| columns.len() == 1);
        Self {
            question,
            clock: *clock,
            id_columns: single.map(|(table, columns)| (&*table.name, &*columns[0])).collect(),
            learned_to: forecaster.learned_to(),
            is_later: forecast.is_later,
            forecasts: forecast.ids.len(),
            backtest: Some(backtest).filter(|_| !forecast.is_later),
            leaks,
            account: forecast.account.as_ref(),
        }
    }
}
