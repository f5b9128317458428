//! From `DATA` to a database.

use std::path::{Path, PathBuf};

use nettention_database::{Corrections, Database, Diagram, NamedTable};
use nettention_events::notes::Note;
use nettention_io::ReadOptions;

use crate::schema_file::SchemaFile;
use crate::source::{Source, without_password};
use crate::tables::{Tables, Wanted};
use crate::{Result, folder, sqlite};

/// Decisions that replace guesses about a database. The default guesses everything.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DatabaseOptions {
    /// Keys, references and times, and what to leave out.
    pub told: Corrections,
    /// How files are read: their `encoding`, `separator`, `header`, `skip_rows`, `sheet`, `decimal` and `date_order`.
    pub read: ReadOptions,
}

/// A database, and what was learned in opening it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Opened {
    /// Its tables, with their keys, references and times.
    pub database: Database,
    /// Those keys, references and times, each with its evidence.
    pub diagram: Diagram,
    /// What was left out, dangling references, repeated keys, and what differs from a saved schema.
    pub notes: Vec<Note>,
    /// The files and folders that were read, which no output may replace.
    pub files: Vec<PathBuf>,
    /// Where the tables are, without a password. `None` for tables in memory.
    pub source: Option<String>,
    pub(crate) read: ReadOptions,
}

/// Reads a folder of tables, one table, a workbook, a SQLite file, a `postgres://` address or a `schema.toml`, and
/// finds its schema. The crate's page has an example.
///
/// # Errors
/// If it cannot be read or is past the limits, if an option names nothing, or if the schema is in real doubt.
pub fn open_database(data: impl AsRef<Path>, options: &DatabaseOptions) -> Result<Opened> {
    let (mut data, mut options, mut files) = (data.as_ref().to_owned(), options.clone(), Vec::new());
    if SchemaFile::is_one(&data) {
        files.push(data.clone());
        data = SchemaFile::read(&data)?.apply(&data, &mut options)?;
    }
    let wanted = Wanted { ignore: &options.told.ignore, schema: options.told.schema.as_ref() };
    let (mut tables, shown) = (Source::of(&data)?.read(&options.read, &wanted)?, without_password(&data));
    tables.files.extend(files);
    Ok(Opened {
        source: Some(shown.clone()),
        ..opened(tables, options).map_err(|error| error.within(shown))?
    })
}

/// Like [`open_database`], for tables that are in memory. `schema_file` is a `schema.toml` to read them by.
///
/// ```
/// use nettention_database::{Column, NamedTable, Table};
///
/// let sales = Table::new(vec![Column::text("CustomerID", ["17850.0", "17850", "", "13047"])])?;
/// let opened = nettention_sources::open_tables(vec![NamedTable::new("sales", sales)], None, &Default::default())?;
/// assert_eq!(opened.database.named("CustomerID").unwrap().rows(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If they are past the limits, if an option names nothing, or if the schema is in real doubt.
pub fn open_tables(
    tables: Vec<NamedTable>,
    schema_file: Option<&Path>,
    options: &DatabaseOptions,
) -> Result<Opened> {
    let mut options = options.clone();
    if let Some(path) = schema_file {
        SchemaFile::read(path)?.fill(&mut options);
    }
    opened(Tables { tables, ..Tables::default() }, options)
}

fn opened(Tables { tables, mut notes, files }: Tables, options: DatabaseOptions) -> Result<Opened> {
    let DatabaseOptions { mut told, read } = options;
    (told.date_order, told.decimal) = (read.date_order, read.decimal);
    let inferred = Database::infer(tables, &told)?;
    notes.extend(inferred.notes);
    Ok(Opened { database: inferred.database, diagram: inferred.diagram, notes, files, source: None, read })
}

/// Whether `data` can be nothing but a database: an address, a SQLite file or a `schema.toml`. A folder or a workbook
/// may also hold a graph; [`Opened::if_linked`] decides that.
pub fn is_database(data: impl AsRef<Path>) -> bool {
    let data = data.as_ref();
    Source::is_address(data) || SchemaFile::is_one(data) || sqlite::is_sqlite(data)
}

impl Opened {
    /// The database in `data`, unless that is better read as a graph. A folder or workbook is a database only if a
    /// column refers to another table's key.
    ///
    /// # Errors
    /// As [`open_database`]. Files that cannot be read as tables are no database, and no error.
    pub fn if_linked(data: impl AsRef<Path>, options: &DatabaseOptions) -> Result<Option<Self>> {
        let data = data.as_ref();
        if is_database(data) {
            return open_database(data, options).map(Some);
        }
        let has_several = match data.is_dir() {
            true => folder::table_paths(data, &mut Vec::new()).is_ok_and(|paths| paths.len() > 1),
            false => folder::has_several_sheets(data, &options.read),
        };
        let wanted = Wanted { ignore: &options.told.ignore, schema: options.told.schema.as_ref() };
        let Some(Ok(tables)) = has_several.then(|| folder::read(data, &options.read, &wanted)) else {
            return Ok(None);
        };
        let names = |named: &NamedTable| {
            Vec::from_iter(named.table.columns().iter().map(|column| column.name.clone()))
        };
        if tables.tables.iter().all(|named| names(named) == names(&tables.tables[0])) {
            return Ok(None);
        }
        let opened = opened(tables, options.clone()).map_err(|error| error.within(data.display()))?;
        let tables = opened.database.tables();
        let links_out = |at: usize| {
            tables[at].references().iter().any(|link| link.table != at && !tables[link.table].is_implied())
        };
        let is_linked = (0..tables.len()).any(links_out);
        Ok(is_linked.then(|| Self { source: Some(without_password(data)), ..opened }))
    }
}
