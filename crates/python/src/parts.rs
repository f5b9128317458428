//! Parts of files and of graphs, which the workers of `nettention.distributed` read.

use std::fmt::Display;
use std::path::PathBuf;

use nettention::Network;
use nettention_graph::Ids;
use nettention_io::{self as io, Column, Loaded, Part, Place};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyDict, PyList};

use crate::error::{exception, refusal};
use crate::graph::{EdgeList, LoadedGraph};
use crate::reading::{Reading, read_options};
use crate::table::Table;
use crate::values::{Notes, json, notes};
use crate::work::unwatched;

/// The first byte, the end and the first line; `None` for a whole file.
type Span = Option<(u64, u64, usize)>;
/// Some edges, and the decisions of their reading as JSON.
type Edges = (LoadedGraph, String);

fn part(path: PathBuf, span: Span) -> Part {
    match span {
        Some((start, end, line)) => Part::new(path, start..end, line),
        None => Part::whole(path),
    }
}

fn edges(loaded: Loaded) -> Edges {
    let decisions = json(&loaded.reading);
    (Network::from(loaded).into(), decisions)
}

/// `place` stands for the error's own, which counts rows within a part.
fn refused_at(place: impl Display, error: &io::Error) -> PyErr {
    refusal(|wording| format!("{place}: {}", error.message().worded(wording)))
}

type Files = Vec<(PathBuf, Option<String>, Vec<(String, String)>)>;

/// The files of a folder, each with the edge type that its name gives, and the `key=value` folders above it.
#[pyfunction]
pub fn part_files(path: PathBuf, options: &Bound<PyDict>) -> PyResult<Files> {
    Part::files(&path, &read_options(options)?).map_err(exception)
}

/// Where a text file can be cut: nowhere if it stays whole. `None` for Parquet.
#[pyfunction]
pub fn part_spans(
    path: PathBuf,
    size: u64,
    options: &Bound<PyDict>,
) -> PyResult<Option<Vec<(u64, u64, usize)>>> {
    let (py, options) = (options.py(), read_options(options)?);
    unwatched(py, Some(1), || Ok(Part::spans(&path, size, &options)?))
}

/// The nodes that the cells of a key stand for.
#[pyfunction]
pub fn part_ids(cells: Vec<PyBackedStr>, prefix: &str, drops_fraction: bool) -> Vec<String> {
    cells.iter().map(|cell| Part::id(cell, prefix, drops_fraction)).collect()
}

/// Some rows of an edge list, or `None` if they name no node.
#[pyfunction]
pub fn edges_part(path: PathBuf, span: Span, options: &Bound<PyDict>) -> PyResult<Option<Edges>> {
    let (py, options) = (options.py(), read_options(options)?);
    // A whole file can show more than its start does, such as that its first row counts the others.
    let whole = || span.is_none().then(|| io::read(&path, &options));
    let in_parts = || part(path.clone(), span).read_edges(&options);
    let read = || match whole() {
        None => in_parts(),
        Some(Err(_)) if matches!(in_parts(), Ok(None)) => Ok(None),
        Some(loaded) => loaded.map(Some),
    };
    unwatched(py, Some(1), || Ok(read()?.map(edges)))
}

/// The same for a Parquet file in memory, whose rows come after `skipped` others in `path`.
#[pyfunction]
pub fn edges_in_rows(
    path: PathBuf,
    skipped: usize,
    bytes: &[u8],
    options: &Bound<PyDict>,
) -> PyResult<Edges> {
    let (py, options, name) = (options.py(), read_options(options)?, path.display().to_string());
    let loaded = unwatched(py, Some(1), || Ok(io::read_bytes(&name, bytes, &options)))?;
    loaded.map(edges).map_err(|error| match error.place() {
        Some(Place::Row(row)) => refused_at(format_args!("{name}: {}", Place::Row(skipped + row)), &error),
        _ => exception(error),
    })
}

/// The cells, by column, in some rows of a table, its separator and its notes.
#[pyfunction]
pub fn table_part<'py>(
    path: PathBuf,
    span: Span,
    ids: Vec<PyBackedStr>,
    options: &Bound<'py, PyDict>,
) -> PyResult<(Bound<'py, PyDict>, char, Notes)> {
    let (py, options, ids) =
        (options.py(), read_options(options)?, Ids::from_distinct(ids).map_err(exception)?);
    let (table, separator, told) =
        unwatched(py, Some(1), || Ok(part(path, span).read_table(&ids, &options)?))?;
    let cells = |column: &Column| PyList::new(py, (0..column.rows()).map(|row| column.cell(row)));
    let columns = PyDict::new(py);
    table.columns().iter().try_for_each(|column| columns.set_item(&column.name, cells(column)?))?;
    Ok((columns, separator, notes(&told)))
}

/// The column that holds `ids` in some rows of `path`, what goes before its cells, and whether `7.0` is `7`.
#[pyfunction]
pub fn part_key(
    path: PathBuf,
    rows: &Table,
    ids: Vec<PyBackedStr>,
    kinds: Vec<String>,
    options: &Bound<PyDict>,
) -> PyResult<(String, String, bool)> {
    let (ids, options) = (Ids::from_distinct(ids).map_err(exception)?, read_options(options)?);
    let key = Part::whole(path.clone()).key(&rows.0, &ids, &kinds, &options);
    key.map_err(|error| refused_at(path.display(), &error))
}

/// A shard or a sample, with its rows of the node tables. Each of those has its file's name.
#[pyfunction]
pub fn part_graph(
    py: Python,
    edges: &EdgeList,
    node_tables: Vec<(String, PyRef<Table>)>,
    reading: &Reading,
    threads: Option<usize>,
) -> PyResult<LoadedGraph> {
    let mut graph =
        edges.with_tables(node_tables.into_iter().map(|(name, table)| (name, table.0.clone())).collect());
    graph.is_piece = true;
    match unwatched(py, threads, || Ok(graph.read(&reading.0)))? {
        Ok(loaded) => Ok(Network::from(loaded).into()),
        Err(error) => Err(match error.input() {
            Some(input) => refused_at(input, &error),
            None => exception(error),
        }),
    }
}
