//! A table that knows where it came from.

use nettention_encoding::notes::Note;
use nettention_encoding::{Table, find_name};
pub(crate) use nettention_graph_formats::ATTRIBUTES;
use nettention_table_formats::StatedTable;
pub(crate) use nettention_table_formats::{Key, SAMPLE, unused_name};

use crate::{Error, Place};

pub(crate) struct NamedTable {
    pub name: String,
    pub table: Table,
    pub key: Key,
    /// The line of each row; empty unless the table came from text.
    pub lines: Vec<usize>,
    pub notes: Vec<Note>,
    /// The column that held the ids, once it is joined.
    pub key_name: String,
    /// By node, the labels of the rows that repeat its id.
    pub more_labels: Vec<(usize, String)>,
}

impl NamedTable {
    pub fn new(name: impl Into<String>, table: Table) -> Self {
        Self::of(name, StatedTable::new(table))
    }

    pub fn of(
        file: impl Into<String>,
        StatedTable { name, table, key, lines, notes, .. }: StatedTable,
    ) -> Self {
        Self {
            name: name.unwrap_or_else(|| file.into()),
            table,
            key,
            lines,
            notes,
            key_name: String::new(),
            more_labels: Vec::new(),
        }
    }

    pub fn keyed(self, key: Key) -> Self {
        Self { key, ..self }
    }

    pub fn place(&self, row: usize) -> Place {
        self.lines.get(row).map_or(Place::Row(row + 1), |&line| Place::Line(line))
    }

    /// Says that `error` is about `row`.
    pub fn blame(&self, row: usize, error: Error) -> Error {
        error.placed(self.place(row)).within(&self.name)
    }

    /// Adds the place of a cell that could not be encoded.
    pub fn locate(&self, error: nettention_encoding::Error) -> Error {
        match error {
            nettention_encoding::Error::Value { row, .. } => self.blame(row, error.into()),
            nettention_encoding::Error::Encoder(_) => error.into(),
            error => Error::from(error).within(&self.name),
        }
    }

    pub fn keep_rows(&mut self, rows: &[u32]) {
        self.table = self.table.select(rows);
        self.lines = rows.iter().filter_map(|&row| self.lines.get(row as usize).copied()).collect();
    }
}

pub(crate) fn names(table: &Table) -> impl Iterator<Item = &str> + Clone {
    table.columns().iter().map(|column| column.name.as_str())
}

/// The column that a user means by a name, or by a position from 1.
pub(crate) fn find_column(table: &Table, wanted: &str) -> Option<usize> {
    let by_position =
        || wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < table.columns().len());
    find_name(names(table), wanted).or_else(by_position)
}
