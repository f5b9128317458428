//! A filled-in column, and the predictor that fills it in again.

use std::path::PathBuf;
use std::sync::Arc;

use nettention::{PredictOptions, Prediction, Predictor};
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use serde_json::json;

use crate::error::{exception, invalid};
use crate::graph::LoadedGraph;
use crate::reading::Reading;
use crate::work::{Progress, watched};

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

    /// `options` is the JSON of the kind, whether to be quick, and the seed.
    #[staticmethod]
    fn fit<'py>(
        py: Python<'py>,
        network: &LoadedGraph,
        options: &str,
        threads: Option<usize>,
        progress: Progress,
    ) -> PyResult<(Self, Bound<'py, PyDict>)> {
        let (mut asked, network) = (PredictOptions::default(), network.0.clone());
        (asked.kind, asked.quick, asked.seed) = serde_json::from_str(options).map_err(invalid)?;
        let (predictor, prediction) =
            watched(py, threads, progress, move |observer| Predictor::fit(&network, &asked, observer))?;
        let columns = columns(py, &predictor, prediction)?;
        Ok((predictor.into(), columns))
    }

    fn apply<'py>(
        &self,
        py: Python<'py>,
        network: &LoadedGraph,
        threads: Option<usize>,
        progress: Progress,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (predictor, network) = (self.0.clone(), network.0.clone());
        columns(
            py,
            &self.0,
            watched(py, threads, progress, move |observer| predictor.apply(&network, observer))?,
        )
    }

    /// What it learned and how well, as JSON.
    fn about(&self) -> String {
        let (PredictOptions { kind, quick, seed, .. }, found) = (self.0.options(), self.0.assessment());
        let about = json!({
            "label": self.0.label(), "names": self.0.names(), "kind": kind, "quick": quick, "seed": seed,
            "score": found.score, "learners": found.learners, "reasons": found.reasons, "warnings": found.warnings,
        });
        about.to_string()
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

pub fn columns<'py>(
    py: Python<'py>,
    predictor: &Predictor,
    found: Prediction,
) -> PyResult<Bound<'py, PyDict>> {
    let (columns, rows) = (PyDict::new(py), 0..found.labels.len());
    let numbers = found.numbers.iter().flat_map(|number| [number.value, number.low, number.high]);
    let doubts = found.doubts.iter().map(|doubt| doubt.unwrap_or(f32::NAN));
    columns.set_item("cautions", predictor.cautions(&found))?;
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
