//! Forecasts, and the forecaster that makes them again.

use std::borrow::Borrow;
use std::path::PathBuf;
use std::sync::Arc;

use nettention::forecast::{Summary, reading};
use nettention::{Error, Forecast, ForecastOptions, Forecaster, Opened, Question};
use nettention_events::Watch;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::database::Data;
use crate::error::{exception, invalid};
use crate::report::PageFile;
use crate::table::{Table, columns};
use crate::values::{json, notes};
use crate::work::{Progress, watched};

/// Stored pickles call this class by its Python name, which must stay.
#[pyclass(frozen, module = "nettention._native")]
pub struct FittedForecaster(Arc<Forecaster>);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Asked<'py> {
    at: Option<String>,
    ask: Option<PyRef<'py, Table>>,
    why: bool,
    of: Option<String>,
    trust: Vec<String>,
    allow_drift: bool,
    quick: bool,
    seed: u64,
    report: Option<PathBuf>,
}

/// What is asked, and where its page goes.
struct Wanted {
    options: ForecastOptions,
    why: bool,
    report: Option<PathBuf>,
}

impl From<Asked<'_>> for Wanted {
    fn from(Asked { at, ask, why, of, trust, allow_drift, quick, seed, report }: Asked) -> Self {
        let mut options = ForecastOptions::default();
        (options.at, options.ask, options.of) = (at, ask.map(|ask| ask.0.clone()), of);
        (options.trust, options.allow_drift, options.quick, options.seed) = (trust, allow_drift, quick, seed);
        options.why = why || report.is_some();
        Self { options, why, report }
    }
}

impl Wanted {
    /// The forecasts of `work`, once their page is written.
    fn run<F: Borrow<Forecaster>>(
        &self,
        opened: &Opened,
        work: impl FnOnce(&ForecastOptions) -> Result<(F, Forecast), Error>,
    ) -> Result<(F, Forecast), Error> {
        let page = PageFile::beside(self.report.clone(), opened)?;
        let (forecaster, mut forecast) = work(&self.options)?;
        if let Some(page) = page {
            page.write(&nettention::report_forecast(
                opened,
                forecaster.borrow(),
                &forecast,
                &page.options(),
            ))?;
        }
        forecast.reasons.retain(|_| self.why);
        Ok((forecaster, forecast))
    }
}

#[pymethods]
impl FittedForecaster {
    #[new]
    fn new(py: Python, bytes: &[u8]) -> PyResult<Self> {
        py.detach(|| Forecaster::from_bytes(bytes)).map(|loaded| Self(loaded.into())).map_err(invalid)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyBytes>,) {
        (PyBytes::new(py, &self.0.to_bytes()),)
    }

    /// `question` is JSON.
    #[staticmethod]
    fn fit<'py>(
        py: Python<'py>,
        data: Data,
        question: &str,
        asked: Asked,
        threads: Option<usize>,
        progress: Progress,
    ) -> PyResult<(Self, Bound<'py, PyDict>)> {
        let (question, wanted): (Question, Wanted) =
            (serde_json::from_str(question).map_err(invalid)?, asked.into());
        let (opened, (forecaster, forecast)) = watched(py, threads, progress, move |observer| {
            let opened = data.open_with(&reading(&question, None, data.options.clone()))?;
            let found = wanted.run(&opened, |options| {
                nettention::forecast(&opened.database, &question, options, observer)
            })?;
            Ok((opened, found))
        })?;
        let answer = answer(py, &opened, &forecaster, &forecast)?;
        // Later calls bring other tables, which are checked as a loaded forecaster checks them.
        Ok((Self(forecaster.into_loaded().into()), answer))
    }

    fn forecast<'py>(
        &self,
        py: Python<'py>,
        data: Data,
        asked: Asked,
        threads: Option<usize>,
        progress: Progress,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (saved, wanted) = (self.0.clone(), Wanted::from(asked));
        let (opened, forecast) = watched(py, threads, progress, move |observer| {
            let opened = data.open_with(&reading(saved.question(), Some(&saved), data.options.clone()))?;
            let work = |options: &_| {
                Ok((&*saved, saved.forecast(&opened.database, options, &Watch::new(observer))?))
            };
            let forecast = wanted.run(&opened, work)?.1;
            Ok::<_, Error>((opened, forecast))
        })?;
        answer(py, &opened, &self.0, &forecast)
    }

    /// Its question and backtest, as JSON.
    fn about(&self) -> String {
        json(&Summary::of(&self.0, &Forecast::default()))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        py.detach(|| Forecaster::load(path)).map(|loaded| Self(loaded.into())).map_err(exception)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).map_err(exception)
    }
}

fn answer<'py>(
    py: Python<'py>,
    opened: &Opened,
    forecaster: &Forecaster,
    forecast: &Forecast,
) -> PyResult<Bound<'py, PyDict>> {
    let answer = PyDict::new(py);
    answer.set_item("columns", columns(py, &forecast.table())?)?;
    answer.set_item("summary", json(&Summary::of(forecaster, forecast)))?;
    answer.set_item("notes", notes(&[&opened.notes[..], &forecaster.notes(), &forecast.notes].concat()))?;
    Ok(answer)
}
