//! Bounds that lie above real use. Input past them is refused before the work that would be slow.

use nettention_events::{InputError, refuse};

use crate::words::count;

/// The tables of a database.
pub const TABLES: usize = 1_000;
/// The columns of one table.
pub const COLUMNS: usize = 5_000;
/// The columns of all tables together.
pub const ALL_COLUMNS: usize = 50_000;
/// The rows of one table.
pub const ROWS: usize = 2_000_000_000;

fn check(what: impl FnOnce() -> String, found: usize, most: usize) -> Result<(), InputError> {
    if found <= most {
        return Ok(());
    }
    refuse!("{} {} are past the limit of {}", count(found), what(), count(most))
}

/// Checks the numbers of tables and of all their columns.
///
/// # Errors
/// If one is past [`TABLES`] or [`ALL_COLUMNS`].
pub fn check_database(tables: usize, columns: usize) -> Result<(), InputError> {
    check(|| "tables".into(), tables, TABLES)?;
    check(|| "columns in all".into(), columns, ALL_COLUMNS)
}

/// Checks the size of one table.
///
/// # Errors
/// If it is past [`ROWS`] or [`COLUMNS`].
pub fn check_table(name: &str, rows: usize, columns: usize) -> Result<(), InputError> {
    check(|| format!("rows of {name:?}"), rows, ROWS)?;
    check(|| format!("columns of {name:?}"), columns, COLUMNS)
}
