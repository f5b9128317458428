//! A predictor as the steps that `nettention.distributed` spreads over shards.

use std::sync::Arc;

use nettention_graph::Ids;
use nettention_predict::shards::{Ask, Census, Rows, State, Steps};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyDict, PyType};

use crate::error::{exception, invalid};
use crate::graph::LoadedGraph;
use crate::model::FittedModel;
use crate::predict::{FittedPredictor, columns};
use crate::values::{Matrix, json};
use crate::work::unwatched;

/// A relation's position, and the first column and the end of what is averaged in it.
type Spans = Vec<(usize, usize, usize)>;
/// The shard's node of each row, the rows, and the latest time of the whole graph.
type Totals<'py> = (PyReadonlyArray1<'py, u32>, PyReadonlyArray2<'py, f64>, Option<f64>);

/// A matrix of the next state.
#[derive(IntoPyObject)]
enum Next<'py> {
    /// The one at this position of the state before.
    Same(usize),
    New(Matrix<'py>),
}

#[pyclass(frozen, module = "nettention._native")]
pub struct PredictorSteps(Arc<nettention::Predictor>);

impl PredictorSteps {
    fn steps(&self) -> Steps<'_> {
        Steps(self.0.core())
    }
}

fn census(text: &str) -> PyResult<Census> {
    serde_json::from_str(text).map_err(invalid)
}

#[pymethods]
impl PredictorSteps {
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
        FittedModel(Arc::new(self.0.model().clone()))
    }

    /// As JSON, in the form of a model's relations.
    fn relations(&self) -> String {
        json(&Vec::from_iter(self.steps().relations()))
    }

    fn sampled(&self) -> usize {
        self.steps().sampled()
    }

    fn total_width(&self) -> usize {
        self.steps().total_width()
    }

    /// Refuses a part of an edge list that differs in having direction or types.
    fn check(&self, part: &LoadedGraph) -> PyResult<()> {
        self.steps().check(part.0.graph()).map_err(|error| exception(nettention::Error::from(error)))
    }

    /// The totals of each node's edges in a part of an edge list, and its latest time.
    fn totals<'py>(
        &self,
        py: Python<'py>,
        part: &LoadedGraph,
    ) -> PyResult<(Bound<'py, PyArray2<f64>>, Option<f64>)> {
        let (rows, latest) =
            unwatched(py, Some(1), || part.0.as_data(None, |data| Ok(self.steps().totals(data))))?;
        Ok((rows.into_pyarray(py), latest))
    }

    /// The matrices of a shard's first state, and what it tells the others, as JSON.
    fn start<'py>(
        &self,
        nodes: &LoadedGraph,
        vectors: PyReadonlyArray2<'py, f32>,
        totals: Totals,
        counts: PyReadonlyArray2<f32>,
        threads: Option<usize>,
    ) -> PyResult<(Vec<Matrix<'py>>, String)> {
        let (py, vectors, counts) = (vectors.py(), vectors.as_array(), counts.as_array().to_owned());
        let totals = (&totals.0.as_array().to_vec()[..], totals.1.as_array(), totals.2);
        let (state, census) = unwatched(py, threads, || {
            let target = self.0.target(&nodes.0, &[])?;
            nodes.0.as_data(Some(vectors), |data| self.steps().start(data, &target, totals, counts))
        })?;
        Ok((
            state.matrices.into_iter().map(|rows| rows.into_owned().into_pyarray(py)).collect(),
            json(&census),
        ))
    }

    /// What all shards have told.
    fn joined(&self, told: Vec<PyBackedStr>, allow_drift: bool) -> PyResult<String> {
        let told = told.iter().map(|text| census(text)).collect::<PyResult<_>>()?;
        Ok(json(
            &self
                .steps()
                .joined(told, allow_drift)
                .map_err(|error| exception(nettention::Error::from(error)))?,
        ))
    }

    /// One round. Returns the next place and matrices, and what is asked of which matrix, if anything is.
    #[allow(clippy::type_complexity)]
    fn advance<'py>(
        &self,
        py: Python<'py>,
        place: (usize, usize),
        matrices: Vec<PyReadonlyArray2<'py, f32>>,
        all: &str,
        threads: Option<usize>,
    ) -> PyResult<((usize, usize), Vec<Next<'py>>, Option<(&'static str, Spans, Matrix<'py>)>)> {
        let (all, views) = (census(all)?, Vec::from_iter(matrices.iter().map(|matrix| matrix.as_array())));
        let state = State { place, matrices: views.iter().map(|view| Rows::from(view.view())).collect() };
        let (State { place, matrices }, ask) =
            unwatched(py, threads, || Ok(self.steps().advance(state, &all)?))?;
        let next = |(at, rows): (usize, Rows)| {
            if rows.is_view() { Next::Same(at) } else { Next::New(rows.into_owned().into_pyarray(py)) }
        };
        let ask = ask.map(|ask| match ask {
            Ask::Means(values, spans) => {
                ("sums", spans.into_iter().map(|(at, span)| (at, span.start, span.end)).collect(), values)
            }
            Ask::Largest(values) => ("largest", Vec::new(), values),
            Ask::Total(sums) => ("total", Vec::new(), sums),
        });
        let ask = ask.map(|(name, spans, values)| (name, spans, values.into_pyarray(py)));
        Ok((place, matrices.into_iter().enumerate().map(next).collect(), ask))
    }

    fn finish<'py>(
        &self,
        nodes: &LoadedGraph,
        outputs: PyReadonlyArray2<'py, f32>,
        all: &str,
        threads: Option<usize>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (py, outputs, all) = (outputs.py(), outputs.as_array().to_owned(), census(all)?);
        let prediction = unwatched(py, threads, || {
            let target = self.0.target(&nodes.0, &Vec::from_iter(all.new_names.iter().cloned()))?;
            Ok(self.steps().finish(self.0.label(), nodes.0.graph(), &target, outputs, &all)?)
        });
        columns(py, prediction?)
    }
}
