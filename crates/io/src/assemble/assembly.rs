//! A graph in the making.

use std::path::PathBuf;

use nettention_encoding::Table;
use nettention_encoding::notes::Note;
use nettention_graph::GraphBuilder;

use crate::Labels;
use crate::named_table::NamedTable;

#[derive(Default)]
pub(crate) struct Assembly {
    pub format: &'static str,
    /// The input that is being added, for messages.
    pub name: String,
    pub builder: GraphBuilder,
    /// Whether the input says so, or is a symmetric matrix.
    pub is_undirected: bool,
    pub tables: Vec<NamedTable>,
    /// Those of the graph's own file, for its first nodes.
    pub labels: Option<Labels>,
    pub notes: Vec<Note>,
    pub files: Vec<PathBuf>,
}

impl Assembly {
    pub fn new(format: &'static str, name: &str) -> Self {
        Self { format, name: name.into(), ..Self::default() }
    }

    /// Adds a note about the graph's own file.
    pub fn note(&mut self, note: Note) {
        self.notes.push(note.about(&self.name));
    }

    pub fn add_tables(&mut self, tables: Vec<Table>) {
        let several = tables.len() > 1;
        let name = |number| if several { format!("node table {number}") } else { "the node table".into() };
        self.tables
            .extend(tables.into_iter().zip(1..).map(|(table, number)| NamedTable::new(name(number), table)));
    }
}
