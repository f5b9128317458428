//! A graph with its attributes, from files or from memory.

use std::path::PathBuf;
use std::sync::Arc;

use nettention::graph::{GraphBuilder, Ids};
use nettention::io::{self, Loaded};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::error::{exception, invalid};
use crate::reading::Reading;
use crate::table::Table;
use crate::values::{Arcs, GivenArcs, arcs, json};
use crate::work;

/// Nodes in a given order, and edges between their positions.
#[pyclass(frozen, module = "nettention._native")]
pub struct EdgeList(GraphBuilder);

#[pymethods]
impl EdgeList {
    #[new]
    fn new(ids: Vec<PyBackedStr>, arcs: GivenArcs) -> PyResult<Self> {
        let mut builder = GraphBuilder::with_ids(Ids::from_distinct(&ids).map_err(exception)?);
        let ends = arcs.0.as_array().into_iter().zip(arcs.1.as_array());
        for ((&source, &target), &weight) in ends.zip(arcs.2.as_array()) {
            builder.edge(source, target, weight).map_err(|problem| {
                let [source, target] =
                    [source, target].map(|node| ids.get(node as usize).map_or("", |id| id));
                invalid(format_args!("the edge from {source:?} to {target:?}: {problem}"))
            })?;
        }
        Ok(Self(builder))
    }
}

enum Source {
    Path(PathBuf),
    Table(io::Table),
    Edges(GraphBuilder),
}

#[pyclass(frozen, module = "nettention._native")]
pub struct LoadedGraph(pub Arc<nettention::Network>);

#[pymethods]
impl LoadedGraph {
    #[new]
    fn new(
        graph: &Bound<PyAny>,
        tables: Vec<PyRef<Table>>,
        reading: &Reading,
        threads: Option<usize>,
    ) -> PyResult<Self> {
        let source = if let Ok(table) = graph.cast::<Table>() {
            Source::Table(table.get().0.clone())
        } else if let Ok(edges) = graph.cast::<EdgeList>() {
            Source::Edges(edges.get().0.clone())
        } else {
            Source::Path(graph.extract()?)
        };
        let mut options = reading.0.clone();
        let tables = tables.iter().map(|table| table.0.clone()).collect();
        let network = work::watched(graph.py(), threads, None, move |_| match source {
            Source::Table(edges) => Ok(Loaded::from_tables(edges, tables, &options)?.into()),
            Source::Edges(builder) => Ok(Loaded::from_builder(builder, tables, &options)?.into()),
            Source::Path(path) => {
                options.tables = tables;
                nettention::Network::load(path, &options)
            }
        })?;
        Ok(Self(Arc::new(network)))
    }

    fn ids(&self) -> Vec<&str> {
        self.0.graph().ids().iter().collect()
    }

    /// Each edge once, from its earlier node.
    fn arcs<'py>(&self, py: Python<'py>) -> Arcs<'py> {
        arcs(py, self.0.graph().weighted_edges())
    }

    fn summary(&self) -> String {
        json(self.0.summary())
    }
}
