//! A fitted model: whole, and as the row-wise steps that `nettention.distributed` spreads over shards.

use std::path::PathBuf;
use std::sync::Arc;

use nettention::graph::Ids;
use nettention::ndarray::Array2;
use numpy::{IntoPyArray, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyBytes, PyType};

use crate::error::exception;
use crate::json;
use crate::network::Network;
use crate::vectors::Matrix;
use crate::work::{Progress, unwatched, watched};

/// Some nodes' own rows and their states.
type Rows<'py> = (PyReadonlyArray2<'py, f32>, PyReadonlyArray2<'py, f32>);

#[pyclass(frozen, module = "nettention._native")]
pub struct Model(pub Arc<nettention::Model>);

impl From<nettention::Model> for Model {
    fn from(model: nettention::Model) -> Self {
        Self(Arc::new(model))
    }
}

#[pymethods]
impl Model {
    #[new]
    fn new(py: Python, bytes: &[u8]) -> PyResult<Self> {
        py.detach(|| nettention::Model::from_bytes(bytes)).map(Self::from).map_err(exception)
    }

    /// A pickle holds the model's file, which later releases read.
    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Bound<'py, PyBytes>,)) {
        (py.get_type::<Self>(), (PyBytes::new(py, &self.0.to_bytes()),))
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

    fn apply<'py>(
        &self,
        py: Python<'py>,
        network: &Network,
        threads: Option<usize>,
        progress: Progress,
    ) -> PyResult<Matrix<'py>> {
        let (model, network) = (self.0.clone(), network.0.clone());
        let vectors = watched(py, threads, progress, move |observer| model.apply(&network, observer))?;
        Ok(Array2::from(vectors).into_pyarray(py))
    }

    fn restricted_to(&self, py: Python, ids: Vec<PyBackedStr>) -> PyResult<Self> {
        let ids = Ids::from_distinct(ids).map_err(exception)?;
        unwatched(py, Some(1), || Ok(self.0.restricted_to(&ids).into()))
    }

    fn probes(&self) -> Vec<(&str, &str)> {
        self.0.core().probes()
    }

    fn recognises(&self, present: usize, linked: usize) -> bool {
        self.0.core().recognises(present, linked)
    }

    fn rounds(&self) -> usize {
        self.0.core().rounds()
    }

    fn start<'py>(
        &self,
        py: Python<'py>,
        network: &Network,
        recognised: bool,
        threads: Option<usize>,
    ) -> PyResult<(Matrix<'py>, Matrix<'py>)> {
        let graph = network.0.graph();
        let rows = unwatched(py, threads, || {
            Ok(self.0.core().start(graph.ids(), graph.attributes(), recognised)?)
        })?;
        Ok((rows.own.into_pyarray(py), rows.state.into_pyarray(py)))
    }

    fn advance<'py>(
        &self,
        round: usize,
        rows: Rows<'py>,
        sums: PyReadonlyArray2<'py, f32>,
        strengths: PyReadonlyArray1<f32>,
        threads: Option<usize>,
    ) -> PyResult<Matrix<'py>> {
        let (py, own, state) = (sums.py(), rows.0.as_array(), rows.1.as_array());
        let (sums, strengths) = (sums.as_array(), strengths.as_slice()?);
        let next =
            unwatched(py, threads, || Ok(self.0.core().advance(round, own, state, sums, strengths)?))?;
        Ok(next.into_pyarray(py))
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
            let vectors = nettention::Vectors::new(ids?, self.0.core().finish(own, state)?)?;
            Ok(nettention::write_vectors(&path, &vectors)?)
        })
    }
}
