//! The rows of entity tables as nodes, and their columns as attributes.

use nettention_database::{Database, NONE, Rows};
use nettention_encoding::notes::Choice;
use nettention_encoding::{Column, fold};
use nettention_graph::MOST_NODE_KINDS;

use super::roles::{Role, Roles};
use super::{attributes, respelled, table_of};
use crate::assemble::Assembly;
use crate::error::{refusal, shown};
use crate::named_table::{NamedTable, names};
use crate::{ReadOptions, Result};

pub(super) struct Nodes<'a> {
    pub roles: &'a Roles<'a>,
    /// For each table the node of each row, or `NONE`. It is empty for a table without nodes.
    pub of_rows: Vec<Vec<u32>>,
}

impl<'a> Nodes<'a> {
    /// Adds the rows of the tables `kinds`. Rows that repeat a key are one node.
    pub fn add(
        assembly: &mut Assembly,
        database: &Database,
        roles: &'a Roles,
        kinds: &[usize],
    ) -> Result<Self> {
        if kinds.len() > MOST_NODE_KINDS {
            return Err(refusal!("{} tables of nodes are past the limit of {MOST_NODE_KINDS}", kinds.len())
                .advise([Choice::Any("ignore")], "leaves tables out"));
        }
        let mut of_rows = vec![Vec::new(); database.tables().len()];
        assembly.kinds.keeps_prefixes = true;
        for &table in kinds {
            let rows = &database.tables()[table];
            let prefix = if kinds.len() > 1 { assembly.kinds.prefix(rows.name())? } else { String::new() };
            let node = |id: String| match nettention_database::canonical_id(&id) {
                Some(_) => assembly.builder.node(&format!("{prefix}{id}")),
                None => NONE,
            };
            of_rows[table] = (0..rows.rows()).map(|row| rows.id(row)).map(node).collect();
        }
        for (table, rows) in database.tables().iter().enumerate() {
            if let (Role::Describes(link), true) =
                (roles.of_tables[table], kinds.contains(&roles.kind(table)))
            {
                let (link, owners) = (&rows.references()[link], &of_rows[roles.kind(table)]);
                of_rows[table] =
                    (0..rows.rows()).map(|row| link.parent(row).map_or(NONE, |row| owners[row])).collect();
            }
        }
        Ok(Self { roles, of_rows })
    }

    /// Adds the node tables, whose columns are called `TABLE.COLUMN`, and spells the options so.
    pub fn describe(
        &self,
        assembly: &mut Assembly,
        counts_events: bool,
        options: &mut ReadOptions,
    ) -> Result<()> {
        let (tables, mut joins) = (self.roles.database.tables(), Vec::new());
        let title = |rows: &Rows, name: &str| format!("{}.{name}", rows.name());
        for (table, rows) in tables.iter().enumerate().filter(|(table, _)| !self.of_rows[*table].is_empty()) {
            let (all, label) = (
                rows.table().columns(),
                self.roles.label.filter(|label| label.0 == table).map(|label| label.1),
            );
            let ignored =
                Vec::from_iter(rows.schema().ignored.iter().filter_map(|name| rows.position(name).ok()));
            let time = rows.time_column().map(|at| (at, respelled(rows, at)));
            let mut columns =
                Vec::from_iter(attributes(rows).chain(time).filter(|column| Some(column.0) != label));
            let is_raw = |at: &usize| {
                Some(*at) == label
                    || if ignored.contains(at) { options.keep_table } else { !all[*at].is_scalar() }
            };
            columns.extend((0..all.len()).filter(is_raw).map(|at| (at, all[at].clone())));
            columns.sort_by_key(|column| column.0);
            let mut columns = Vec::from_iter(columns.into_iter().map(|(at, mut column)| {
                column.name = title(rows, &column.name);
                options
                    .ignore
                    .extend((ignored.contains(&at) && Some(at) != label).then(|| column.name.clone()));
                column
            }));
            for (name, counts) in self.counts(table).filter(|_| counts_events) {
                columns.push(Column::numbers(title(rows, &format!("count({name})")), counts));
            }
            let mut join = vec![None; assembly.builder.ids().len()];
            for (row, &node) in self.of_rows[table].iter().enumerate().filter(|pair| *pair.1 != NONE) {
                join[node as usize].get_or_insert(row as u32);
            }
            if !columns.is_empty() {
                let cells = rows
                    .table()
                    .separator()
                    .into_iter()
                    .fold(table_of(columns.into_iter())?, |table, separator| table.separated_by(separator));
                assembly.tables.push(NamedTable::new(rows.name(), cells));
                joins.push(join);
            }
        }
        assembly.joins = Some(joins);
        if let Some((table, column)) = self.roles.label {
            let label = title(&tables[table], &tables[table].table().columns()[column].name);
            if self.of_rows[table].is_empty() {
                return Err(refusal!("the label {} is no column of the nodes", shown(&label)));
            }
            options.label = Some(label);
        }
        let titles = Vec::from_iter(assembly.tables.iter().flat_map(|input| names(&input.table)));
        let typed = |(name, kind): (String, _)| {
            let ending = format!(".{}", fold(&name));
            let mut found = Vec::from_iter(
                titles
                    .iter()
                    .filter(|title| fold(title).ends_with(&ending))
                    .map(|&title| (title.into(), kind)),
            );
            found.extend(found.is_empty().then_some((name, kind)));
            found
        };
        options.types = std::mem::take(&mut options.types).into_iter().flat_map(typed).collect();
        Ok(())
    }

    /// An event with one reference joins nothing, so it is counted: each such table's name, and its rows for each row.
    fn counts(&self, table: usize) -> impl Iterator<Item = (&str, Vec<f64>)> {
        let tables = self.roles.database.tables();
        self.roles.with(Role::Event).into_iter().filter_map(move |event| {
            let [link] = tables[event].references() else { return None };
            let mut counts = (link.table == table).then(|| vec![0.0; tables[table].rows()])?;
            (0..tables[event].rows()).filter_map(|row| link.parent(row)).for_each(|row| counts[row] += 1.0);
            Some((tables[event].name(), counts))
        })
    }
}
