//! What `nettention.distributed` needs beside a model: parts of files, and neighbour sums.

use std::path::PathBuf;

use nettention::graph::Ids;
use nettention::io::{Column, Part};
use numpy::{PyReadonlyArray2, PyReadwriteArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyDict, PyList};
use rayon::prelude::*;

use crate::arguments::read_options;
use crate::error::{exception, invalid};
use crate::network::{Arcs, GivenArcs, arcs};
use crate::work::unwatched;

/// The rows of sums that one thread takes at a time.
const BLOCK: usize = 1024;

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

/// For each arc, adds its weight times the state of its second node to the sum of its first. The first nodes ascend.
#[pyfunction]
pub fn add_neighbours(
    py: Python,
    mut sums: PyReadwriteArray2<f32>,
    arcs: GivenArcs,
    states: PyReadonlyArray2<f32>,
    threads: Option<usize>,
) -> PyResult<()> {
    let (rows, columns, weights) = (arcs.0.as_slice()?, arcs.1.as_slice()?, arcs.2.as_slice()?);
    let width = states.shape()[1];
    if sums.shape()[1] != width || !rows.is_sorted() {
        return Err(invalid("the sums must be as wide as the states, and the arcs in row order"));
    }
    let (sums, states) = (sums.as_slice_mut()?, states.as_slice()?);
    unwatched(py, threads, || {
        sums.par_chunks_mut(BLOCK * width.max(1)).enumerate().for_each(|(block, sums)| {
            let first = block * BLOCK;
            let [start, end] =
                [first, first + BLOCK].map(|end| rows.partition_point(|&row| (row as usize) < end));
            for arc in start..end {
                let sum = &mut sums[(rows[arc] as usize - first) * width..][..width];
                let (state, weight) = (&states[columns[arc] as usize * width..][..width], weights[arc]);
                sum.iter_mut().zip(state).for_each(|(sum, state)| *sum += weight * state);
            }
        });
        Ok(())
    })
}
