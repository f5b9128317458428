//! A column of the node table, shown beside ids so that a person can read an answer.

use std::borrow::Cow;

use nettention_io::Column;

use crate::{Error, Network};

/// The last words of headers that name a node, the likeliest first.
const NAMING_WORDS: [&str; 4] = ["name", "title", "username", "label"];

/// One cell for each node of a network. It outlives the network.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeNames(Column);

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
}

impl Network {
    /// The cells of `column`: the label, or a column of a node table that was read with
    /// [`ReadOptions::keep_table`](crate::ReadOptions).
    pub fn names(&self, column: &str) -> Result<NodeNames, Error> {
        let table = &self.loaded.table;
        if let Some(found) = table.position(column).map(|at| &table.columns()[at]).filter(|c| c.is_scalar()) {
            return Ok(NodeNames(found.clone()));
        }
        let Some(labels) = self.labels().filter(|labels| labels.name.eq_ignore_ascii_case(column)) else {
            let label = self.labels().map(|labels| labels.name.clone());
            let known = self.plain_columns().map(|column| column.name.clone()).chain(label).collect();
            return Err(Error::NoColumn { name: column.into(), known });
        };
        let cell = |class: &Option<u32>| class.map_or("", |class| &labels.names[class as usize]);
        Ok(NodeNames(Column::text(&labels.name, labels.classes.iter().map(cell))))
    }

    /// The column whose header says that it names the nodes, such as `name`, `title` or `page_name`, if any does.
    pub fn likely_names(&self) -> Option<NodeNames> {
        let rank = |column: &Column| {
            let last = column.name.rsplit(|c: char| !c.is_alphanumeric()).next()?;
            let word = NAMING_WORDS.iter().position(|word| word.eq_ignore_ascii_case(last))?;
            Some((last.len() < column.name.len(), word))
        };
        let ranked = self.plain_columns().filter_map(|column| Some((rank(column)?, column)));
        ranked.min_by_key(|&(rank, _)| rank).map(|(_, column)| NodeNames(column.clone()))
    }

    fn plain_columns(&self) -> impl Iterator<Item = &Column> {
        self.loaded.table.columns().iter().filter(|column| column.is_scalar())
    }
}
