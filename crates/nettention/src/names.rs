//! A column of the node table, shown beside ids so that a person can read an answer.

use std::borrow::Cow;
use std::collections::HashSet;

use nettention_encoding::fold;
use nettention_io::{Column, Table};

use crate::{Error, Graph, Network};

/// The last words of headers that name a node, the likeliest first.
const NAMING_WORDS: [&str; 4] = ["name", "title", "username", "label"];

/// One cell for each node of a network. It outlives the network.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeNames(pub(crate) Column);

impl NodeNames {
    /// The column's header, as its table spells it.
    pub fn column(&self) -> &str {
        &self.0.name
    }

    /// A node's cell, which is empty if it has none.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn of(&self, node: u32) -> Cow<'_, str> {
        self.0.cell(node as usize)
    }

    /// What to call a node of `graph` in a sentence: its cell in `names`, or else its id as it was given.
    pub fn or_id(names: Option<&Self>, graph: &Graph, node: u32) -> String {
        let name = names.map(|names| names.of(node)).filter(|name| !name.is_empty());
        name.map_or_else(|| graph.given_id(node).into(), Cow::into_owned)
    }
}

impl Network {
    /// The cells of `column`: the label, or a column of a node table or of the edges that was read with
    /// [`ReadOptions::keep_table`](crate::ReadOptions). In a database, `COLUMN` stands for each table's `TABLE.COLUMN`.
    ///
    /// # Errors
    /// If there is none; the error lists the columns.
    pub fn names<'a>(&'a self, column: &str) -> Result<NodeNames, Error> {
        let find =
            |table: &'a Table| Some(&table.columns()[table.position(column)?]).filter(|c| c.is_scalar());
        if let Some(found) = find(&self.loaded.table).or_else(|| find(&self.loaded.ignored)) {
            return Ok(NodeNames(found.clone()));
        }
        let (ending, graph) = (format!(".{}", fold(column)), self.graph());
        let of_tables = Vec::from_iter(
            self.plain_columns()
                .filter(|own| self.database().is_some() && fold(&own.name).ends_with(&ending)),
        );
        if !of_tables.is_empty() {
            let cell = |node| of_tables.iter().map(|own| own.cell(node)).find(|cell| !cell.is_empty());
            return Ok(NodeNames(Column::text(
                column,
                (0..graph.node_count()).map(|node| cell(node).unwrap_or_default()),
            )));
        }
        let bare = self.database().and_then(|opened| {
            let (table, at) = opened.database.column(column).ok()?;
            Some(&*opened.database.tables()[table].table().columns()[at].name)
        });
        let is_label = self.labels().is_some_and(|labels| labels.name.eq_ignore_ascii_case(column));
        if let Some(found) = self.edge_rows().by_node(bare.unwrap_or(column), graph).filter(|_| !is_label) {
            return Ok(NodeNames(found));
        }
        let Some(labels) = self.labels().filter(|labels| is_label || fold(&labels.name).ends_with(&ending))
        else {
            let label = self.labels().map(|labels| labels.name.clone());
            let known = self
                .plain_columns()
                .chain(self.edge_rows().columns.columns())
                .map(|column| column.name.clone())
                .chain(label)
                .collect();
            return Err(Error::NoColumn { name: column.into(), known });
        };
        let cell = |class: &Option<u32>| class.map_or("", |class| &labels.names[class as usize]);
        Ok(NodeNames(Column::text(&labels.name, labels.classes.iter().map(cell))))
    }

    /// The column whose header says that it names the nodes, such as `name`, `title` or `page_name`, if any does.
    /// One that was ignored or dropped may be private, and is passed over.
    pub fn likely_names(&self) -> Option<NodeNames> {
        let rank = |column: &Column| {
            let last = column.name.rsplit(|c: char| !c.is_alphanumeric()).next()?;
            let word = NAMING_WORDS.iter().position(|word| word.eq_ignore_ascii_case(last))?;
            Some((last.len() < column.name.len(), word))
        };
        let ranked = self.used_columns().filter_map(|column| Some((rank(column)?, column)));
        ranked.min_by_key(|&(rank, _)| rank).map(|(_, column)| NodeNames(column.clone()))
    }

    /// The plain columns that became attributes.
    pub(crate) fn used_columns(&self) -> impl Iterator<Item = &Column> {
        let used = HashSet::<&str>::from_iter(self.encoding().columns());
        let columns = self.loaded.table.columns().iter();
        columns.filter(move |column| column.is_scalar() && used.contains(column.name.as_str()))
    }

    fn plain_columns(&self) -> impl Iterator<Item = &Column> {
        self.loaded
            .table
            .columns()
            .iter()
            .chain(self.loaded.ignored.columns())
            .filter(|column| column.is_scalar())
    }
}
