//! The groups in a network.

use nettention::ClusterOptions;
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::arguments::at_least_one;
use crate::graph::LoadedGraph;
use crate::method::CheckedMethod;
use crate::model::FittedModel;
use crate::values::json;
use crate::vectors::Vectors;
use crate::work::{Progress, watched};

/// Each node's cluster and fit, the descriptions, the evidence, and its verdict in words.
type Found<'py> = (Bound<'py, PyArray1<u32>>, Bound<'py, PyArray1<f32>>, String, String, String);

/// Trains `method`, unless there are `vectors` or a `model`; its seed and threads count either way.
#[pyfunction]
pub fn clusters<'py>(
    py: Python<'py>,
    method: &CheckedMethod,
    network: &LoadedGraph,
    count: Option<Bound<PyAny>>,
    vectors: Option<PyRef<Vectors>>,
    model: Option<PyRef<FittedModel>>,
    progress: Progress,
) -> PyResult<Found<'py>> {
    let mut options = ClusterOptions::default();
    options.count = count.map(|count| at_least_one("count", &count)).transpose()?;
    options.names = network.0.likely_names();
    let (embedder, network) = (method.embedder.clone(), network.0.clone());
    let (vectors, model) = (vectors.map(|it| it.0.clone()), model.map(|it| it.0.clone()));
    let found = watched(py, method.threads, progress, move |observer| {
        let applied = model.map(|model| model.apply(&network, observer)).transpose()?;
        match applied.as_ref().or(vectors.as_deref()) {
            Some(vectors) => {
                nettention::clusters_vectors(&network, vectors, &options, embedder.seed, observer)
            }
            None => nettention::clusters(&network, &embedder, &options, observer),
        }
    })?;
    let (described, evidence, verdict) =
        (json(&found.clusters), json(&found.evidence), found.evidence.verdict);
    Ok((
        found.of_nodes.into_pyarray(py),
        found.fit.into_pyarray(py),
        described,
        evidence,
        verdict.to_string(),
    ))
}
