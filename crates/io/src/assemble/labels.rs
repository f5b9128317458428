//! Taking the labels out of the node tables.

use nettention_encoding::notes::{Choice, Note};
use nettention_encoding::{Column, fold};
use nettention_graph::{FieldKind, Ids};

use super::assembly::Assembly;
use super::join::Join;
use crate::error::shown;
use crate::named_table::NamedTable;
use crate::roles::lists::Delimiter;
use crate::{Labels, ReadOptions};

impl Assembly {
    /// Every column of the label's name leaves its table, so that a copy cannot reach training either. The first
    /// gives the labels, but each kind of node may have its own.
    pub(super) fn take_labels(&mut self, joins: &[Join], nodes: usize, options: &ReadOptions) {
        let mut found: Option<Labels> = None;
        for (input, join) in self.tables.iter_mut().zip(joins) {
            while let Some(position) = options.label.as_ref().and_then(|label| input.table.position(label)) {
                let column = input.table.remove(position);
                found = Some(match found {
                    None => labels(&column, input, join, options),
                    Some(earlier) if self.kinds.names.is_empty() => earlier,
                    Some(earlier) => merged(&earlier, &labels(&column, input, join, options)),
                });
            }
        }
        self.labels = found.or(self.labels.take());
        self.labels.iter_mut().for_each(|labels| labels.resize(nodes));
    }
}

fn labels(column: &Column, input: &mut NamedTable, join: &Join, options: &ReadOptions) -> Labels {
    let delimiter = delimiter(column, options, &mut input.notes);
    if delimiter.is_none() && input.more_labels.is_empty() && column.as_features().is_none() {
        let of_rows = Labels::from_column(column);
        return Labels {
            classes: join.iter().map(|&row| of_rows.classes[row? as usize]).collect(),
            ..of_rows
        };
    }
    let items = |cell: &str| match delimiter {
        Some(delimiter) => delimiter.items(cell).map(String::from).collect(),
        None => vec![cell.to_owned()],
    };
    let of_row = |row: u32| listed_features(column, row).unwrap_or_else(|| items(&column.cell(row as usize)));
    let mut lists = Vec::from_iter(join.iter().map(|row| row.map(of_row).unwrap_or_default()));
    input.more_labels.drain(..).for_each(|(node, cell)| lists[node].extend(items(&cell)));
    Labels::from_lists(&column.name, &lists)
}

/// Each node's labels from the first of the two that has any.
fn merged(first: &Labels, second: &Labels) -> Labels {
    let of_node = |node: u32| {
        let labels = if first.of(node).is_empty() { second } else { first };
        Vec::from_iter(labels.of(node).iter().map(|&class| labels.names[class as usize].clone()))
    };
    Labels::from_lists(&first.name, &Vec::from_iter((0..first.classes.len() as u32).map(of_node)))
}

fn listed_features(column: &Column, row: u32) -> Option<Vec<String>> {
    let (names, matrix) = column.as_features()?;
    Some(matrix.outer_view(row as usize)?.indices().iter().map(|&at| names[at as usize].clone()).collect())
}

/// What separates several labels in one cell, unless the options call the cells categories.
fn delimiter(column: &Column, options: &ReadOptions, notes: &mut Vec<Note>) -> Option<Delimiter> {
    let is_whole =
        |(name, kind): &(String, FieldKind)| fold(name) == fold(&column.name) && *kind != FieldKind::Text;
    if column.as_numbers().is_some() || options.types.iter().any(is_whole) {
        return None;
    }
    let mut distinct = Ids::new();
    (0..column.rows())
        .map(|row| column.cell(row))
        .filter(|cell| !cell.is_empty())
        .for_each(|cell| _ = distinct.insert(&cell));
    let is_label = |item: &str| distinct.index(item).is_some() && item.parse::<u64>().is_err();
    let (delimiter, _) = Delimiter::of(&Vec::from_iter(distinct.iter()), &['|', ';', ','], is_label)?;
    let note = Note::statement(format_args!("a cell of {} may hold several labels", shown(&column.name)));
    notes.push(note.advise([Choice::Any("types")], "with that column as categorical keeps each cell whole"));
    Some(delimiter)
}
