//! The graph of an adjacency matrix, or of a two-mode one.

use nettention_events::notes::Note;
use nettention_events::{counted, refuse};
use nettention_graph::{Ids, Sparse};
use nettention_table_formats::limits;

use super::content::{Naming, StatedGraph};
use super::modes::name_two_modes;
use crate::{Options, Result};

/// The ids that a file has beside its matrix.
#[derive(Default)]
pub(super) struct Names {
    pub nodes: Option<Ids>,
    pub rows: Option<Ids>,
    pub columns: Option<Ids>,
}

pub(super) fn add(matrix: &Sparse, names: Names, graph: &mut StatedGraph, options: &Options) -> Result<()> {
    let (rows, columns) = matrix.shape();
    let are_unlike = |(rows, columns): (&Ids, &Ids)| rows.iter().all(|id| columns.index(id).is_none());
    let is_two_mode =
        rows != columns || names.rows.as_ref().zip(names.columns.as_ref()).is_some_and(are_unlike);
    if options.two_mode.unwrap_or(is_two_mode) {
        return add_two_modes(matrix, names, graph, options);
    }
    if rows != columns {
        refuse!("an adjacency matrix of one kind of node is square, and this one is {rows} by {columns}");
    }
    let ids = names.nodes.or(names.rows);
    graph.naming = if ids.is_some() { Naming::Given } else { Naming::Positions };
    graph.nodes = fitting(ids, rows, "row", 0)?;
    let is_symmetric = *matrix == matrix.transpose_view().to_csr();
    graph.directed = is_symmetric.then_some(false);
    let entries = matrix.iter().map(|(&value, (row, column))| (row, column, value));
    graph.edges.extend(entries.filter(|(row, column, _)| !is_symmetric || row <= column));
    Ok(())
}

fn add_two_modes(matrix: &Sparse, names: Names, graph: &mut StatedGraph, options: &Options) -> Result<()> {
    let ((rows, columns), first) = (matrix.shape(), options.count_from.unwrap_or(0));
    limits::check_shape(rows + columns, 0, matrix.nnz())?;
    match names.nodes {
        Some(ids) if ids.len() == rows + columns => {
            name_two_modes(graph, ids.iter().take(rows), ids.iter().skip(rows))?
        }
        ids => {
            let of_rows = fitting(names.rows.or(ids), rows, "row", first)?;
            name_two_modes(graph, of_rows.iter(), fitting(names.columns, columns, "column", first)?.iter())?;
        }
    }
    if options.two_mode.is_none() {
        graph.notes.push(Note::statement(format_args!(
            "its {rows} rows and {columns} columns are two kinds of node"
        )));
    }
    graph.directed = Some(false);
    graph.edges.extend(matrix.iter().map(|(&value, (row, column))| (row, rows as u32 + column, value)));
    Ok(())
}

/// The `ids` of `count` rows or columns, or else their numbers from `first`.
fn fitting(ids: Option<Ids>, count: usize, what: &str, first: usize) -> Result<Ids> {
    match ids {
        Some(ids) if ids.len() != count => {
            refuse!("it has {} for {}", counted(count, what), counted(ids.len(), "node name"))
        }
        Some(ids) => Ok(ids),
        None => Ok(Ids::from_distinct((0..count).map(|at| first.saturating_add(at).to_string()))?),
    }
}
