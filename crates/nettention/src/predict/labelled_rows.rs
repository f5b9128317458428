//! A label that is a column of a table, and when a command's input has one.

use std::path::PathBuf;

use nettention_database::{Column, Database, NamedTable, Rows, Schema, Table, Time};
use nettention_events::notes::{Choice, Note};
use nettention_io::{Labels, ReadOptions};
use nettention_sources::{DatabaseOptions, open_edge_list, open_edge_tables};

use super::RowPredictor;
use crate::{Error, Network, Opened, open_database, open_tables};

/// What [`LabelledRows`] are read from.
#[derive(Clone, Debug)]
pub enum RowSource {
    /// A database, one table, or edge lists.
    Paths(Vec<PathBuf>),
    /// Edge lists in memory.
    Edges(Vec<Table>),
    /// A database in memory.
    Tables(Vec<NamedTable>),
}

/// The rows of one table of a database or of an edge list, with a partly filled column.
#[derive(Clone, Debug)]
pub struct LabelledRows {
    /// The database, without the rows from the option `at` on.
    pub opened: Opened,
    pub(super) table: usize,
    pub(super) labels: Labels,
    pub(super) cut_off: Time,
    pub(super) is_edge_list: bool,
    /// The place of each row in its file.
    places: Vec<u32>,
}

impl LabelledRows {
    /// Reads the column that `options.label` names as `TABLE.COLUMN`, or by itself. It is `None` where the label is one
    /// of nodes: a column of a node table, or of a table without times whose rows are linked to each other.
    /// [`predict_rows`](crate::predict_rows) has an example.
    ///
    /// # Errors
    /// If a database cannot be read or lacks the column, or if the labels have two readings.
    pub fn read(source: &RowSource, options: &ReadOptions) -> Result<Option<Self>, Error> {
        let Some(label) = &options.label else { return Ok(None) };
        let found = match source {
            RowSource::Tables(tables) => Some(open_tables(tables.clone(), None, &options.into())?),
            RowSource::Paths(paths) => Opened::of_input(paths, options)?,
            RowSource::Edges(_) => None,
        };
        let Some((mut opened, is_edge_list)) =
            found.map(|opened| (opened, false)).or_else(|| source.with(label, options))
        else {
            return Ok(None);
        };
        let (table, column) = opened.database.column(label).map_err(nettention_features::Error::from)?;
        if !is_edge_list && is_graph(&opened.database, table) {
            return Ok(None);
        }
        opened.notes.extend(unseen_history(&opened.database, table));
        let name = opened.database.tables()[table].table().columns()[column].name.clone();
        Self::new(opened, is_edge_list, (table, &name), options).map(Some)
    }

    /// Reads tomorrow's tables as a `saved` predictor read its own. They may lack the label.
    ///
    /// # Errors
    /// If they cannot be read, or lack the predictor's table.
    pub fn read_for(saved: &RowPredictor, source: &RowSource, options: &ReadOptions) -> Result<Self, Error> {
        let ((table, label), mut options) = (saved.core.label(), options.clone());
        options.saved_labels = Some(saved.labels());
        let opened = match saved.is_edge_list {
            true => source.as_edges(&options)?,
            false => source.as_database(Some(saved.core.schema()), &options)?,
        };
        let table = opened.database.position(table).map_err(nettention_features::Error::from)?;
        let rows = &opened.database.tables()[table];
        let own =
            options.label.as_ref().map(|own| own.strip_prefix(&format!("{}.", rows.name())).unwrap_or(own));
        own.map(|own| rows.position(own)).transpose().map_err(nettention_features::Error::from)?;
        let name = own.unwrap_or(label).to_owned();
        Self::new(opened, saved.is_edge_list, (table, &name), &options)
    }

    fn new(
        mut opened: Opened,
        is_edge_list: bool,
        (table, label): (usize, &str),
        options: &ReadOptions,
    ) -> Result<Self, Error> {
        let times = opened.database.tables()[table].times().to_vec();
        let cut = options.at.as_ref().map(|at| opened.cut(at)).transpose()?;
        opened.notes.extend(cut);
        let cut_off = options.at.as_ref().and_then(|at| opened.database.moment(at)).unwrap_or(f64::INFINITY);
        let places = Vec::from_iter((0..times.len() as u32).filter(|&row| times[row as usize] < cut_off));
        let cells = opened.database.tables()[table].table();
        let blank = || Column::text(label, places.iter().map(|_| ""));
        let column = cells.position(label).map_or_else(blank, |at| cells.columns()[at].clone());
        let mut options = options.clone();
        let own = format!("{}.", opened.database.tables()[table].name());
        options.types.iter_mut().for_each(|stated| stated.0 = stated.0.trim_start_matches(&own).into());
        let (labels, notes) = Labels::read(&column, cells, &options)?;
        opened.notes.extend(notes);
        Ok(Self { opened, table, labels, cut_off, is_edge_list, places })
    }

    /// The table.
    pub fn rows(&self) -> &Rows {
        &self.opened.database.tables()[self.table]
    }

    /// What tells its rows apart: `row`, which counts from 1 in the file's order, and the columns of its key.
    pub fn ids(&self) -> Vec<Column> {
        row_ids(self.rows(), &Vec::from_iter(0..self.places.len() as u32), &self.places)
    }

    /// A column of the table, such as a name.
    ///
    /// # Errors
    /// If it has none of that name.
    pub fn column(&self, name: &str) -> Result<&Column, Error> {
        let bare = name.strip_prefix(&format!("{}.", self.rows().name())).unwrap_or(name);
        let at = self.rows().position(name).or_else(|_| self.rows().position(bare));
        Ok(&self.rows().table().columns()[at.map_err(nettention_features::Error::from)?])
    }

    /// The row with this key, or without a key with this number.
    pub(super) fn find(&self, id: &str) -> Result<u32, Error> {
        let rows = self.rows();
        let found = match rows.schema().key.len() {
            1 => rows.find(id),
            parts => (0..rows.rows())
                .find(|&row| (self.places[row] + 1).to_string() == id || parts > 1 && rows.id(row) == id),
        };
        let missing = || nettention_features::Error::refused(format!("{} has no row {id:?}", rows.name()));
        Ok(found.ok_or_else(missing)? as u32)
    }
}

impl Network {
    /// The same as [`LabelledRows::ids`] for some `nodes`, if they are rows of the table that a database's label is in.
    pub(crate) fn row_ids(&self, nodes: &[u32]) -> Option<Vec<Column>> {
        let (graph, database) = (self.graph(), &self.database()?.database);
        let find = |rows: &Rows| {
            let is_kind = |node: u32| graph.kind_name(node).is_none_or(|kind| kind == rows.name());
            let find = |&node: &u32| Some(rows.find(graph.given_id(node)).filter(|_| is_kind(node))? as u32);
            let found: Vec<u32> = nodes.iter().map(find).collect::<Option<_>>()?;
            Some(row_ids(rows, &found, &found))
        };
        database
            .tables()
            .iter()
            .filter(|rows| !rows.is_implied() && rows.schema().key.len() == 1)
            .find_map(find)
    }
}

/// `row` and the key, for some `chosen` rows at their `places` in the file.
fn row_ids(rows: &Rows, chosen: &[u32], places: &[u32]) -> Vec<Column> {
    let key = rows.schema().key.iter().filter_map(|name| rows.table().position(name));
    let key = Table::new(key.map(|at| rows.table().columns()[at].clone()).collect())
        .expect("they are of one table");
    let mut columns =
        vec![Column::numbers("row", places.iter().map(|&place| f64::from(place + 1)).collect())];
    columns.extend(key.select(chosen).into_columns());
    columns[1..].iter_mut().filter(|key| key.name == "row").for_each(|key| key.name = "key".into());
    columns
}

/// A customer who is dated by the day of joining sees none of their orders, which may not be what is meant.
fn unseen_history(database: &Database, table: usize) -> Option<Note> {
    let own = &database.tables()[table];
    let follows = |rows: &&Rows| {
        rows.time_column().is_some() && rows.references().iter().any(|link| link.table == table)
    };
    let (time, later) = (
        own.schema().time.as_ref()?,
        database.tables().iter().filter(follows).find(|rows| rows.name() != own.name())?,
    );
    let text =
        format!("each row of {} is guessed as of its {time}, without its later {}", own.name(), later.name());
    Some(
        Note::statement(text).advise(
            [Choice::Text("time", format!("{}=none", own.name()))],
            "guesses as of the end of the data",
        ),
    )
}

/// Among rows without times that are linked to each other, a label is best learned as one of nodes.
fn is_graph(database: &Database, table: usize) -> bool {
    let links = |rows: &Rows| rows.references().iter().filter(|link| link.table == table).count();
    let own = &database.tables()[table];
    !own.is_dated() && (links(own) > 0 || database.tables().iter().any(|rows| links(rows) > 1))
}

impl RowSource {
    /// An input that is no database by itself, if the label is a column of its rows; and whether they are edges.
    fn with(&self, label: &str, options: &ReadOptions) -> Option<(Opened, bool)> {
        let has = |table: &Table| table.position(label).is_some();
        let read = |path: &PathBuf| nettention_io::read_table(path, &Default::default(), options);
        let has_nodes = !options.nodes.is_empty() || !options.tables.is_empty();
        // A position names a column of the node table, as it does for every other command.
        if has_nodes && label.parse::<usize>().is_ok()
            || options.tables.iter().any(has)
            || options.nodes.iter().any(|path| read(path).is_ok_and(|table| has(&table)))
        {
            return None;
        }
        let has_label = |opened: &Opened| opened.database.column(label).is_ok();
        let is_alone = !has_nodes && options.source.is_none() && options.target.is_none();
        let alone = is_alone.then(|| self.as_database(None, options).ok()).flatten().filter(has_label);
        let has_ids = |opened: &Opened| {
            let rows = &opened.database.tables()[0];
            rows.references().len() > 1 || rows.schema().key.len() == 1
        };
        let is_of_edges = |opened: &Opened| opened.database.column(label).is_ok_and(|found| found.0 == 0);
        let edges = || self.as_edges(options).ok().filter(is_of_edges).map(|opened| (opened, true));
        match alone {
            Some(opened) if has_ids(&opened) => Some((opened, false)),
            alone => edges().or(alone.map(|opened| (opened, false))),
        }
    }

    fn as_database(&self, schema: Option<&Schema>, options: &ReadOptions) -> Result<Opened, Error> {
        let mut reading = DatabaseOptions::from(options);
        reading.told.schema = schema.cloned();
        let name = schema.and_then(|schema| schema.tables.first()).map_or("table", |table| &table.name);
        Ok(match self {
            Self::Paths(paths) if paths.len() == 1 => open_database(&paths[0], &reading)?,
            Self::Edges(edges) if edges.len() == 1 => {
                open_tables(vec![NamedTable::new(name, edges[0].clone())], None, &reading)?
            }
            Self::Tables(tables) => open_tables(tables.clone(), None, &reading)?,
            _ => return Err(other_input("one database")),
        })
    }

    fn as_edges(&self, options: &ReadOptions) -> Result<Opened, Error> {
        Ok(match self {
            Self::Paths(paths) => open_edge_list(paths, options)?,
            Self::Edges(edges) => open_edge_tables(edges.clone(), options)?,
            Self::Tables(_) => return Err(other_input("an edge list")),
        })
    }
}

fn other_input(wanted: &str) -> Error {
    nettention_features::Error::refused(format!("the predictor learned from {wanted}, and this is none"))
        .into()
}
