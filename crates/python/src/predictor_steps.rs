//! A predictor as the steps that `nettention.distributed` spreads over shards.

use std::sync::Arc;

use nettention::PredictorSteps as Outer;
use nettention_graph::Ids;
use nettention_predict::shards::{SoFar, Steps, Turn};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyDict, PyType};

use crate::error::{exception, invalid};
use crate::graph::LoadedGraph;
use crate::model::FittedModel;
use crate::predict::{FittedPredictor, columns};
use crate::values::{Matrix, json};
use crate::work::unwatched;

type Matrices<'py> = Vec<PyReadonlyArray2<'py, f32>>;
/// A relation's position, and the first column and the end of what is averaged in it.
type Spans = Vec<(usize, usize, usize)>;

#[pyclass(frozen, module = "nettention._native")]
pub struct PredictorSteps(Arc<nettention::Predictor>);

#[pymethods]
impl PredictorSteps {
    #[classattr]
    const SAMPLED: usize = Steps::SAMPLED;

    #[new]
    fn new(predictor: &FittedPredictor) -> Self {
        Self(predictor.0.clone())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (FittedPredictor,)) {
        (py.get_type::<Self>(), (FittedPredictor(self.0.clone()),))
    }

    #[staticmethod]
    fn lots<'py>(py: Python<'py>, ids: Vec<PyBackedStr>) -> PyResult<Bound<'py, PyArray1<u64>>> {
        Ok(Steps::lots(&Ids::from_distinct(ids).map_err(exception)?).into_pyarray(py))
    }

    fn model(&self) -> FittedModel {
        FittedModel(Arc::new(Outer(&self.0).model().clone()))
    }

    /// As JSON, in the form of a model's relations.
    fn relations(&self) -> String {
        json(&Vec::from_iter(Outer(&self.0).core().relations()))
    }

    /// Also returns what its labels tell the other shards, as JSON.
    fn start<'py>(
        &self,
        nodes: &LoadedGraph,
        vectors: PyReadonlyArray2<'py, f32>,
        threads: Option<usize>,
    ) -> PyResult<(Vec<Matrix<'py>>, String)> {
        let (py, vectors) = (vectors.py(), vectors.as_array());
        let (rows, labelled) = unwatched(py, threads, || Outer(&self.0).start(&nodes.0, vectors))?;
        Ok((rows.into_iter().map(|rows| rows.into_pyarray(py)).collect(), json(&labelled)))
    }

    /// `lists` holds the rows, what was kept, and the answers. Returns the name of the turn, and what goes with it.
    fn advance<'py>(
        &self,
        counts: PyReadonlyArray2<'py, f32>,
        lists: [Matrices<'py>; 3],
        is_blind: bool,
        threads: Option<usize>,
    ) -> PyResult<(&'static str, Matrix<'py>, Spans)> {
        let [rows, kept, answers] =
            lists.each_ref().map(|list| list.iter().map(|matrix| matrix.as_array()).collect());
        let (py, so_far) = (counts.py(), SoFar { rows, counts: counts.as_array(), kept, answers });
        let turn = unwatched(py, threads, || Ok(Outer(&self.0).core().advance(&so_far, is_blind)?))?;
        let (name, matrix, spans) = match turn {
            Turn::Means(matrix, spans) => ("means", matrix, spans),
            Turn::Largest(matrix) => ("largest", matrix, Vec::new()),
            Turn::Total(matrix) => ("total", matrix, Vec::new()),
            Turn::Keep(matrix) => ("keep", matrix, Vec::new()),
            Turn::Done(matrix) => ("done", matrix, Vec::new()),
        };
        let spans = spans.into_iter().map(|(relation, span)| (relation, span.start, span.end));
        Ok((name, matrix.into_pyarray(py), spans.collect()))
    }

    fn finish<'py>(
        &self,
        nodes: &LoadedGraph,
        outputs: PyReadonlyArray2<'py, f32>,
        labelled: &str,
        threads: Option<usize>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (py, outputs) = (outputs.py(), outputs.as_array().to_owned());
        let labelled = serde_json::from_str(labelled).map_err(invalid)?;
        columns(py, &self.0, unwatched(py, threads, || Outer(&self.0).finish(&nodes.0, outputs, &labelled))?)
    }
}
