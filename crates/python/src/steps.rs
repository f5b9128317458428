//! A model as the row-wise steps that `nettention.distributed` spreads over shards.

use std::path::PathBuf;
use std::sync::Arc;

use nettention_graph::Ids;
use nettention_models::Steps;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyType;

use crate::error::exception;
use crate::graph::LoadedGraph;
use crate::model::FittedModel;
use crate::values::Matrix;
use crate::work::unwatched;

/// Some nodes' own rows and their states.
type Rows<'py> = (PyReadonlyArray2<'py, f32>, PyReadonlyArray2<'py, f32>);

#[pyclass(frozen, module = "nettention._native")]
pub struct ModelSteps(Arc<nettention::Model>);

impl ModelSteps {
    fn steps(&self) -> Steps<'_> {
        Steps(self.0.core())
    }
}

#[pymethods]
impl ModelSteps {
    /// The steps of `model` for the nodes `ids`. It forgets its other training nodes.
    #[new]
    fn new(py: Python, model: &FittedModel, ids: Vec<PyBackedStr>) -> PyResult<Self> {
        let ids = Ids::from_distinct(ids).map_err(exception)?;
        unwatched(py, Some(1), || Ok(Self(Arc::new(model.0.restricted_to(&ids)))))
    }

    /// Only the rounds travel between workers, and they need no training nodes.
    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (FittedModel, Vec<String>)) {
        (py.get_type::<Self>(), (FittedModel(self.0.clone()), Vec::new()))
    }

    fn probes(&self) -> Vec<(&str, &str)> {
        self.steps().probes()
    }

    fn recognises(&self, present: usize, linked: usize) -> bool {
        self.steps().recognises(present, linked)
    }

    fn rounds(&self) -> usize {
        self.steps().rounds()
    }

    fn relations(&self) -> String {
        self.steps().relations().to_string()
    }

    fn apart(&self, round: usize) -> (usize, usize) {
        let columns = self.steps().apart(round);
        (columns.start, columns.end)
    }

    fn damped<'py>(&self, weights: PyReadonlyArray1<'py, f32>) -> Bound<'py, PyArray1<f32>> {
        weights.as_array().mapv(|weight| self.steps().damped(weight)).into_pyarray(weights.py())
    }

    fn start<'py>(
        &self,
        py: Python<'py>,
        network: &LoadedGraph,
        recognised: bool,
        threads: Option<usize>,
    ) -> PyResult<(Matrix<'py>, Matrix<'py>)> {
        let graph = network.0.graph();
        let (own, state) = unwatched(py, threads, || Ok(self.steps().start(graph, recognised)?))?;
        Ok((own.into_pyarray(py), state.into_pyarray(py)))
    }

    fn advance<'py>(
        &self,
        round: usize,
        rows: Rows<'py>,
        sums: PyReadonlyArray2<'py, f32>,
        strengths: PyReadonlyArray2<f32>,
        threads: Option<usize>,
    ) -> PyResult<Matrix<'py>> {
        let (py, own, state) = (sums.py(), rows.0.as_array(), rows.1.as_array());
        let (sums, strengths) = (sums.as_array(), strengths.as_array());
        let next =
            unwatched(py, threads, || Ok(self.steps().advance(round, own, state, sums, strengths)?))?;
        Ok(next.into_pyarray(py))
    }

    fn vectors<'py>(&self, rows: Rows<'py>, threads: Option<usize>) -> PyResult<Matrix<'py>> {
        let (py, own, state) = (rows.0.py(), rows.0.as_array(), rows.1.as_array());
        Ok(unwatched(py, threads, || Ok(self.steps().finish(own, state)?))?.into_pyarray(py))
    }

    /// Writes the vectors to `path`.
    fn finish(
        &self,
        py: Python,
        ids: Vec<PyBackedStr>,
        rows: Rows,
        path: PathBuf,
        threads: Option<usize>,
    ) -> PyResult<()> {
        let (ids, own, state) = (Ids::from_distinct(ids), rows.0.as_array(), rows.1.as_array());
        unwatched(py, threads, || {
            let vectors = nettention::Vectors::new(ids?, self.steps().finish(own, state)?)?;
            Ok(nettention::write_vectors(&path, &vectors)?)
        })
    }
}
