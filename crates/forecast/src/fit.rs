//! Learning from earlier cut-offs.

use nettention_database::Database;
use nettention_events::Watch;
use nettention_features::Explainer;
use nettention_learn::Trial;
use nettention_learn::matrix::{rows_of, thinned};

use crate::{Backtest, Error, Forecaster, Options, Question, Training};

/// The latest examples from which usual values and the overall reasons come.
const EXPLAINED: usize = 2000;

impl Forecaster {
    /// Makes examples at earlier cut-offs, learns from them and backtests. The crate's page has an example.
    ///
    /// # Errors
    /// Those of [`Training::new`].
    pub fn fit(
        database: &Database,
        question: &Question,
        options: &Options,
        watch: &Watch,
    ) -> Result<Self, Error> {
        let training = Training::new(database, question, options, watch)?;
        let trial = Trial::run(training.problem(options), &training.choosing, &training.backtest, watch)?;
        let backtest = Backtest::of(trial.tested(), &training);
        let latest = rows_of(training.features.view(), &thinned(&trial.tested().known.nodes, EXPLAINED));
        let ensemble = trial.finish(backtest.answered_by)?;
        let mut forecaster = Self {
            question: question.clone(),
            schema: training.schema,
            clock: training.clock,
            cut_off: training.cut_off,
            route: training.route,
            within: training.within,
            recipe: training.recipe,
            past: training.past,
            unit: (!training.known.is_binary()).then_some(training.unit),
            ensemble,
            explainer: Explainer::new(training.descriptions, latest.view()),
            guard: Default::default(),
            leaks: training.leaks,
            backtest,
            fresh: Some(training.notes),
        };
        let reasons =
            forecaster.explainer.influences(latest.view(), forecaster.contributions(latest.view())?.view());
        forecaster.guard = forecaster.recipe.guard(latest.view(), &reasons, &training.needed);
        forecaster.backtest.reasons = reasons;
        Ok(forecaster)
    }
}
