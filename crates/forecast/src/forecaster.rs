//! What learning leaves: all that it takes to forecast from tomorrow's tables.

use std::path::Path;

use ndarray::{Array2, ArrayView2};
use nettention_database::{Clock, DAY, Database, Examples, Schema, Time, canonical_id};
use nettention_events::Watch;
use nettention_events::notes::Note;
use nettention_features::{Explainer, Guard, Leak, Maker, Recipe, Route, in_blocks};
use nettention_learn::matrix::thinned;
use nettention_learn::{Ensemble, Unit};
use nettention_store::{Format, FormatError, Stored};
use serde::{Deserialize, Serialize};

use crate::asked::{Asked, cut_off};
use crate::outcome::{Definition, Outcome};
use crate::past::Past;
use crate::sampling::Activity;
use crate::span::Span;
use crate::timeline::Timeline;
use crate::training::Features;
use crate::{Backtest, Error, Forecast, Options, Question};

/// A fitted model of one question.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Forecaster {
    pub(crate) question: Question,
    pub(crate) schema: Schema,
    pub(crate) clock: Clock,
    pub(crate) cut_off: Time,
    pub(crate) route: Route,
    pub(crate) within: Span,
    pub(crate) recipe: Recipe,
    pub(crate) past: Vec<Past>,
    /// `None` for a comparison.
    pub(crate) unit: Option<Unit>,
    pub(crate) ensemble: Ensemble,
    pub(crate) explainer: Explainer,
    pub(crate) guard: Guard,
    pub(crate) leaks: Vec<Leak>,
    pub(crate) backtest: Backtest,
    /// The notes of the fit, unless it was loaded.
    #[serde(skip)]
    pub(crate) fresh: Option<Vec<Note>>,
}

impl Forecaster {
    /// The format of its file.
    pub const FORMAT: Format = Format { kind: "forecaster", version: 1 };

    /// Writes it whole, or not at all.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(Self::FORMAT.save(path.as_ref(), self)?)
    }

    /// Reads one that any release saved.
    ///
    /// # Errors
    /// If the file cannot be read, is of another kind, is damaged, or comes from a later release.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self::FORMAT.load(path.as_ref())?)
    }

    /// The bytes of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        Self::FORMAT.encode(self, &Stored::default())
    }

    /// Undoes [`Self::to_bytes`].
    ///
    /// # Errors
    /// If the bytes are of another kind, are damaged, or come from a later release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        Ok(Self::FORMAT.decode(bytes)?.0)
    }

    /// As it would be after saving and loading: it checks the tables that it is given against those of its fit.
    pub fn into_loaded(self) -> Self {
        Self { fresh: None, ..self }
    }

    /// What it answers.
    pub fn question(&self) -> &Question {
        &self.question
    }

    /// The table whose rows get a forecast.
    pub fn table(&self) -> &str {
        self.recipe.table()
    }

    /// The schema of the tables that it learned from, with which tomorrow's are to be read.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The cut-off before which it learned.
    pub fn learned_to(&self) -> String {
        self.clock.format(self.cut_off)
    }

    /// The window's length in words.
    pub fn window(&self) -> String {
        self.within.words(self.clock)
    }

    /// How recently someone must have been active to count in the backtest, such as `year`.
    pub fn activity_window(&self) -> String {
        match crate::sampling::year(self.clock, self.within) {
            length if length == 365.0 * DAY => "year".into(),
            length => nettention_features::duration(length, self.clock),
        }
    }

    /// How well it did on the latest whole windows before that.
    pub fn backtest(&self) -> &Backtest {
        &self.backtest
    }

    /// The columns that it leaves out, or reads as they stood.
    pub fn leaks(&self) -> &[Leak] {
        &self.leaks
    }

    /// What the columns that mattered were like.
    pub fn guard(&self) -> &Guard {
        &self.guard
    }

    /// What a user should hear about the fit, each leak included. A loaded forecaster has only its leaks to tell.
    pub fn notes(&self) -> Vec<Note> {
        self.fresh.iter().flatten().cloned().chain(self.leaks.iter().map(Leak::note)).collect()
    }

    /// Forecasts for everyone who is known at the cut-off, or for those who are asked. Each row's forecast rests only on
    /// what is dated before its own cut-off.
    ///
    /// # Errors
    /// If a table or column that it reads is absent or has changed, if a cut-off lies before the one of fitting or far
    /// past the data, or if the observer asks to stop.
    pub fn forecast(&self, database: &Database, options: &Options, watch: &Watch) -> Result<Forecast, Error> {
        self.check_clock(database)?;
        let (definition, mut notes) = (Definition::parse(&self.question.outcome, database)?, Vec::new());
        let (entity, timeline) = (
            database.position(self.recipe.table())?,
            Timeline::new(database, definition.table, self.within)?,
        );
        let at = cut_off(database, &timeline, options, &mut notes)?;
        notes.retain(|note| !self.fresh.iter().flatten().any(|told| told == note));
        let asked = match &options.ask {
            Some(ask) => Asked::listed(database, &database.tables()[entity], ask, &mut notes)?,
            None => Asked::everyone(&database.tables()[entity], at),
        };
        asked.check(self.cut_off, self.clock, &timeline)?;
        let is_meant =
            |id: &String| options.of.as_ref().is_some_and(|of| canonical_id(of) == canonical_id(id));
        let meant = asked.ids.iter().rposition(is_meant);
        if let (Some(of), None) = (&options.of, meant) {
            return Err(Error::refused(format!(
                "{of:?} is not among the {} that get a forecast",
                self.recipe.table()
            )));
        }

        let outcome = definition.along(database, &self.route)?;
        let features = self.features(self.recipe.maker(database, None)?, &outcome);
        // One that has just learned from these tables has nothing to compare them with.
        if !options.allow_drift && self.fresh.is_none() {
            let everyone = Asked::everyone(&database.tables()[entity], at).examples;
            self.guard.check(features.of(&self.compared(database, &everyone, 1)?).view())?;
        }
        let is_later = self.fresh.is_none() && at > self.cut_off;
        let mut forecast =
            Forecast { is_later, notes, ..self.answer_all(&features, &asked, options.why, watch)? };
        if let Some(row) = meant {
            let features = features.of(&asked.examples.select(&[row as u32]));
            let parts = self.contributions(features.view())?;
            forecast.account =
                Some(self.explainer.account(features.row(0), parts.row(0), forecast.values[row], usize::MAX));
        }
        Ok(forecast)
    }

    pub(crate) fn check_clock(&self, database: &Database) -> Result<(), Error> {
        match database.clock() == self.clock {
            true => Ok(()),
            false => {
                Err(Error::refused("the tables have another kind of times than the forecaster learned from"))
            }
        }
    }

    pub(crate) fn features<'a>(&'a self, maker: Maker<'a>, outcome: &'a Outcome) -> Features<'a> {
        Features { maker, outcome, past: &self.past, within: self.within }
    }

    /// Some active ones of the `examples`, as one of so many `shards` adds to those that the guard compares.
    pub(crate) fn compared(
        &self,
        database: &Database,
        examples: &Examples,
        shards: usize,
    ) -> Result<Examples, Error> {
        let activity = Activity::of(database, database.position(self.table())?, &self.route, self.within)?;
        let active = Vec::from_iter(examples.iter().filter(|&(row, at)| activity.at(row, at) == Some(true)));
        Ok(thinned(&active, Guard::COMPARED.div_ceil(shards)).into_iter().collect())
    }

    pub(crate) fn answer_all(
        &self,
        features: &Features,
        asked: &Asked,
        why: bool,
        watch: &Watch,
    ) -> Result<Forecast, Error> {
        let at = asked.examples.cut_offs.iter().map(|&at| self.clock.format(at)).collect();
        let mut forecast = Forecast { ids: asked.ids.clone(), at, ..Forecast::default() };
        in_blocks(&Vec::from_iter(0..asked.ids.len() as u32), why, ("forecasting", watch), |some| {
            self.answer(features.of(&asked.examples.select(some)).view(), why, &mut forecast)
        })?;
        Ok(forecast)
    }

    fn answer(&self, features: ArrayView2<f32>, why: bool, forecast: &mut Forecast) -> Result<(), Error> {
        let (guesses, start) = (self.ensemble.guess(features)?, forecast.values.len());
        for &guess in guesses.column(guesses.ncols() - 1) {
            forecast.values.push(self.value(guess));
            forecast.intervals.extend(
                self.unit
                    .map(|unit| self.ensemble.interval(guess).map(|end| whole_zero(unit.number(end), unit))),
            );
        }
        if why {
            forecast.reasons.extend(self.explainer.main_reasons(
                features,
                self.contributions(features)?.view(),
                &forecast.values[start..],
            ));
        }
        Ok(())
    }

    fn value(&self, guess: f32) -> f64 {
        self.unit.map_or(guess.into(), |unit| unit.number(guess))
    }

    /// In the unit of the forecasts.
    pub(crate) fn contributions(&self, features: ArrayView2<f32>) -> Result<Array2<f64>, Error> {
        let outputs = vec![usize::from(self.unit.is_none()); features.nrows()];
        Ok(self.ensemble.contributions(features, &outputs, |_, guess| self.value(guess))?)
    }
}

/// Single precision leaves a trace of the mean in an end that stands for nothing.
fn whole_zero(end: f64, unit: Unit) -> f64 {
    if end.abs() < 1e-5 * unit.spread { 0.0 } else { end }
}
