//! A checked method, and everything that trains it.

use nettention::LinkRequest;
use nettention::ndarray::Array2;
use numpy::IntoPyArray;
use pyo3::prelude::*;

use crate::arguments::{at_least_one, named};
use crate::error::{exception, invalid};
use crate::json;
use crate::model::Model;
use crate::network::{Arcs, Network, arcs};
use crate::vectors::Matrix;
use crate::work::{Progress, watched};

#[pyclass(frozen, module = "nettention._native")]
pub struct Embedder {
    embedder: nettention::Embedder,
    threads: Option<usize>,
}

/// The classes' names; each node's class, whether it is a guess, and probabilities; and the score.
type Classes<'py> = (Vec<String>, Vec<usize>, Vec<bool>, Matrix<'py>, String);

#[pymethods]
impl Embedder {
    /// `settings` is a JSON object.
    #[new]
    fn new(
        method: &Bound<PyAny>,
        dim: &Bound<PyAny>,
        seed: &Bound<PyAny>,
        threads: &Bound<PyAny>,
        settings: &str,
    ) -> PyResult<Self> {
        let mut embedder = nettention::Embedder::new(named::<String>("method", method)?);
        (embedder.dim, embedder.seed) = (named("dim", dim)?, named("seed", seed)?);
        embedder.settings = serde_json::from_str(settings).map_err(invalid)?;
        embedder.checked_settings().map_err(exception)?;
        Ok(Self { embedder, threads: named("threads", threads)? })
    }

    fn check_saves_model(&self) -> PyResult<()> {
        self.embedder.check_saves_model().map_err(exception)
    }

    /// The vectors, the model and the record of the training.
    fn fit<'py>(
        &self,
        py: Python<'py>,
        network: &Network,
        progress: Progress,
    ) -> PyResult<(Matrix<'py>, Option<Model>, String)> {
        let (embedder, network) = (self.embedder.clone(), network.0.clone());
        let fitted =
            watched(py, self.threads, progress, move |observer| embedder.fit_with(&network, observer, None))?;
        let model = fitted.model.map(Model::from);
        Ok((Array2::from(fitted.vectors).into_pyarray(py), model, json(&fitted.training)))
    }

    fn evaluate(&self, py: Python, network: &Network, progress: Progress) -> PyResult<String> {
        let (embedder, network) = (self.embedder.clone(), network.0.clone());
        watched(py, self.threads, progress, move |observer| {
            nettention::evaluate(&network, &embedder, observer)
        })
        .map(|scores| json(&scores))
    }

    /// The pairs with their scores, and the precision.
    fn links<'py>(
        &self,
        network: &Network,
        top: &Bound<'py, PyAny>,
        of: Vec<String>,
        each: bool,
        progress: Progress,
    ) -> PyResult<(Arcs<'py>, String)> {
        let (py, embedder, network) = (top.py(), self.embedder.clone(), network.0.clone());
        let mut request = LinkRequest::new(at_least_one("top", top)?);
        request.of = of.iter().map(|id| network.node(id)).collect::<Result<_, _>>().map_err(exception)?;
        request.each = each;
        let found = watched(py, self.threads, progress, move |observer| {
            nettention::links(&network, &embedder, &request, observer)
        })?;
        let pairs = found.links.iter().map(|link| (link.source, link.target, link.score));
        Ok((arcs(py, pairs), json(&found.precision)))
    }

    fn classify<'py>(
        &self,
        py: Python<'py>,
        network: &Network,
        progress: Progress,
    ) -> PyResult<Classes<'py>> {
        let (embedder, network) = (self.embedder.clone(), network.0.clone());
        let found = watched(py, self.threads, progress, move |observer| {
            nettention::classify(&network, &embedder, observer)
        })?;
        Ok((
            found.names,
            found.labels,
            found.guessed,
            found.probabilities.into_pyarray(py),
            json(&found.score),
        ))
    }
}

/// Each method's name and summary, whether it saves a model, and its default settings.
#[pyfunction]
pub fn methods() -> PyResult<Vec<(&'static str, &'static str, bool, String)>> {
    let describe = |info: &nettention::MethodInfo| {
        let embedder = nettention::Embedder::new(info.name);
        let settings = embedder.checked_settings().map_err(exception)?;
        Ok((info.name, info.summary, embedder.check_saves_model().is_ok(), json(&settings)))
    };
    nettention::methods().iter().map(describe).collect()
}
