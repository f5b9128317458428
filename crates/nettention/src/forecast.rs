//! Forecasts from dated tables: what [`forecast()`] and a [`Forecaster`] take and give.

use nettention_events::{Observer, Watch};
pub use nettention_forecast::{
    Account, Backtest, Influence, Leak, Learner, Lineup, Measure, Reason, Score, Summary, Tenth, Window,
};

use crate::{Database, DatabaseOptions, Error, Forecast, ForecastOptions, Forecaster, Question};

/// Learns from earlier cut-offs, backtests, and forecasts for everyone.
///
/// ```
/// use nettention::{DatabaseOptions, ForecastOptions, Question, open_database};
///
/// # std::env::set_current_dir("../..")?;
/// let question = Question::new("customers", "count(orders.*) = 0", "90d");
/// let reading = nettention::forecast::reading(&question, None, DatabaseOptions::default());
/// let shop = open_database("example/shop", &reading)?;
/// let mut options = ForecastOptions::default();
/// options.quick = true;
/// let (forecaster, leaving) = nettention::forecast(&shop.database, &question, &options, None)?;
/// assert!(forecaster.backtest().score.value > 0.7);
/// assert!(leaving.values.iter().all(|chance| (0.0..=1.0).contains(chance)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Those of [`Forecaster::fit`] and [`Forecaster::forecast`].
pub fn forecast(
    database: &Database,
    question: &Question,
    options: &ForecastOptions,
    observer: Option<&dyn Observer>,
) -> Result<(Forecaster, Forecast), Error> {
    let watch = Watch::new(observer);
    let forecaster = Forecaster::fit(database, question, options, &watch)?;
    let forecast = forecaster.forecast(database, options, &watch)?;
    Ok((forecaster, forecast))
}

/// `options`, changed so that the columns that a question names hold ids, and that the tables are read as a `saved`
/// forecaster read them.
pub fn reading(
    question: &Question,
    saved: Option<&Forecaster>,
    mut options: DatabaseOptions,
) -> DatabaseOptions {
    // A saved schema has settled which table the entities are in, and a stranger's id must not unsettle it.
    options.told.entities.extend(saved.is_none().then(|| question.entity.clone()));
    options.told.ids.extend(question.through.clone());
    options.told.schema = saved.map(|saved| saved.schema().clone()).or(options.told.schema);
    options
}
