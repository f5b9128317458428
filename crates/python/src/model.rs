//! A fitted model.

use std::path::PathBuf;
use std::sync::Arc;

use numpy::IntoPyArray;
use numpy::ndarray::Array2;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::error::exception;
use crate::graph::LoadedGraph;
use crate::reading::Reading;
use crate::values::{Matrix, json};
use crate::work::{Progress, watched, watched_sharing};

#[pyclass(frozen, module = "nettention._native")]
pub struct FittedModel(pub Arc<nettention::Model>);

impl From<nettention::Model> for FittedModel {
    fn from(model: nettention::Model) -> Self {
        Self(Arc::new(model))
    }
}

/// A model from the bytes of its file. Stored pickles call this by its Python name, which must stay.
#[pyfunction(name = "Model")]
pub fn unpickle(py: Python, bytes: &[u8]) -> PyResult<FittedModel> {
    py.detach(|| nettention::Model::from_bytes(bytes)).map(FittedModel::from).map_err(exception)
}

#[pymethods]
impl FittedModel {
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Bound<'py, PyBytes>,))> {
        Ok((py.import("nettention._native")?.getattr("Model")?, (PyBytes::new(py, &self.0.to_bytes()),)))
    }

    fn read_options(&self, reading: &Reading) -> Reading {
        Reading(self.0.read_options(reading.0.clone()))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        py.detach(|| nettention::Model::load(path)).map(Self::from).map_err(exception)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).map_err(exception)
    }

    fn training(&self) -> String {
        json(self.0.training())
    }

    fn vector_of_phrase(
        &self,
        py: Python,
        phrase: String,
        text_model: Option<PathBuf>,
    ) -> PyResult<Vec<f32>> {
        let (model, options) = (self.0.clone(), self.0.read_options(Default::default()));
        watched_sharing(py, None, None, move |observer| {
            let options = nettention::with_text_model(options, text_model.as_deref(), Some(observer));
            model.vector_of_phrase(&phrase, &options)
        })
    }

    fn apply<'py>(
        &self,
        py: Python<'py>,
        network: &LoadedGraph,
        threads: Option<usize>,
        progress: Progress,
    ) -> PyResult<Matrix<'py>> {
        let (model, network) = (self.0.clone(), network.0.clone());
        let vectors = watched(py, threads, progress, move |observer| model.apply(&network, observer))?;
        Ok(Array2::from(vectors).into_pyarray(py))
    }
}
