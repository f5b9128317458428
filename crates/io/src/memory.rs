//! Graphs and tables that are in memory already.

use nettention_encoding::Table;
use nettention_graph::Ids;
use nettention_table_formats::StatedTable;

use crate::formats::StatedGraph;
use crate::read::Reader;
use crate::{Loaded, ReadOptions, Result};

impl Loaded {
    /// What [`read`](crate::read) makes of the same edge lists and attribute tables in files. A table that holds
    /// only matrices has no key: its rows are the first nodes, in order.
    ///
    /// # Errors
    /// As [`read`](crate::read).
    pub fn from_edge_tables(edges: Vec<Table>, nodes: Vec<Table>, options: &ReadOptions) -> Result<Self> {
        let mut reader = Reader::new("table in memory", "the edge table", options)?;
        reader.assembly.add_tables(nodes);
        let are_several = edges.len() > 1;
        for (table, number) in edges.into_iter().zip(1..) {
            if are_several {
                reader.assembly.name = format!("edge table {number}");
            }
            reader.add_table(&table)?;
        }
        reader.finish()
    }
}

/// A graph of another library, whose edges' attributes get their roles as in a file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GraphInMemory {
    /// `KIND:ID` if there are `kind_names`.
    pub nodes: Ids,
    /// The kinds of node, if there are several.
    pub kind_names: Vec<String>,
    /// Two positions in `nodes`, and a weight: 1 where there is none, and NaN for a blank.
    pub edges: Vec<(u32, u32, f32)>,
    /// One row for each edge, or no columns.
    pub edge_columns: Table,
    /// What the graph says, if it does.
    pub directed: Option<bool>,
    /// Whether it is a piece of a larger graph, whose edges are then not remarked on.
    pub is_piece: bool,
    /// Each with its name for messages.
    pub node_tables: Vec<(String, Table)>,
}

impl GraphInMemory {
    /// Reads it like a file.
    ///
    /// # Errors
    /// If an edge names no node, and as [`read`](crate::read).
    pub fn read(self, options: &ReadOptions) -> Result<Loaded> {
        let mut reader = Reader::new("graph in memory", "the graph", options)?;
        reader.assembly.is_piece = self.is_piece;
        reader.add_graph(StatedGraph {
            nodes: self.nodes,
            kind_names: Ids::from_distinct(self.kind_names)?,
            edges: self.edges,
            edge_columns: self.edge_columns,
            directed: self.directed,
            node_tables: self
                .node_tables
                .into_iter()
                .map(|(name, table)| StatedTable { name: Some(name), ..StatedTable::new(table) })
                .collect(),
            ..StatedGraph::default()
        })?;
        reader.finish()
    }
}
