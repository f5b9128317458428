//! Between graphs and databases: which input is which, and each as the other.

use std::path::{Path, PathBuf};

use nettention_events::notes::{Choice, Note};
use nettention_events::{counted, refusal, refuse, shown};
use nettention_io::{EdgeListTables, Loaded, ReadOptions, Reading, Table};
use nettention_table::fold;

use nettention_database::Corrections;

use crate::{DatabaseOptions, Opened, Result, is_database, open_database, open_tables};

/// The corrections among the options of a graph. A saved reading brings its schema.
impl From<&ReadOptions> for DatabaseOptions {
    fn from(read: &ReadOptions) -> Self {
        let mut told = Corrections::default();
        (told.key, told.refer) = (read.key.clone(), read.refer.clone());
        (told.time, told.ignore) = (read.time.clone(), read.ignore.clone());
        told.ids = read.source.iter().chain(&read.target).cloned().collect();
        told.entities = read.entity.iter().cloned().collect();
        told.schema = read.saved_reading.as_ref().and_then(Reading::schema).cloned();
        Self { told, read: read.clone().for_files() }
    }
}

impl Opened {
    /// The database that a command's input is, if it is one. An address, a SQLite file and a `schema.toml` are, and so
    /// is all that the options treat as one: with a key, a reference, a `TABLE.COLUMN`, an entity or a saved schema.
    /// Any other folder or workbook is one [if it is linked](Self::if_linked).
    ///
    /// # Errors
    /// As [`open_database`], and if a database comes with other files or for a model that was fitted on none.
    pub fn of_input(paths: &[PathBuf], options: &ReadOptions) -> Result<Option<Self>> {
        let all = DatabaseOptions::from(options);
        let told = &all.told;
        let is_sure = told.schema.is_some()
            || !told.key.is_empty()
            || !told.refer.is_empty()
            || paths.iter().any(is_database);
        let is_alone = options.nodes.is_empty() && options.tables.is_empty();
        let fits = options.saved_reading.is_none() || told.schema.is_some();
        let data = match paths {
            [data] if is_alone && fits => data,
            _ if !is_sure => return Ok(None),
            _ if !fits => return Err(other_input()),
            _ if told.schema.is_some() => {
                refuse!("the saved file was fitted on a database, so it needs one, without other files")
            }
            _ => refuse!("a database is one folder, file or address, without other files or node tables"),
        };
        let ReadOptions { source, target, label, weight, entity, time, ignore, .. } = options;
        let named = [source, target, label, weight, entity].into_iter().flatten().chain(time).chain(ignore);
        let dotted = Vec::from_iter(named.filter(|text| starts_with_table(data, text)));
        if is_sure || !dotted.is_empty() {
            let opened = open_database(data, &all)?;
            let is_exact =
                |text: &&String| opened.database.tables().iter().any(|rows| rows.position(text).is_ok());
            if is_sure || !dotted.iter().all(is_exact) {
                return Ok(Some(opened));
            }
        }
        // An entity may also be a kind of node in a graph's file.
        if let Some(entity) =
            entity.as_ref().filter(|_| source.is_none() && (data.is_file() || data.is_dir()))
            && let Ok(opened) = open_database(data, &all)
            && nettention_io::is_entity(&opened.database, entity)
        {
            return Ok(Some(opened));
        }
        // The edge lists of a folder need no schema.
        Self::if_linked(data, &all)
            .or_else(|error| nettention_io::read(data, options).map(|_| None).map_err(|_| error))
    }

    /// Its graph, as [`Loaded::from_database`] gives it. The database itself loses the rows from the option `at` on.
    ///
    /// # Errors
    /// As [`Loaded::from_database`], and if `at` is no time or the rows have none.
    pub fn graph(&mut self, options: &ReadOptions) -> Result<Loaded> {
        if options.saved_reading.as_ref().is_some_and(|saved| saved.schema().is_none()) {
            return Err(other_input());
        }
        let name = self.source.clone().unwrap_or_else(|| "the tables".into());
        let cut = options.at.as_ref().map(|at| self.cut(at)).transpose();
        let loaded = cut.and_then(|cut| Ok((Loaded::from_database(&self.database, &name, options)?, cut)));
        let (mut loaded, cut) = loaded.map_err(|error| error.within(&name))?;
        loaded.summary.add_notes(self.notes.iter().cloned().chain(cut));
        loaded.files.clone_from(&self.files);
        Ok(loaded)
    }

    /// Drops the rows from a cut-off on, and says how many those were.
    ///
    /// # Errors
    /// If `at` is no time, or no row is dated before it.
    pub fn cut(&mut self, at: &str) -> Result<Note> {
        let Some(cut_off) = self.database.moment(at) else {
            return Err(refusal!("{} is no time like those of the tables", shown(at)).advise(
                [Choice::Any("at")],
                "takes a date such as 2024-12-31, or a number where times are numbers",
            ));
        };
        let times =
            || self.database.tables().iter().flat_map(|rows| rows.times()).filter(|time| time.is_finite());
        let late = times().filter(|&&time| time >= cut_off).count();
        match times().count() {
            0 => {
                return Err(
                    refusal!("the rows have no times").advise([Choice::Any("time")], "names their column")
                );
            }
            all if all == late => refuse!("no row is dated before {}", shown(at)),
            _ => self.database = nettention_database::Database::clone(&self.database.before(cut_off)),
        }
        Ok(Note::statement(format_args!("left out {} from the cut-off on", counted(late, "row"))))
    }
}

fn other_input() -> crate::Error {
    refusal!("the saved file was fitted on a graph and its node tables, and this is a database")
}

/// Whether `text` is `TABLE.COLUMN` for the file `data`, or for one in that folder.
fn starts_with_table(data: &Path, text: &str) -> bool {
    let is_table = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let table = name.split('.').next().unwrap_or_default();
        !table.is_empty() && fold(text).starts_with(&format!("{}.", fold(table)))
    };
    match data.read_dir() {
        Ok(entries) => entries.flatten().any(|entry| is_table(&entry.path())),
        Err(_) => is_table(data),
    }
}

/// Edge lists and the node tables of `options` as a database: see [`EdgeListTables`].
///
/// # Errors
/// As [`EdgeListTables::read`], and if `ignore` names nothing.
pub fn open_edge_list(paths: &[PathBuf], options: &ReadOptions) -> Result<Opened> {
    opened(EdgeListTables::read(paths, &[], options)?, options)
}

/// Like [`open_edge_list`], for edge lists in memory.
///
/// # Errors
/// The same.
pub fn open_edge_tables(edges: Vec<Table>, options: &ReadOptions) -> Result<Opened> {
    opened(EdgeListTables::read(&[], &edges, options)?, options)
}

fn opened(
    EdgeListTables { tables, schema, notes, files, .. }: EdgeListTables,
    options: &ReadOptions,
) -> Result<Opened> {
    let mut own = DatabaseOptions::default();
    (own.told.ignore, own.told.schema) = (options.ignore.clone(), Some(schema));
    let mut opened = open_tables(tables, None, &own)?;
    opened.notes.splice(..0, notes);
    Ok(Opened { files, ..opened })
}
