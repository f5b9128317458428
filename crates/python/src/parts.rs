//! Parts of text files, which the workers of `nettention.distributed` read.

use std::path::PathBuf;

use nettention::graph::Ids;
use nettention::io::{Column, Part};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyDict, PyList};

use crate::error::exception;
use crate::reading::read_options;
use crate::values::{Arcs, arcs};
use crate::work::unwatched;

/// The first byte, the end and the first line; `None` for a whole file.
type Span = Option<(u64, u64, usize)>;

fn part(path: PathBuf, span: Span) -> Part {
    match span {
        Some((start, end, line)) => Part::new(path, start..end, line),
        None => Part::whole(path),
    }
}

/// The ids and edges in some rows of an edge list.
#[pyfunction]
pub fn edges_part<'py>(
    path: PathBuf,
    span: Span,
    options: &Bound<'py, PyDict>,
) -> PyResult<(Bound<'py, PyList>, Arcs<'py>)> {
    let (py, options) = (options.py(), read_options(options)?);
    let graph = unwatched(py, Some(1), || Ok(part(path, span).edges(&options)?))?;
    Ok((PyList::new(py, graph.ids().iter())?, arcs(py, graph.weighted_edges())))
}

/// The cells, by column, in some rows of a table, and its separator.
#[pyfunction]
pub fn table_part<'py>(
    path: PathBuf,
    span: Span,
    ids: Vec<PyBackedStr>,
    options: &Bound<'py, PyDict>,
) -> PyResult<(Bound<'py, PyDict>, char)> {
    let (py, options, ids) =
        (options.py(), read_options(options)?, Ids::from_distinct(ids).map_err(exception)?);
    let (table, separator) = unwatched(py, Some(1), || Ok(part(path, span).table(&ids, &options)?))?;
    let cells = |column: &Column| PyList::new(py, (0..column.rows()).map(|row| column.cell(row)));
    let columns = PyDict::new(py);
    table.columns().iter().try_for_each(|column| columns.set_item(&column.name, cells(column)?))?;
    Ok((columns, separator))
}
