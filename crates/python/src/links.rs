//! Suggested links.

use std::path::PathBuf;
use std::sync::Arc;

use nettention::links::{LinkIds, RankWith, Saved};
use nettention::{Link, LinkRequest, Network, NodeNames, Suggestions};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::at_least_one;
use crate::error::exception;
use crate::graph::LoadedGraph;
use crate::method::CheckedMethod;
use crate::model::FittedModel;
use crate::reading::Reading;
use crate::report::PageFile;
use crate::table::Table;
use crate::values::{arcs, json, notes};
use crate::vectors::Vectors;
use crate::work::{Progress, watched};

/// A ranker or an embedding model.
#[pyclass(frozen, module = "nettention._native")]
pub struct SavedLinks(Arc<Saved>);

#[pymethods]
impl SavedLinks {
    #[new]
    fn new(model: &FittedModel) -> Self {
        Self(Arc::new(nettention::Model::clone(&model.0).into()))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        py.detach(|| Saved::load(path)).map(|saved| Self(Arc::new(saved))).map_err(exception)
    }

    fn read_options(&self, reading: &Reading) -> Reading {
        Reading(self.0.read_options(reading.0.clone()))
    }
}

#[derive(FromPyObject)]
enum Given<'py> {
    Table(PyRef<'py, Table>),
    File(PathBuf, PyRef<'py, Reading>),
}

impl Given<'_> {
    fn read<T>(
        given: Option<Self>,
        network: &Network,
        parse: fn(&Network, &nettention_io::Table) -> Result<T, nettention::Error>,
    ) -> PyResult<Option<T>> {
        let read = |given| match given {
            Self::Table(table) => parse(network, &table.0),
            Self::File(path, reading) => parse(network, &network.read_table(&path, &reading.0)?),
        };
        given.map(read).transpose().map_err(exception)
    }
}

/// The arguments of the Python function.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Wanted<'py> {
    of: Vec<String>,
    ask: Option<Given<'py>>,
    exclude: Option<Given<'py>>,
    only: Option<Given<'py>>,
    trains: bool,
    each: bool,
    again: bool,
    why: bool,
    show: Option<String>,
    saved: Option<PyRef<'py, SavedLinks>>,
    vectors: Option<PyRef<'py, Vectors>>,
    save: Option<PathBuf>,
    report: Option<PathBuf>,
    shard: Option<(u32, u32)>,
}

#[pyfunction]
pub fn links<'py>(
    method: &CheckedMethod,
    network: &LoadedGraph,
    top: &Bound<'py, PyAny>,
    wanted: Wanted<'py>,
    progress: Progress,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, network) = (top.py(), &network.0);
    let names = wanted.show.map(|column| network.names(&column)).transpose().map_err(exception)?;
    let questions = Given::read(wanted.ask, network, Network::questions)?;
    wanted.save.iter().try_for_each(|path| network.check_output(path)).map_err(exception)?;
    let page = PageFile::checked(wanted.report, network)?;
    let mut request = LinkRequest::new(at_least_one("top", top)?);
    request.of = network.sources(&wanted.of).map_err(exception)?;
    request.questions = questions.as_ref().map(|asked| asked.questions.clone());
    (request.each, request.again, request.why) = (wanted.each, wanted.again, wanted.why || page.is_some());
    request.shard = wanted.shard;
    request.only = Given::read(wanted.only, network, Network::targets)?;
    request.exclude = Given::read(wanted.exclude, network, Network::targets)?.unwrap_or_default();

    let (saved, vectors) = (wanted.saved.map(|it| it.0.clone()), wanted.vectors.map(|it| it.0.clone()));
    let (embedder, shared, save, trains) =
        (method.embedder.clone(), network.clone(), wanted.save, wanted.trains);
    let shown = names.clone();
    let found = watched(py, method.threads, progress, move |observer| {
        let with = match (&saved, &vectors) {
            (Some(saved), _) => RankWith::saved(saved, embedder.seed),
            (None, Some(vectors)) => RankWith::Vectors { vectors, seed: embedder.seed },
            (None, None) if trains => RankWith::Method(&embedder),
            (None, None) => RankWith::Defaults { seed: embedder.seed },
        };
        let (found, ranker) = nettention::links_with(&shared, with, &request, observer)?;
        if let Some(page) = page {
            let mut options = page.options();
            options.names = shown;
            page.write(&nettention::report_links(&shared, &request, &found, &options))?;
        }
        save.map_or(Ok(()), |path| ranker.save(path)).map(|()| found)
    })?;

    let answer = columns(py, &found, network, names.as_ref())?;
    let told = questions.iter().flat_map(|asked| asked.notes()).chain(found.notes);
    answer.set_item("notes", notes(&told.collect::<Vec<_>>()))?;
    answer.set_item("unknown_ids", questions.map(|asked| asked.unknown_ids))?;
    Ok(answer)
}

fn columns<'py>(
    py: Python<'py>,
    found: &Suggestions,
    network: &Network,
    names: Option<&NodeNames>,
) -> PyResult<Bound<'py, PyDict>> {
    let (graph, links) = (network.graph(), &found.links);
    let (types, texts) = (graph.edge_types(), PyDict::new(py));
    if !types.is_empty() {
        texts
            .set_item("type", Vec::from_iter(links.iter().map(|link| types[usize::from(link.edge_type)])))?;
    }
    if let Some(names) = names {
        let (sources, targets): (Vec<_>, Vec<_>) =
            links.iter().map(|link| (names.of(link.source), names.of(link.target))).unzip();
        texts.set_item(format!("source_{}", names.column()), sources)?;
        texts.set_item(format!("target_{}", names.column()), targets)?;
    }
    let why = |link: &Link| link.why(graph, &|node| NodeNames::or_id(names, graph, node));
    let answer = PyDict::new(py);
    answer.set_item("pairs", arcs(py, links.iter().map(|link| (link.source, link.target, link.score))))?;
    answer.set_item("one_kind", LinkIds::new(graph, links).are_of_one_kind())?;
    answer.set_item("texts", texts)?;
    answer.set_item("why", Vec::from_iter(links.iter().filter_map(why)))?;
    answer.set_item("checks", json(&(found.precision, &found.recall)))?;
    Ok(answer)
}
