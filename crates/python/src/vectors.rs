//! Ready-made vectors.

use std::path::PathBuf;
use std::sync::Arc;

use nettention::graph::Ids;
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

    fn similar(&self, id: &str, top: &Bound<PyAny>) -> PyResult<Vec<(&str, f32)>> {
        let count = at_least_one("top", top)?;
        unwatched(top.py(), None, || nettention::similar(&self.0, id, count))
    }

    fn evaluate(&self, py: Python, network: &LoadedGraph, seed: u64, progress: Progress) -> PyResult<String> {
        let (vectors, network) = (self.0.clone(), network.0.clone());
        watched(py, None, progress, move |observer| {
            nettention::evaluate_vectors(&network, &vectors, seed, observer)
        })
        .map(scores)
    }
}
