//! Calls the crates of formats, with this crate's options and what it knows of words and ids.

use std::path::Path;

use nettention_graph::{Graph, Ids};
pub(crate) use nettention_graph_formats::{Content, Naming, StatedGraph};
use nettention_table_formats::{Clues, Input, text::TextTable};

use crate::named_table::NamedTable;
use crate::node_finder::NodeFinder;
use crate::{Labels, ReadOptions, Result, frame_index, names, words};

#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    Edges,
    /// With the ids of the graph.
    Nodes(&'a Ids),
}

/// The nodes, unless the table holds edges.
struct Known<'a>(Option<NodeFinder<'a>>);

impl Clues for Known<'_> {
    fn holds_pairs(&self) -> bool {
        self.0.is_none()
    }

    fn named_pair(&self, names: &mut dyn Iterator<Item = &str>) -> Option<(usize, usize)> {
        names::named_ends(names)
    }

    fn is_heading(&self, word: &str) -> bool {
        names::is_column_word(word)
    }

    fn names_things(&self, word: &str) -> bool {
        words::is_about_nodes(word)
    }

    fn is_id(&self, cell: &str) -> bool {
        self.0.as_ref().is_some_and(|nodes| nodes.contains(cell))
    }
}

impl ReadOptions {
    pub(crate) fn of_tables(&self) -> nettention_table_formats::Options {
        let mut part = nettention_table_formats::Options::default();
        (part.encoding, part.sheet) = (self.encoding.clone(), self.sheet.clone());
        (part.separator, part.header, part.skip_rows) = (self.separator, self.header, self.skip_rows);
        part.are_shared = !self.nodes.is_empty();
        part
    }

    pub(crate) fn of_graphs(&self) -> nettention_graph_formats::Options {
        let mut part = nettention_graph_formats::Options::default();
        // With a node table, the option names that table's key.
        part.id = self.id.clone().filter(|_| self.nodes.is_empty() && self.tables.is_empty());
        (part.table, part.label, part.names_ends) =
            (self.of_tables(), self.label.clone(), self.source.is_some());
        part.edge_arrays =
            [&self.weight, &self.edge_type].into_iter().flatten().chain(&self.time).cloned().collect();
        (part.unweighted, part.directed, part.two_mode) = (self.unweighted, self.directed, self.two_mode);
        (part.repeats, part.count_from, part.decimal) = (self.repeats, self.count_from, self.decimal);
        part
    }
}

/// The name of a graph file's format, and what the file holds.
pub(crate) fn graph<'a>(input: &'a Input, options: &ReadOptions) -> Result<(&'static str, Content<'a>)> {
    Ok(match nettention_graph_formats::read(input, &Known(None), &options.of_graphs())? {
        (format, Content::Table(edges)) => {
            (format, Content::Table(frame_index::placed(edges, None, options)?))
        }
        found => found,
    })
}

/// An attribute table. The `ids` of the graph help to tell a header from data.
pub(crate) fn node_table(input: &Input, ids: &Ids, options: &ReadOptions) -> Result<NamedTable> {
    let known = Known(Some(NodeFinder::new(ids)));
    let stated = nettention_graph_formats::node_table(input, &known, &options.of_tables())?;
    Ok(NamedTable::of(&input.name, frame_index::placed(stated, Some(ids), options)?))
}

/// What the first rows of delimited text show.
pub(crate) fn text_table<'a>(
    text: &'a str,
    purpose: Purpose,
    options: &ReadOptions,
) -> Result<TextTable<'a>> {
    let nodes = if let Purpose::Nodes(ids) = purpose { Some(NodeFinder::new(ids)) } else { None };
    TextTable::of(text, &Known(nodes), &options.of_tables())
}

/// Writes a graph as an `.npz` file, which [`read`](crate::read) gives back with the attributes as one raw matrix.
///
/// # Errors
/// If the file cannot be written.
pub fn write_graph(path: &Path, graph: &Graph, labels: Option<&Labels>) -> Result<()> {
    nettention_graph_formats::write_graph(
        path,
        graph,
        labels.map(|labels| (&*labels.classes, &*labels.names)),
    )
}
