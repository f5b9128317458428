//! A database's tables and references, without any of its cells.

use nettention_database::{Database, Rows};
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

/// A column that was left out because it tells of later events.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leak {
    /// Its table.
    pub table: String,
    /// Its name.
    pub column: String,
    /// The sentence that says why.
    pub note: String,
}

impl Diagram {
    pub fn new(database: &Database, leaks: &[Leak]) -> Self {
        let table = |rows: &Rows| Table {
            name: label(rows.name()),
            rows: rows.rows(),
            columns: entries(rows, leaks),
        };
        let notes = leaks.iter().map(|leak| paragraph(&leak.note)).collect();
        Self { tables: database.tables().iter().map(table).collect(), notes }
    }
}

fn entries(rows: &Rows, leaks: &[Leak]) -> Vec<Entry> {
    let (schema, entry) =
        (rows.schema(), |name: &str, role| Entry { name: label(name), role, ..Entry::default() });
    let leaked =
        Vec::from_iter(leaks.iter().filter(|leak| leak.table == rows.name()).map(|leak| &*leak.column));
    let mut entries = Vec::from_iter((!schema.key.is_empty()).then(|| entry(&schema.key.join("+"), "key")));
    entries.extend(
        rows.references().iter().map(|link| Entry { refers: Some(link.table), ..entry(&link.name, "") }),
    );
    entries.extend(schema.time.iter().map(|name| entry(name, "time")));
    let mut plain = Vec::from_iter(rows.attributes().map(|it| it.1).filter(|name| !leaked.contains(name)));
    let rest =
        if plain.len() > MOST_PLAIN_COLUMNS { plain.drain(MOST_PLAIN_COLUMNS - 1..).count() } else { 0 };
    entries.extend(plain.into_iter().map(|name| entry(name, "")));
    entries.extend((rest > 0).then(|| entry(&format!("and {rest} more"), "")));
    entries.extend(leaked.into_iter().map(|name| Entry { leak: true, ..entry(name, "left out") }));
    entries
}
