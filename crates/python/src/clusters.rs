//! The groups in a network.

use std::path::PathBuf;

use nettention::ClusterOptions;
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::at_least_one;
use crate::graph::LoadedGraph;
use crate::method::CheckedMethod;
use crate::model::FittedModel;
use crate::report::PageFile;
use crate::values::json;
use crate::vectors::Vectors;
use crate::work::{Progress, watched};

/// The arguments of the Python function.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Wanted<'py> {
    count: Option<Bound<'py, PyAny>>,
    entity: Option<String>,
    vectors: Option<PyRef<'py, Vectors>>,
    model: Option<PyRef<'py, FittedModel>>,
    report: Option<PathBuf>,
}

/// Trains `method`, unless there are vectors or a model; its seed and threads count either way.
#[pyfunction]
pub fn clusters<'py>(
    py: Python<'py>,
    method: &CheckedMethod,
    network: &LoadedGraph,
    wanted: Wanted<'py>,
    progress: Progress,
) -> PyResult<Bound<'py, PyDict>> {
    let (embedder, network) = (method.embedder.clone(), network.0.clone());
    let mut options = ClusterOptions::default();
    options.count = wanted.count.map(|count| at_least_one("count", &count)).transpose()?;
    (options.entity, options.names) = (wanted.entity, network.likely_names());
    let (vectors, model) = (wanted.vectors.map(|it| it.0.clone()), wanted.model.map(|it| it.0.clone()));
    let page = PageFile::checked(wanted.report, &network)?;
    let found = watched(py, method.threads, progress, move |observer| {
        options.check(&network)?;
        let vectors = match (vectors, model) {
            (Some(vectors), _) => vectors,
            (None, Some(model)) => model.apply(&network, observer)?.into(),
            (None, None) => embedder.fit_with(&network, observer, None)?.vectors.into(),
        };
        let found = nettention::clusters_vectors(&network, &vectors, &options, embedder.seed, observer)?;
        if let Some(page) = page {
            page.write(&nettention::report_clusters(&network, &vectors, &found, &page.options(), observer)?)?;
        }
        Ok(found)
    })?;
    let answer = PyDict::new(py);
    answer.set_item("described", json(&(&found.clusters, &found.evidence, &found.entity)))?;
    answer.set_item("verdict", found.evidence.verdict.to_string())?;
    answer.set_item("nodes", found.nodes.into_pyarray(py))?;
    answer.set_item("clusters", found.of_nodes.into_pyarray(py))?;
    answer.set_item("fit", found.fit.into_pyarray(py))?;
    Ok(answer)
}
