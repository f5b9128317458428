//! A graph with its attributes, from files or from memory.

use std::path::PathBuf;
use std::sync::Arc;

use nettention::{Error, Network, ReadOptions, open_tables, with_text_model};
use nettention_database::NamedTable;
use nettention_graph::{Ids, Repeats};
use nettention_io::notes::Wording;
use nettention_io::{self as io, GraphInMemory, Loaded};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::error::exception;
use crate::reading::Reading;
use crate::table::{Table, tables};
use crate::values::{Arcs, GivenArcs, Notes, arcs, json, notes};
use crate::work::{Progress, watched_sharing};

/// Nodes in a given order, and edges between their positions.
#[pyclass(frozen, module = "nettention._native")]
pub struct EdgeList(GraphInMemory);

#[pymethods]
impl EdgeList {
    /// `columns` has a row for each arc. With `kinds`, the ids are `KIND:ID`.
    #[new]
    #[pyo3(signature = (ids, arcs, columns = None, directed = None, kinds = Vec::new()))]
    fn new(
        ids: Vec<PyBackedStr>,
        arcs: GivenArcs,
        columns: Option<&Table>,
        directed: Option<bool>,
        kinds: Vec<String>,
    ) -> PyResult<Self> {
        let mut graph = GraphInMemory::default();
        graph.nodes = Ids::from_distinct(ids).map_err(exception)?;
        let rows = arcs.0.as_array().into_iter().zip(arcs.1.as_array()).zip(arcs.2.as_array());
        graph.edges = rows.map(|((&source, &target), &weight)| (source, target, weight)).collect();
        graph.edge_columns = columns.map(|table| table.0.clone()).unwrap_or_default();
        (graph.directed, graph.kind_names) = (directed, kinds);
        Ok(Self(graph))
    }
}

impl EdgeList {
    pub fn with_tables(&self, node_tables: Vec<(String, io::Table)>) -> GraphInMemory {
        let mut graph = self.0.clone();
        graph.node_tables = node_tables;
        graph
    }
}

/// The names that the library gives to the tables beside a table of edges.
fn numbered(tables: Vec<io::Table>) -> Vec<(String, io::Table)> {
    let are_several = tables.len() > 1;
    let name = |number| if are_several { format!("node table {number}") } else { "the node table".into() };
    (1..).map(name).zip(tables).collect()
}

type Reader = Box<dyn FnOnce(&ReadOptions) -> Result<Network, Error> + Send>;

#[derive(FromPyObject)]
pub enum Source<'py> {
    Edges(PyRef<'py, EdgeList>),
    Tables(Vec<PyRef<'py, Table>>),
    Paths(Vec<PathBuf>),
    Database(Vec<(String, PyRef<'py, Table>)>),
}

#[pyclass(frozen, module = "nettention._native")]
pub struct LoadedGraph(pub Arc<Network>);

impl From<Network> for LoadedGraph {
    fn from(mut network: Network) -> Self {
        network.word_notes(Wording::Python);
        Self(Arc::new(network))
    }
}

#[pymethods]
impl LoadedGraph {
    #[new]
    fn new(
        py: Python,
        graph: Source,
        node_tables: Vec<PyRef<Table>>,
        reading: &Reading,
        text_model: Option<PathBuf>,
        threads: Option<usize>,
        progress: Progress,
    ) -> PyResult<Self> {
        let (mut options, nodes) = (reading.0.clone(), tables(&node_tables));
        let read: Reader = match graph {
            Source::Edges(edges) => {
                let graph = edges.with_tables(numbered(nodes));
                Box::new(move |options| Ok(graph.read(options)?.into()))
            }
            Source::Tables(edges) => {
                let edges = tables(&edges);
                Box::new(move |options| Ok(Loaded::from_edge_tables(edges, nodes, options)?.into()))
            }
            Source::Paths(paths) => {
                options.tables = nodes;
                Box::new(move |options| Network::load_all(&paths, options))
            }
            Source::Database(tables) => {
                let tables =
                    tables.into_iter().map(|(name, table)| NamedTable::new(name, table.0.clone())).collect();
                Box::new(move |options| {
                    Network::from_database(open_tables(tables, None, &options.into())?, options)
                })
            }
        };
        let read = move |observer| read(&with_text_model(options, text_model.as_deref(), Some(observer)));
        watched_sharing(py, threads, progress, read).map(Self::from)
    }

    /// A column's header and its cell for each node.
    fn shown(&self, column: &str) -> PyResult<(String, Vec<String>)> {
        let (names, nodes) = (self.0.names(column).map_err(exception)?, self.0.graph().node_count());
        Ok((names.column().into(), (0..nodes as u32).map(|node| names.of(node).into_owned()).collect()))
    }

    /// The tables and the columns that hold ids, if it is a database.
    fn id_columns(&self) -> Vec<(&str, &String)> {
        let schemas = self
            .0
            .database()
            .into_iter()
            .flat_map(|opened| opened.database.tables())
            .map(|rows| rows.schema());
        let columns = schemas.flat_map(|table| {
            let ids = table.references.iter().flat_map(|reference| &reference.columns).chain(&table.key);
            ids.map(|column| (&*table.name, column))
        });
        columns.collect()
    }

    fn ids(&self) -> Vec<&str> {
        self.0.graph().ids().iter().collect()
    }

    /// The ids without `KIND:`, if they have that.
    fn unprefixed_ids(&self) -> Option<Vec<&str>> {
        let graph = self.0.graph();
        let ids = (0..graph.node_count() as u32).map(|node| graph.given_id(node));
        graph.kinds()?.is_prefixed().then(|| ids.collect())
    }

    /// The edges, each one's type, and the names of the types. Those of a plain graph are merged already; any other
    /// has the weight that it adds to its pair, with its sign.
    fn rows<'py>(&self, py: Python<'py>) -> (Arcs<'py>, Bound<'py, PyArray1<u16>>, Vec<&str>) {
        let (graph, names) = (self.0.graph(), self.0.graph().edge_types());
        if !graph.is_directed() && !graph.is_signed() && names.is_empty() {
            return (arcs(py, graph.weighted_edges()), vec![0; graph.edge_count()].into_pyarray(py), names);
        }
        let share = |weight: f32| if graph.repeats() == Repeats::Count { weight.signum() } else { weight };
        let rows = graph.rows().map(|edge| (edge.source, edge.target, share(edge.weight)));
        (arcs(py, rows), Vec::from_iter(graph.rows().map(|edge| edge.edge_type)).into_pyarray(py), names)
    }

    fn summary(&self) -> String {
        json(self.0.summary())
    }

    fn notes(&self) -> Notes {
        notes(&self.0.summary().typed_notes)
    }
}
