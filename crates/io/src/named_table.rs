//! A table that knows where it came from.

use std::collections::HashSet;

use nettention_encoding::notes::Note;
use nettention_encoding::{Table, find_name};

use crate::{Error, Place};

/// The rows that guesses are made on.
pub(crate) const SAMPLE: usize = 2000;
/// The name of a graph's own attribute matrix.
pub(crate) const ATTRIBUTES: &str = "attributes";

/// How the rows of a table belong to nodes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Key {
    /// By a column that is yet to be found.
    Unknown,
    /// By the first column.
    First,
    /// Row `i` is node `i`.
    Position,
    /// The same, and later nodes have no row.
    Leading,
}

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
        let key = if table.columns().iter().any(|column| column.is_scalar()) {
            Key::Unknown
        } else {
            Key::Position
        };
        Self {
            name: name.into(),
            table,
            key,
            lines: Vec::new(),
            notes: Vec::new(),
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

/// `name`, or `name (2)` if that is taken.
pub(crate) fn unused_name(name: &str, taken: &mut HashSet<String>) -> String {
    // Past a few tries, the number of names taken is a quick way to a free one.
    let numbers = (2..10).chain(taken.len()..);
    let mut tries =
        std::iter::once(name.to_owned()).chain(numbers.map(|number| format!("{name} ({number})")));
    tries.find(|name| taken.insert(name.clone())).expect("there are more numbers than names")
}
