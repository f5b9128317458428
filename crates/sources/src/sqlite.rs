//! A SQLite file, opened read only and read in one transaction.

use std::fmt::Write;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use nettention_database::{DeclaredReference, NamedTable, limits};
use nettention_events::notes::Note;
use nettention_table::{Cells, Column, Table, find_name};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};

use crate::sql::{Failure, LONGEST_BINARY_ID, Outcome, quoted};
use crate::tables::{Budget, Tables, Wanted};
use crate::{Error, Result};

const SIGNATURE: &[u8; 16] = b"SQLite format 3\0";
/// How long a writer may hold the file.
const PATIENCE: Duration = Duration::from_secs(30);
const EXACT_IN_FLOAT: u64 = 1 << 53;

/// Whether a file starts as SQLite's do. A pipe is not asked, since that would use up its start.
pub(crate) fn is_sqlite(path: &Path) -> bool {
    let mut start = [0; 16];
    path.is_file()
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *SIGNATURE
}

pub(crate) fn read(path: &Path, wanted: &Wanted) -> Result<Tables> {
    let mut tables = read_snapshot(path, wanted).map_err(|failure| failure.0.within(path.display()))?;
    tables.files.push(path.into());
    Ok(tables)
}

fn read_snapshot(path: &Path, wanted: &Wanted) -> Outcome<Tables> {
    // A relative name that starts with `file:` would be read as a URI.
    let mut connection =
        Connection::open_with_flags(Path::new(".").join(path), OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    connection.busy_timeout(PATIENCE)?;
    let snapshot = connection.transaction()?;
    let listing = "select name, type = 'table' from pragma_table_list
        where schema = 'main' and type in ('table', 'view') and name not like 'sqlite\\_%' escape '\\'";
    let listed: Vec<(String, bool)> =
        snapshot.prepare(listing)?.query_map([], |row| row.try_into())?.collect::<rusqlite::Result<_>>()?;
    let mut found = Tables::default();
    let (names, views): (Vec<_>, Vec<_>) = listed.into_iter().partition(|(_, is_table)| *is_table);
    if !views.is_empty() {
        let views = nettention_events::listed(views.iter().map(|view| &view.0));
        found.notes.push(Note::statement(format_args!("views are left out: {views}")));
    }
    let names = found.choose(names.into_iter().map(|(name, _)| name), |name| name, wanted)?;
    let mut budget = Budget::default();
    for name in names {
        let table = read_table(&snapshot, &name, &mut budget).map_err(|failure| failure.in_table(&name))?;
        found.tables.push(table);
    }
    Ok(found)
}

fn read_table(snapshot: &Connection, name: &str, budget: &mut Budget) -> Outcome<NamedTable> {
    // An index that covers the table would give its rows in another order.
    let mut query = snapshot.prepare(&format!("select * from {} not indexed", quoted(name)))?;
    let names = Vec::from_iter(query.column_names().map(String::from));
    let rows: i64 =
        snapshot.query_row(&format!("select count(*) from {}", quoted(name)), [], |row| row.get(0))?;
    limits::check_table(name, rows as usize, names.len())?;
    budget.spend(rows as u64 * names.len() as u64 * 8)?;
    let mut columns = Vec::from_iter(names.iter().map(|_| Values::Numbers(Vec::new())));
    let (mut answer, mut spelled) = (query.query([])?, String::new());
    while let Some(row) = answer.next()? {
        for (at, column) in columns.iter_mut().enumerate() {
            budget.spend(column.push(row.get_ref(at)?, &mut spelled) as u64)?;
        }
    }
    let columns = names.iter().zip(columns).map(|(name, values)| match values {
        Values::Numbers(numbers) => Column::numbers(name, numbers),
        Values::Text(cells) => Column::cells(name, cells),
    });
    let table = Table::new(columns.collect()).expect("each row has every column").separated_by(b',');
    let mut table = NamedTable::new(name, table);
    let key = "select name from pragma_table_info(?1) where pk > 0 order by pk";
    table.key =
        snapshot.prepare(key)?.query_map([name], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?;
    let references = r#"select id, "table", "from", "to" from pragma_foreign_key_list(?1) order by id, seq"#;
    let parts: Vec<(i64, String, String, Option<String>)> = snapshot
        .prepare(references)?
        .query_map([name], |row| row.try_into())?
        .collect::<rusqlite::Result<_>>()?;
    // A declaration may spell a name in another letter case than its table does.
    let spelled =
        |name: &String| find_name(names.iter().map(|name| &**name), name).map(|at| names[at].clone());
    table.references.extend(parts.chunk_by(|a, b| a.0 == b.0).map(|parts| DeclaredReference {
        columns: parts.iter().filter_map(|part| spelled(&part.2)).collect(),
        table: parts[0].1.clone(),
        key: parts.iter().filter_map(|part| part.3.clone()).collect(),
    }));
    Ok(table)
}

/// A column holds numbers until one of its cells is none.
enum Values {
    Numbers(Vec<f64>),
    Text(Cells),
}

impl Values {
    /// Returns the bytes of text that it added.
    fn push(&mut self, value: ValueRef, spelled: &mut String) -> usize {
        let number = match value {
            ValueRef::Null => Some(f64::NAN),
            ValueRef::Real(number) => Some(number),
            ValueRef::Integer(whole) if whole.unsigned_abs() <= EXACT_IN_FLOAT => Some(whole as f64),
            _ => None,
        };
        match (&mut *self, number) {
            (Self::Numbers(numbers), Some(number)) => {
                numbers.push(number);
                0
            }
            (Self::Numbers(numbers), None) => {
                let above = Column::numbers("", std::mem::take(numbers));
                *self = Self::Text((0..above.rows()).map(|row| above.cell(row)).collect());
                self.push(value, spelled)
            }
            (Self::Text(cells), _) => {
                spelled.clear();
                let _ = match value {
                    ValueRef::Integer(whole) => write!(spelled, "{whole}"),
                    ValueRef::Real(number) => write!(spelled, "{number}"),
                    ValueRef::Text(text) => spelled.write_str(String::from_utf8_lossy(text).trim()),
                    ValueRef::Blob(bytes) if bytes.len() <= LONGEST_BINARY_ID => {
                        bytes.iter().try_for_each(|byte| write!(spelled, "{byte:02x}"))
                    }
                    ValueRef::Blob(_) | ValueRef::Null => Ok(()),
                };
                cells.push(spelled);
                spelled.len()
            }
        }
    }
}

impl From<rusqlite::Error> for Failure {
    fn from(reason: rusqlite::Error) -> Self {
        Self(Error::new(format_args!("SQLite cannot read it: {reason}")))
    }
}
