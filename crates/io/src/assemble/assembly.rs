//! A graph in the making.

use std::path::PathBuf;

use nettention_encoding::Table;
use nettention_encoding::notes::Note;
use nettention_graph::GraphBuilder;

use super::EdgeRowsBuilder;
use super::kinds::Kinds;
use crate::error::refuse;
use crate::named_table::NamedTable;
use crate::names::BLANK;
use crate::roles::{Circumstances, EdgeColumns, ValueColumns};
use crate::{EdgeColumnNames, Labels, Layout, ReadOptions, Result};

#[derive(Default)]
pub(crate) struct Assembly {
    pub format: &'static str,
    /// The input that is being added, for messages.
    pub name: String,
    /// The type of its edges, if its name gives one.
    pub file_type: Option<String>,
    /// Whether it was found in a folder, and not named by the user.
    pub is_in_folder: bool,
    pub builder: GraphBuilder,
    /// Whether it is a piece of a larger graph, whose edges are then not remarked on.
    pub is_piece: bool,
    pub kinds: Kinds,
    /// What the inputs say. One that is directed makes the graph so.
    pub directed: Option<bool>,
    pub tables: Vec<NamedTable>,
    /// Each table's row for each node, if a database has told them.
    pub joins: Option<Vec<Vec<Option<u32>>>>,
    /// Those of the graph's own file, for its first nodes.
    pub labels: Option<Labels>,
    pub notes: Vec<Note>,
    pub files: Vec<PathBuf>,
    /// What the weights and marks of the inputs were taken to mean.
    pub values: ValueColumns,
    pub edge_rows: EdgeRowsBuilder,
    pub layout: Option<Layout>,
    pub count_from: Option<usize>,
    /// Those of the first input, and whether they are headers.
    pub column_names: Option<(EdgeColumnNames, bool)>,
    /// The header and the roles of the table before.
    earlier: Option<(Vec<String>, EdgeColumns)>,
    has_untyped_edges: bool,
    has_typed_edges: bool,
}

impl Assembly {
    pub fn new(format: &'static str, name: &str) -> Self {
        Self { format, name: name.into(), ..Self::default() }
    }

    /// Adds a note about the graph's own file.
    pub fn note(&mut self, note: Note) {
        self.notes.push(note.about(&self.name));
    }

    pub fn note_all(&mut self, notes: impl IntoIterator<Item = Note>) {
        notes.into_iter().for_each(|note| self.note(note));
    }

    pub fn add_tables(&mut self, tables: Vec<Table>) {
        let several = tables.len() > 1;
        let name = |number| if several { format!("node table {number}") } else { "the node table".into() };
        self.tables
            .extend(tables.into_iter().zip(1..).map(|(table, number)| NamedTable::new(name(number), table)));
    }

    pub fn remember(&mut self, values: &ValueColumns) {
        let all = &mut self.values;
        all.keeps_zeros |= values.keeps_zeros;
        all.zero_places = all.zero_places.max(values.zero_places);
        (all.unrated, all.mark) = (all.unrated.or(values.unrated), all.mark.or(values.mark));
    }

    pub fn state_direction(&mut self, directed: Option<bool>) {
        self.directed = self.directed.max(directed);
    }

    /// The roles of a table's columns. One that goes on where the last ended, with its header or none, keeps its roles.
    pub(super) fn roles(
        &mut self,
        sample: &Table,
        circumstances: Circumstances,
        options: &ReadOptions,
    ) -> Result<EdgeColumns> {
        let names = Vec::from_iter(sample.columns().iter().map(|column| column.name.clone()));
        if let Some((earlier, columns)) = &self.earlier
            && (*earlier == names || !circumstances.has_header && earlier.len() == names.len())
        {
            return Ok(columns.clone());
        }
        let mut notes = Vec::new();
        let columns = EdgeColumns::choose(sample, circumstances, options, &mut notes)?;
        if self.is_in_folder
            && self
                .earlier
                .as_ref()
                .is_some_and(|earlier| !(earlier.1.are_ends_named && columns.are_ends_named))
        {
            refuse!(
                "its columns differ from those of the file before it in the folder; name the graph's files"
            );
        }
        self.note_all(notes);
        self.earlier = Some((names, columns.clone()));
        Ok(columns)
    }

    /// The type of this input's edges where no column gives one. Beside typed edges, untyped ones are a type too.
    pub(super) fn usual_type(&mut self, has_column: bool) -> Result<u16> {
        let is_typed = has_column || self.file_type.is_some();
        let meets_others = if is_typed { self.has_untyped_edges } else { self.has_typed_edges };
        let blank = if meets_others { self.builder.edge_type(BLANK)? } else { 0 };
        self.has_typed_edges |= is_typed;
        self.has_untyped_edges |= !is_typed;
        match &self.file_type {
            Some(name) if !has_column => Ok(self.builder.edge_type(name)?),
            _ => Ok(blank),
        }
    }
}
