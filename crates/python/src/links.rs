//! Suggested links.

use nettention::LinkRequest;
use pyo3::prelude::*;

use crate::arguments::at_least_one;
use crate::error::exception;
use crate::graph::LoadedGraph;
use crate::method::CheckedMethod;
use crate::values::{Arcs, arcs, json};
use crate::work::{Progress, watched};

/// The pairs with their scores, and the precision.
#[pyfunction]
pub fn links<'py>(
    method: &CheckedMethod,
    network: &LoadedGraph,
    top: &Bound<'py, PyAny>,
    of: Vec<String>,
    each: bool,
    progress: Progress,
) -> PyResult<(Arcs<'py>, String)> {
    let (py, embedder, network) = (top.py(), method.embedder.clone(), network.0.clone());
    let mut request = LinkRequest::new(at_least_one("top", top)?);
    request.of = of.iter().map(|id| network.node(id)).collect::<Result<_, _>>().map_err(exception)?;
    request.each = each;
    let found = watched(py, method.threads, progress, move |observer| {
        nettention::links(&network, &embedder, &request, observer)
    })?;
    let pairs = found.links.iter().map(|link| (link.source, link.target, link.score));
    Ok((arcs(py, pairs), json(&found.precision)))
}
