//! A database as a graph, and an edge list as a database.

mod edge_list;
mod ends;
mod nodes;
mod relations;
mod roles;

use nettention_database::Database;
use nettention_encoding::notes::{Choice, Note};
use nettention_encoding::{Column, Table};

pub use self::edge_list::EdgeListTables;
use self::ends::Ends;
use self::nodes::Nodes;
use self::roles::{Role, Roles};
use crate::error::{listed, refusal};
use crate::read::Reader;
use crate::reading::SavedDatabase;
use crate::{Loaded, ReadOptions, Result};

impl Loaded {
    /// The graph of a database: the rows of its entity tables are nodes, and its references and events are edges.
    /// With a `source` and a `target` it has only the edges between those two, through the tables that join them.
    ///
    /// The schema and the cut-off are those of `database`, whatever the options say. `name` is for messages.
    ///
    /// ```
    /// use nettention_database::{Corrections, Database, NamedTable};
    /// use nettention_io::{Column, Loaded, ReadOptions, Table};
    ///
    /// let users = Table::new(vec![Column::text("Id", ["1", "2"])])?;
    /// let posts = Table::new(vec![Column::text("Id", ["1", "2", "3"]), Column::text("UserId", ["2", "2", "1"])])?;
    /// let tables = vec![NamedTable::new("Users", users), NamedTable::new("Posts", posts)];
    /// let forum = Database::infer(tables, &Corrections::default())?.database;
    /// let graph = Loaded::from_database(&forum, "forum", &ReadOptions::default())?.graph;
    /// assert!(graph.has_edge(graph.ids().find("Posts:3")?, graph.ids().find("Users:1")?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If nothing refers to anything, if an option names no fitting column, or if no way or several join the two ends.
    pub fn from_database(database: &Database, name: &str, options: &ReadOptions) -> Result<Self> {
        let plain =
            ReadOptions { at: None, id: None, time: Vec::new(), ignore: Vec::new(), ..options.clone() };
        let Reader { mut assembly, mut options, .. } = Reader::new("database", name, &plain)?;
        let label = options.label.as_deref().map(|label| database.column(label)).transpose()?;
        let roles = Roles::of(database, label, &options)?;
        let ends = Ends::of(database, &roles, &options)?;
        let kinds = ends.as_ref().map_or_else(|| roles.with(Role::Entity), Ends::kinds);
        let name = |&table: &usize| database.tables()[table].name();
        if kinds.is_empty() {
            return Err(refusal!("no column refers to a table or holds ids, so there are no edges")
                .advise([Choice::Any("refer")], "names one that does"));
        }
        assembly.notes.push(Note::statement(format_args!(
            "the nodes are the rows of {}",
            listed(kinds.iter().map(name))
        )));
        let nodes = Nodes::add(&mut assembly, database, &roles, &kinds)?;
        nodes.describe(&mut assembly, ends.is_none(), &mut options)?;
        match &ends {
            Some(ends) => ends.add_edges(&mut assembly, &options)?,
            None => relations::add_edges(&mut assembly, &nodes, &options)?,
        }
        options.two_mode = Some(kinds.len() > 1);
        let mut loaded = assembly.finish(&options)?;
        loaded.entity = roles.entity.map(|table| name(&table).into());
        if let (None, Some(decisions)) = (&options.saved_reading, &mut loaded.reading.0) {
            let entities = roles.with(Role::Entity).iter().map(|table| name(table).into()).collect();
            decisions.database = Some(SavedDatabase { schema: database.schema(), entities });
        }
        Ok(loaded)
    }
}

/// Whether `entity` is a table of `database`, or a column that holds the ids of one.
pub fn is_entity(database: &Database, entity: &str) -> bool {
    roles::End::of(database, entity).is_ok()
}

/// The columns that say something about a table's rows, in one spelling whatever their source. Each has its position.
fn attributes(rows: &nettention_database::Rows) -> impl Iterator<Item = (usize, Column)> {
    rows.attributes().map(|(at, ..)| (at, respelled(rows, at)))
}

/// A column with the dates and numbers that the database has read, since other tables may have told their spelling.
fn respelled(rows: &nettention_database::Rows, at: usize) -> Column {
    use nettention_database::{Clock, Values};
    let column = &rows.table().columns()[at];
    let is_code = |row| matches!(column.cell(row).as_bytes(), [b'0', b'0'..=b'9', ..]);
    let date = |&time: &f64| if time.is_nan() { String::new() } else { Clock::Dates.format(time) };
    match &*rows.values(at) {
        Values::Dates(times) => Column::text(&column.name, times.iter().map(date)),
        Values::Numbers(numbers) if column.as_cells().is_some() && !(0..rows.rows()).any(is_code) => {
            Column::numbers(&column.name, numbers.clone())
        }
        _ => column.clone(),
    }
}

fn table_of(columns: impl Iterator<Item = Column>) -> Result<Table> {
    Ok(Table::new(columns.collect())?)
}
