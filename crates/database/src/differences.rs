//! What differs between the tables of one day and those of another.

use std::fmt::{self, Display};

use nettention_events::notes::Note;
use nettention_table::find_name;

use crate::{ColumnKind, Schema, TableSchema};

/// One way in which later tables differ from those of a saved schema. Columns are named `TABLE.COLUMN`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Difference {
    MissingTable(String),
    NewTable(String),
    MissingColumn(String),
    NewColumn(String),
    OtherKind { column: String, saved: ColumnKind, now: ColumnKind },
}

impl Schema {
    /// How a later [`Database::schema`](crate::Database::schema) differs from this one in its tables, its columns and
    /// what they hold. A table of this one that lists no columns takes any.
    pub fn differences(&self, now: &Self) -> Vec<Difference> {
        let mut found = Vec::new();
        for saved in &self.tables {
            match now.table(&saved.name) {
                Some(now) if !saved.columns.is_empty() => compare(saved, now, &mut found),
                Some(_) => {}
                None => found.push(Difference::MissingTable(saved.name.clone())),
            }
        }
        let new = now.tables.iter().filter(|table| self.table(&table.name).is_none());
        found.extend(new.map(|table| Difference::NewTable(table.name.clone())));
        found
    }

    fn table(&self, name: &str) -> Option<&TableSchema> {
        Some(&self.tables[find_name(self.tables.iter().map(|table| &*table.name), name)?])
    }
}

fn compare(saved: &TableSchema, now: &TableSchema, found: &mut Vec<Difference>) {
    let kind = |table: &TableSchema, name: &str| {
        Some(table.columns[find_name(table.columns.iter().map(|column| &*column.0), name)?].1)
    };
    let title = |name: &str| format!("{}.{name}", saved.name);
    for (name, before) in &saved.columns {
        match kind(now, name) {
            None => found.push(Difference::MissingColumn(title(name))),
            Some(kind) if kind != *before && *before != ColumnKind::Blank => {
                found.push(Difference::OtherKind { column: title(name), saved: *before, now: kind });
            }
            Some(_) => {}
        }
    }
    let new = now
        .columns
        .iter()
        .filter(|column| kind(saved, &column.0).is_none() && !saved.ignored.contains(&column.0));
    found.extend(new.map(|column| Difference::NewColumn(title(&column.0))));
}

impl Difference {
    /// What is new harms no model, so it is only stated.
    pub(crate) fn note(&self) -> Note {
        match self {
            Self::NewTable(_) | Self::NewColumn(_) => Note::statement(self),
            _ => Note::warning(self),
        }
    }
}

impl Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let words = |kind: &ColumnKind| match kind {
            ColumnKind::Blank => "nothing",
            ColumnKind::Numbers => "numbers",
            ColumnKind::Dates => "dates",
            ColumnKind::Text => "text",
        };
        match self {
            Self::MissingTable(name) => write!(out, "the table {name} of the saved schema is missing"),
            Self::NewTable(name) => write!(out, "the table {name} is not in the saved schema"),
            Self::MissingColumn(name) => write!(out, "the column {name} of the saved schema is missing"),
            Self::NewColumn(name) => write!(out, "the column {name} is not in the saved schema"),
            Self::OtherKind { column, saved, now } => {
                write!(
                    out,
                    "{column} held {} when the schema was saved, and now holds {}",
                    words(saved),
                    words(now)
                )
            }
        }
    }
}
