//! A filled-in column, and the predictor that fills it in again.

use std::path::PathBuf;
use std::sync::Arc;

use nettention::{Error, Network, Observer, PredictOptions, Prediction, Predictor};
use nettention_events::notes::Wording;
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use serde_json::json;

use crate::error::{exception, invalid};
use crate::graph::LoadedGraph;
use crate::reading::Reading;
use crate::report::PageFile;
use crate::work::{Progress, watched};

/// The arguments of the Python methods.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Wanted {
    /// The JSON of `PredictOptions`.
    pub options: String,
    pub show: Option<String>,
    pub report: Option<PathBuf>,
    pub threads: Option<usize>,
}

impl Wanted {
    /// The options, and whether they asked for reasons themselves. A page needs them anyway.
    pub fn options(&self) -> PyResult<(PredictOptions, bool)> {
        let options: PredictOptions = serde_json::from_str(&self.options).map_err(invalid)?;
        let why = options.why;
        Ok((options.why(why || self.report.is_some()), why))
    }

    fn answer<'py, T: Send + 'static>(
        self,
        py: Python<'py>,
        network: &LoadedGraph,
        progress: Progress,
        work: impl FnOnce(&Network, &PredictOptions, Option<&dyn Observer>) -> Result<(T, Prediction), Error>
        + Send
        + 'static,
    ) -> PyResult<(T, Bound<'py, PyDict>)> {
        let ((options, why), network) = (self.options()?, network.0.clone());
        let names = self.show.map(|column| network.names(&column)).transpose().map_err(exception)?;
        let file = PageFile::checked(self.report, &network)?;
        let (made, mut prediction) = watched(py, self.threads, progress, move |observer| {
            let (made, prediction) = work(&network, &options, observer)?;
            if let Some(file) = file {
                let mut about = file.options();
                about.names = names;
                file.write(&nettention::report_prediction(&network, &prediction, &about))?;
            }
            Ok((made, prediction))
        })?;
        prediction.reasons.retain(|_| why);
        Ok((made, columns(py, prediction)?))
    }
}

/// Stored pickles call this class by its Python name, which must stay.
#[pyclass(frozen, module = "nettention._native")]
pub struct FittedPredictor(pub Arc<Predictor>);

impl From<Predictor> for FittedPredictor {
    fn from(predictor: Predictor) -> Self {
        Self(Arc::new(predictor))
    }
}

#[pymethods]
impl FittedPredictor {
    #[new]
    fn new(py: Python, bytes: &[u8]) -> PyResult<Self> {
        py.detach(|| Predictor::from_bytes(bytes)).map(Self::from).map_err(exception)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyBytes>,) {
        (PyBytes::new(py, &self.0.to_bytes()),)
    }

    #[staticmethod]
    fn fit<'py>(
        py: Python<'py>,
        network: &LoadedGraph,
        wanted: Wanted,
        progress: Progress,
    ) -> PyResult<(Self, Bound<'py, PyDict>)> {
        let (predictor, columns) = wanted.answer(py, network, progress, Predictor::fit)?;
        Ok((predictor.into(), columns))
    }

    fn apply<'py>(
        &self,
        py: Python<'py>,
        network: &LoadedGraph,
        wanted: Wanted,
        progress: Progress,
    ) -> PyResult<Bound<'py, PyDict>> {
        let predictor = self.0.clone();
        let apply = move |network: &_, options: &_, observer: Option<&dyn Observer>| {
            Ok(((), predictor.apply_with(network, options, observer)?))
        };
        Ok(wanted.answer(py, network, progress, apply)?.1)
    }

    /// What it learned and how well, as JSON.
    fn about(&self) -> String {
        about(self.0.label(), self.0.names(), self.0.options(), self.0.assessment())
    }

    fn read_options(&self, reading: &Reading) -> Reading {
        Reading(self.0.read_options(reading.0.clone()))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        py.detach(|| Predictor::load(path)).map(Self::from).map_err(exception)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).map_err(exception)
    }
}

pub fn about(
    label: &str,
    names: &[String],
    options: PredictOptions,
    found: &nettention_predict::Assessment,
) -> String {
    let PredictOptions { kind, quick, seed, .. } = options;
    let about = json!({
        "label": label, "names": names, "kind": kind, "quick": quick, "seed": seed,
        "score": found.score, "reasons": found.reasons,
    });
    about.to_string()
}

pub fn columns<'py>(py: Python<'py>, found: Prediction) -> PyResult<Bound<'py, PyDict>> {
    let (columns, rows) = (PyDict::new(py), 0..found.labels.len());
    let numbers = found.numbers.iter().flat_map(|number| [number.value, number.low, number.high]);
    let doubts = found.doubts.iter().map(|doubt| doubt.unwrap_or(f32::NAN));
    columns.set_item("cautions", found.cautions(Wording::Python))?;
    columns.set_item("summary", crate::values::json(&found.summary()))?;
    columns.set_item(
        "why",
        Vec::from_iter(found.reasons.iter().map(|reasons| nettention_predict::why(reasons))),
    )?;
    columns.set_item("cells", Vec::from_iter(rows.clone().map(|row| found.cell(row))))?;
    columns.set_item(
        "probability",
        Vec::from_iter(rows.filter_map(|row| found.probability(row))).into_pyarray(py),
    )?;
    columns.set_item("numbers", Vec::from_iter(numbers).into_pyarray(py))?;
    columns.set_item("doubts", Vec::from_iter(doubts).into_pyarray(py))?;
    columns.set_item("names", found.names)?;
    columns.set_item("nodes", found.nodes.into_pyarray(py))?;
    columns.set_item("guessed", found.guessed.into_pyarray(py))?;
    columns.set_item("probabilities", found.probabilities.into_pyarray(py))?;
    Ok(columns)
}
