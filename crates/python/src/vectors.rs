//! Ready-made vectors.

use std::path::PathBuf;
use std::sync::Arc;

use nettention_graph::Ids;
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::arguments::at_least_one;
use crate::error::exception;
use crate::graph::LoadedGraph;
use crate::values::scores;
use crate::work::{Progress, unwatched, watched};

#[pyclass(frozen, module = "nettention._native")]
pub struct Vectors(pub Arc<nettention::Vectors>);

#[pymethods]
impl Vectors {
    #[new]
    fn new(ids: Vec<PyBackedStr>, values: PyReadonlyArray2<f32>) -> PyResult<Self> {
        let values = values.as_array().as_standard_layout().into_owned();
        let vectors = Ids::from_distinct(ids).and_then(|ids| nettention::Vectors::new(ids, values));
        Ok(Self(Arc::new(vectors.map_err(exception)?)))
    }

    #[staticmethod]
    fn read(py: Python, path: PathBuf) -> PyResult<Self> {
        watched(py, None, None, move |_| Ok(Self(Arc::new(nettention::read_vectors(&path)?))))
    }

    fn similar(
        &self,
        ids: Vec<String>,
        top: &Bound<PyAny>,
        kind: Option<&str>,
        network: Option<&LoadedGraph>,
    ) -> PyResult<Vec<(&str, f32)>> {
        let (count, graph) = (at_least_one("top", top)?, network.map(|network| network.0.graph()));
        unwatched(top.py(), None, || nettention::similar_to_all(&self.0, &ids, count, kind, graph))
    }

    fn similar_to_vector(
        &self,
        vector: Vec<f32>,
        top: &Bound<PyAny>,
        kind: Option<&str>,
        network: Option<&LoadedGraph>,
    ) -> PyResult<Vec<(&str, f32)>> {
        let (count, graph) = (at_least_one("top", top)?, network.map(|network| network.0.graph()));
        unwatched(top.py(), None, || nettention::similar_to_vector(&self.0, &vector, count, kind, graph))
    }

    fn evaluate(&self, py: Python, network: &LoadedGraph, seed: u64, progress: Progress) -> PyResult<String> {
        let (vectors, network) = (self.0.clone(), network.0.clone());
        watched(py, None, progress, move |observer| {
            nettention::evaluate_vectors(&network, &vectors, seed, observer)
        })
        .map(scores)
    }
}
