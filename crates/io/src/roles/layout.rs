//! Whether delimited text is a list of edges at all.

use std::collections::HashSet;

use nettention_encoding::notes::{Choice, Note};
use nettention_encoding::{Number, is_missing};
use nettention_graph_formats::Grid;
use nettention_table_formats::text::{Record, TextTable};

use crate::error::refusal;
use crate::names::{is_column_word, named_ends};
use crate::words::{self, Sense};
use crate::{Layout, ReadOptions, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TextLayout {
    Edges,
    AdjacencyList,
    Matrix,
    /// All sources in one row, and all targets in the next.
    TwoRows,
}

fn choice(layout: &str) -> [Choice; 1] {
    [Choice::Text("layout", layout.into())]
}

pub(crate) fn text_layout(
    text: &TextTable,
    extension: &str,
    options: &ReadOptions,
    notes: &mut Vec<Note>,
) -> Result<TextLayout> {
    // Lists in one cell are split as the rows are read.
    let rows = rows_of_nodes(text);
    let has_cells = rows.iter().any(|row| row.used() > 2);
    let names_ends = text.has_header && named_ends(text.names.iter().map(String::as_str)).is_some();
    let (layout, words) = match options.layout {
        Some(Layout::Matrix) => return Ok(TextLayout::Matrix),
        Some(Layout::AdjacencyList) if has_cells && !names_ends => return Ok(TextLayout::AdjacencyList),
        Some(_) => return Ok(TextLayout::Edges),
        None if options.source.is_some() || names_ends || !has_cells => return Ok(TextLayout::Edges),
        None if is_matrix(text)? => (TextLayout::Matrix, "a matrix"),
        None if is_two_rows(text) => (TextLayout::TwoRows, "two rows, of sources and of targets"),
        None if ["adjlist", "adj"].contains(&extension) || is_adjacency_list(text, &rows)? => {
            (TextLayout::AdjacencyList, "an adjacency list: a node and its neighbours in each row")
        }
        None => return Ok(TextLayout::Edges),
    };
    notes.push(
        Note::statement(format_args!("read as {words}")).advise(choice("edges"), "reads one edge a row"),
    );
    Ok(layout)
}

/// The first rows, with the seeming titles that mostly name nodes: a hub's neighbours make a long row.
fn rows_of_nodes<'a>(text: &'a TextTable<'a>) -> Vec<&'a Record<'a>> {
    let is_node = |cell: &str| {
        text.sample.iter().any(|row| row.cell(0).trim_end_matches(':') == cell || row.cell(1) == cell)
    };
    let names_nodes = |row: &&Record| {
        !text.has_header
            && row.cells.iter().take(20).filter(|cell| is_node(cell)).count() * 2 > row.used().min(20)
    };
    text.titles.iter().filter(names_nodes).chain(&text.sample).collect()
}

fn is_whole(cell: &str) -> bool {
    cell.parse::<f64>().is_ok_and(|value| value.fract() == 0.0 && value >= 0.0)
}

fn is_two_rows(text: &TextTable) -> bool {
    let rows = &text.sample[usize::from(text.sample.len() == 3 && text.sample[0].counts_columns())..];
    let [sources, targets] = rows else { return false };
    let is_small = |cell: &str| is_whole(cell) && cell.parse::<f64>().is_ok_and(|value| value < 5e8);
    text.header.as_ref().is_none_or(Record::counts_columns)
        && sources.used() >= 5
        && sources.used() == targets.used()
        && rows.iter().all(|row| row.cells[..row.used()].iter().all(|cell| is_small(cell)))
}

fn is_matrix(text: &TextTable) -> Result<bool> {
    let grid = Grid::of(text);
    let cells = || grid.rows.iter().flat_map(|row| grid.values(row));
    let has_names = grid.has_row_labels && grid.rows.iter().all(|row| !is_whole(row.cell(0)));
    if grid.width < if has_names && grid.rows.len() > 2 { 2 } else { 3 }
        || grid.rows.len() < 2
        || !cells().all(|cell| is_missing(cell) || Number::parse(cell).is_some())
    {
        return Ok(false);
    }
    let is_nought = |cell: &str| is_missing(cell) || cell.parse() == Ok(0.0);
    let are_flags = cells().all(|cell| is_nought(cell) || cell.parse() == Ok(1.0));
    let is_sparse = cells().filter(|cell| is_nought(cell)).count() * 4 >= cells().count();
    let is_square = grid.width >= grid.rows.len() && grid.row_count() == grid.width;
    let value = |row: usize, column: usize| grid.values(grid.rows[row]).nth(column).unwrap_or("");
    let row_labels: HashSet<&str> = grid.rows.iter().map(|row| row.cell(0)).collect();
    if grid.has_row_labels && row_labels.len() < grid.rows.len() {
        return Ok(false);
    }
    match (&grid.column_labels, grid.has_row_labels) {
        (Some(labels), true) if is_square && row_labels.iter().all(|label| labels.contains(label)) => {
            Ok(true)
        }
        (Some(labels), true) => {
            let names_nodes =
                is_column_word(labels[0]) || Sense::of(&words::noun(labels[0])) == Sense::Relative;

            let starts_sparse =
                (0..grid.rows.len()).filter(|&row| is_nought(value(row, 0))).count() * 5 >= grid.rows.len();
            let is_likely = grid.width > 2 && is_sparse && starts_sparse && (has_names || grid.width >= 5)
                || has_names && grid.has_corner && grid.width >= 5;
            Ok(are_flags || is_likely && !names_nodes)
        }
        (_, true) => Ok(are_flags),
        (labels, false) => {
            let is_hollow = is_square && (0..grid.rows.len()).all(|at| is_nought(value(at, at)));
            if is_square && grid.width > 4 && labels.is_none() && !is_hollow && !is_sparse {
                let is_symmetric = (0..grid.rows.len()).all(|at| value(0, at) == value(at, 0));
                return is_symmetric.then_some(true).ok_or_else(|| {
                    refusal!("this square of numbers may be an adjacency matrix")
                        .advise(choice("matrix"), "reads it as one")
                        .advise(choice("edges"), "reads one edge a row")
                });
            }
            let is_large_square = is_square && grid.width > 4 && labels.is_none();
            Ok(is_large_square || are_flags && grid.rows.len() >= 3 || is_hollow && grid.width > 3)
        }
    }
}

/// No node starts two rows, and the later cells are nodes like the second.
fn is_adjacency_list(text: &TextTable, rows: &[&Record]) -> Result<bool> {
    let firsts: HashSet<&str> = rows.iter().map(|row| row.cell(0).trim_end_matches(':')).collect();
    let later = Vec::from_iter(
        rows.iter().flat_map(|row| row.cells.iter().take(row.used()).skip(2)).map(|cell| &**cell),
    );
    let is_numbered = rows.iter().all(|row| row.used() < 2 || is_whole(row.cell(1)));
    let is_id = |cell: &&str| {
        if is_numbered {
            is_whole(cell) && cell.len() < 9
        } else {
            Number::parse(cell).is_none() && !cell.starts_with('{')
        }
    };
    let repeats_none = |row: &&Record| {
        HashSet::<&str>::from_iter(row.cells[..row.used()].iter().map(|cell| &**cell)).len() == row.used()
    };
    if firsts.len() < rows.len() || rows.len() < 3 || !later.iter().all(is_id) {
        return Ok(false);
    }
    let seconds: HashSet<&str> = rows.iter().map(|row| row.cell(1)).collect();
    let known = later.iter().filter(|cell| firsts.contains(*cell) || seconds.contains(*cell)).count();
    let are_nodes = known * 2 >= later.len();
    let widths: HashSet<usize> = rows.iter().map(|row| row.used()).collect();
    let widest = widths.iter().copied().max().unwrap_or(0);
    let has_colons = rows.iter().all(|row| row.cell(0).ends_with(':'));
    let outgrows_header = !text.has_header || widest > text.names.len();
    let is_ragged = widths.len() >= 3 && widest >= 4 && (are_nodes || is_numbered || widths.len() >= 4);
    if has_colons
        || outgrows_header && (is_ragged || widths.len() >= 2 && are_nodes && (!is_numbered || widest >= 5))
    {
        return Ok(true);
    }
    if text.has_header || !are_nodes || rows.len() < 5 || !rows.iter().all(repeats_none) {
        return Ok(false);
    }
    let are_varied = HashSet::<&&str>::from_iter(&later).len() * 2 >= rows.len();
    if widths.len() >= 2 || known * 10 >= later.len() * 9 && are_varied {
        return Err(refusal!("the cells after the second may be weights or more neighbours")
            .advise(choice("edges"), "reads weights")
            .advise(choice("adjacency-list"), "neighbours"));
    }
    Ok(false)
}
