//! What a format hands over.

use std::borrow::Cow;

use nettention_events::notes::Note;
use nettention_graph::Ids;
use nettention_table::Table;
use nettention_table_formats::StatedTable;

/// What a graph's file holds.
pub enum Content<'a> {
    /// Rows of delimited text, with the separator if the format fixes it.
    #[allow(missing_docs)]
    Text { text: Cow<'a, str>, separator: Option<u8>, notes: Vec<Note> },
    /// A table of edges whose columns have names, and no roles yet.
    Table(StatedTable),
    /// Nodes and edges.
    Graph(StatedGraph),
}

/// A graph whose format says what its nodes and edges are. The options about weights, direction, types, signs, times
/// and repeats are applied later, alike for all formats.
#[derive(Default)]
pub struct StatedGraph {
    /// The ids.
    pub nodes: Ids,
    /// Where they come from.
    pub naming: Naming,
    /// Other spellings of `nodes`, in their order. The one that the node tables match best is taken.
    pub other_ids: Vec<Ids>,
    /// The kinds of node, if there are several. The ids are then `KIND:ID`, and lose that start if no two kinds share an id.
    pub kind_names: Ids,
    /// Two positions in `nodes`, and a weight: 1 where the format has none, NaN for a blank, and perhaps negative.
    pub edges: Vec<(u32, u32, f32)>,
    /// The edges' attributes, one row for each edge, or no columns. They get roles by their names, like the columns of
    /// an edge list: `weight`, `type`, `time`, `sign` and so on.
    pub edge_columns: Table,
    /// What the format says, if it does. A matrix can only say that it is symmetric.
    pub directed: Option<bool>,
    /// The attributes of the nodes.
    pub node_tables: Vec<StatedTable>,
    /// The name of the labels, and those of each of the first nodes.
    pub labels: Option<(String, Vec<Vec<String>>)>,
    /// What was guessed or left out.
    pub notes: Vec<Note>,
}

/// Where the ids of nodes come from.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Naming {
    /// The file gives them.
    #[default]
    Given,
    /// They are the positions `0` to `n-1` of a matrix's rows, which a node table may count from 1.
    Positions,
    /// They are all numbers from 0 to the largest end, so node 0 is not real if the ends count from 1.
    UpToLargest,
}

impl StatedGraph {
    /// The position of the node `id` of `kind`, which is added if it is new. All nodes have a kind, or none has.
    pub fn node_of_kind(&mut self, kind: &str, id: &str) -> crate::Result<u32> {
        let number = self.kind_names.insert(kind) as usize;
        if number >= nettention_graph::MOST_NODE_KINDS {
            return Err(nettention_graph::Error::NodeKinds { most: number }.into());
        }
        Ok(self.nodes.insert(&format!("{kind}:{id}")))
    }
}
