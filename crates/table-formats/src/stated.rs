//! What a format hands over.

use std::collections::HashSet;

use nettention_events::notes::Note;
use nettention_table::{Column, Table};

/// The rows that guesses are made on.
pub const SAMPLE: usize = 2000;

/// What a file says about the ids of its rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// Nothing: any column may hold them.
    Unknown,
    /// The first column holds them.
    First,
    /// A row is known by its position.
    Position,
    /// The same, and there are more ids than rows.
    Leading,
}

/// The index of a pandas frame.
#[derive(Clone, Debug, Default)]
pub struct FrameIndex {
    /// The names of the stored columns that it has.
    pub levels: Vec<String>,
    /// The first number and the step of an index without a name or a stored column.
    pub range: Option<(i64, i64)>,
}

impl FrameIndex {
    /// The column that a range stands for.
    pub fn numbers(name: &str, (start, step): (i64, i64), rows: usize) -> Column {
        Column::text(
            name,
            (0..rows as i128).map(|row| (i128::from(start) + row * i128::from(step)).to_string()),
        )
    }
}

/// A table, and what else its file states.
#[derive(Clone, Debug)]
pub struct StatedTable {
    /// Its name, if that is not its file's.
    pub name: Option<String>,
    /// The columns in the order of the file.
    pub table: Table,
    /// Where the ids are.
    pub key: Key,
    /// The index, if pandas wrote it.
    pub index: Option<FrameIndex>,
    /// The line of each row; empty unless the table came from text.
    pub lines: Vec<usize>,
    /// What was guessed or left out.
    pub notes: Vec<Note>,
}

impl StatedTable {
    /// A table of which nothing else is stated.
    pub fn new(table: Table) -> Self {
        let key = if table.columns().iter().any(Column::is_scalar) { Key::Unknown } else { Key::Position };
        Self { name: None, table, key, index: None, lines: Vec::new(), notes: Vec::new() }
    }

    /// The same with this key.
    pub fn keyed(self, key: Key) -> Self {
        Self { key, ..self }
    }
}

/// `name`, or `name (2)` if that is taken.
pub fn unused_name(name: &str, taken: &mut HashSet<String>) -> String {
    // Past a few tries, the number of names taken is a quick way to a free one.
    let numbers = (2..10).chain(taken.len()..);
    let mut tries =
        std::iter::once(name.to_owned()).chain(numbers.map(|number| format!("{name} ({number})")));
    tries.find(|name| taken.insert(name.clone())).expect("there are more numbers than names")
}
