//! Taking the labels out of the node tables.

use nettention_encoding::notes::{Choice, Note};
use nettention_encoding::{Column, fold};
use nettention_graph::{FieldKind, Ids};

use super::assembly::Assembly;
use super::join::Join;
use crate::error::shown;
use crate::roles::lists::Delimiter;
use crate::{Labels, ReadOptions};

impl Assembly {
    /// Every column of the label's name leaves its table, so that a copy cannot reach training either. The first
    /// gives the labels, but each kind of node may have its own.
    pub(super) fn take_labels(&mut self, joins: &[Join], nodes: usize, options: &ReadOptions) {
        let mut found: Option<(String, Vec<Vec<String>>)> = None;
        for (input, join) in self.tables.iter_mut().zip(joins) {
            while let Some(position) = options.label.as_ref().and_then(|label| input.table.position(label)) {
                let column = input.table.remove(position);
                if found.is_some() && self.kinds.names.is_empty() {
                    continue;
                }
                let lists =
                    &mut found.get_or_insert_with(|| (column.name.clone(), vec![Vec::new(); nodes])).1;
                let delimiter = delimiter(&column, options, &mut input.notes);
                let items = |cell: &str| match delimiter {
                    Some(delimiter) => delimiter.items(cell).map(String::from).collect(),
                    None => vec![cell.to_owned()],
                };
                for (list, row) in lists.iter_mut().zip(join).filter(|node| node.0.is_empty()) {
                    list.extend(row.iter().flat_map(|&row| {
                        listed_features(&column, row).unwrap_or_else(|| items(&column.cell(row as usize)))
                    }));
                }
                input.more_labels.drain(..).for_each(|(node, cell)| lists[node].extend(items(&cell)));
            }
        }
        self.labels = found.map(|(name, lists)| Labels::from_lists(name, &lists)).or(self.labels.take());
        self.labels.iter_mut().for_each(|labels| labels.resize(nodes));
    }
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
