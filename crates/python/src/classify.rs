//! Filled-in labels.

use pyo3::prelude::*;

use crate::graph::LoadedGraph;
use crate::method::CheckedMethod;
use crate::values::json;
use crate::work::{Progress, watched};

/// The labels' names; each node's cell, its probability, and whether it is a guess; and the score.
type Classes = (Vec<String>, Vec<String>, Vec<f32>, Vec<bool>, String);

#[pyfunction]
pub fn classify(
    py: Python,
    method: &CheckedMethod,
    network: &LoadedGraph,
    progress: Progress,
) -> PyResult<Classes> {
    let (embedder, network) = (method.embedder.clone(), network.0.clone());
    let found = watched(py, method.threads, progress, move |observer| {
        nettention::classify(&network, &embedder, observer)
    })?;
    let (cells, probabilities) = (0..found.labels.len()).map(|node| found.cell(node)).unzip();
    Ok((found.names, cells, probabilities, found.guessed, json(&found.score)))
}
