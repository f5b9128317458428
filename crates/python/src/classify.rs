//! Filled-in labels.

use numpy::IntoPyArray;
use pyo3::prelude::*;

use crate::graph::LoadedGraph;
use crate::method::CheckedMethod;
use crate::values::{Matrix, json};
use crate::work::{Progress, watched};

/// The classes' names; each node's class, whether it is a guess, and probabilities; and the score.
type Classes<'py> = (Vec<String>, Vec<usize>, Vec<bool>, Matrix<'py>, String);

#[pyfunction]
pub fn classify<'py>(
    py: Python<'py>,
    method: &CheckedMethod,
    network: &LoadedGraph,
    progress: Progress,
) -> PyResult<Classes<'py>> {
    let (embedder, network) = (method.embedder.clone(), network.0.clone());
    let found = watched(py, method.threads, progress, move |observer| {
        nettention::classify(&network, &embedder, observer)
    })?;
    Ok((found.names, found.labels, found.guessed, found.probabilities.into_pyarray(py), json(&found.score)))
}
