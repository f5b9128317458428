//! A database's tables and references, without any of its cells.

use nettention_database::{Database, Rows};
use nettention_features::Leak;
use serde::Serialize;

use crate::column::{label, paragraph};

/// A box lists this many columns that merely describe its rows.
const MOST_PLAIN_COLUMNS: usize = 5;

#[derive(Clone, Debug, Serialize)]
pub struct Diagram {
    tables: Vec<Table>,
    notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
struct Table {
    name: String,
    rows: usize,
    columns: Vec<Entry>,
}

#[derive(Clone, Debug, Default, Serialize)]
struct Entry {
    name: String,
    role: &'static str,
    /// The position of a table.
    refers: Option<usize>,
    leak: bool,
}

impl Diagram {
    pub fn new(database: &Database, leaks: &[Leak]) -> Self {
        let table = |rows: &Rows| Table {
            name: label(rows.name()),
            rows: rows.rows(),
            columns: entries(rows, leaks),
        };
        let notes = leaks.iter().map(|leak| paragraph(format!("{leak}."))).collect();
        Self { tables: database.tables().iter().map(table).collect(), notes }
    }
}

fn entries(rows: &Rows, leaks: &[Leak]) -> Vec<Entry> {
    let (schema, entry) =
        (rows.schema(), |name: &str, role| Entry { name: label(name), role, ..Entry::default() });
    let leaks = Vec::from_iter(leaks.iter().filter(|leak| leak.table == rows.name()));
    let mut entries = Vec::from_iter((!schema.key.is_empty()).then(|| entry(&schema.key.join("+"), "key")));
    entries.extend(
        rows.references().iter().map(|link| Entry { refers: Some(link.table), ..entry(&link.name, "") }),
    );
    entries.extend(schema.time.iter().map(|name| entry(name, "time")));
    let is_plain = |name: &&str| leaks.iter().all(|leak| leak.column != *name);
    let mut plain = Vec::from_iter(rows.attributes().map(|it| it.1).filter(is_plain));
    let rest =
        if plain.len() > MOST_PLAIN_COLUMNS { plain.drain(MOST_PLAIN_COLUMNS - 1..).count() } else { 0 };
    entries.extend(plain.into_iter().map(|name| entry(name, "")));
    entries.extend((rest > 0).then(|| entry(&format!("and {rest} more"), "")));
    entries.extend(leaks.into_iter().map(|leak| Entry {
        leak: leak.is_left_out,
        ..entry(
            if leak.column == "*" { "all rows" } else { &leak.column },
            if leak.is_left_out { "left out" } else { "as it stood" },
        )
    }));
    entries
}
