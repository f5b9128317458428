//! A method with checked settings: fitting and scoring it.

use numpy::IntoPyArray;
use numpy::ndarray::Array2;
use pyo3::prelude::*;

use crate::arguments::named;
use crate::error::{exception, invalid};
use crate::graph::LoadedGraph;
use crate::model::FittedModel;
use crate::values::{Matrix, json, scores};
use crate::work::{Progress, watched};

#[pyclass(frozen, module = "nettention._native")]
pub struct CheckedMethod {
    pub embedder: nettention::Embedder,
    pub threads: Option<usize>,
}

#[pymethods]
impl CheckedMethod {
    /// `settings` is a JSON object.
    #[new]
    fn new(
        method: &Bound<PyAny>,
        dim: &Bound<PyAny>,
        seed: &Bound<PyAny>,
        threads: &Bound<PyAny>,
        settings: &str,
    ) -> PyResult<Self> {
        let mut embedder = nettention::Embedder::new(named::<String>("method", method)?);
        (embedder.dim, embedder.seed) = (named("dim", dim)?, named("seed", seed)?);
        embedder.settings = serde_json::from_str(settings).map_err(invalid)?;
        embedder.checked_settings().map_err(exception)?;
        Ok(Self { embedder, threads: named("threads", threads)? })
    }

    fn check_saves_model(&self) -> PyResult<()> {
        self.embedder.check_saves_model().map_err(exception)
    }

    /// The vectors, the model and the record of the training.
    fn fit<'py>(
        &self,
        py: Python<'py>,
        network: &LoadedGraph,
        progress: Progress,
    ) -> PyResult<(Matrix<'py>, Option<FittedModel>, String)> {
        let (embedder, network) = (self.embedder.clone(), network.0.clone());
        let fitted =
            watched(py, self.threads, progress, move |observer| embedder.fit_with(&network, observer, None))?;
        let model = fitted.model.map(FittedModel::from);
        Ok((Array2::from(fitted.vectors).into_pyarray(py), model, json(&fitted.training)))
    }

    fn evaluate(&self, py: Python, network: &LoadedGraph, progress: Progress) -> PyResult<String> {
        let (embedder, network) = (self.embedder.clone(), network.0.clone());
        watched(py, self.threads, progress, move |observer| {
            nettention::evaluate(&network, &embedder, observer)
        })
        .map(scores)
    }
}

/// Each method's name and summary, whether it saves a model, and its default settings.
#[pyfunction]
pub fn methods() -> PyResult<Vec<(&'static str, &'static str, bool, String)>> {
    let describe = |info: &nettention::MethodInfo| {
        let embedder = nettention::Embedder::new(info.name);
        let settings = embedder.checked_settings().map_err(exception)?;
        Ok((info.name, info.summary, embedder.check_saves_model().is_ok(), json(&settings)))
    };
    nettention::methods().iter().map(describe).collect()
}
