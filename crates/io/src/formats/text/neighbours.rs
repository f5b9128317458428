//! Delimited text that holds many edges in a row.

use super::layout::TextTable;
use super::records::{Record, is_plain_comment};
use crate::Result;
use crate::formats::content::StatedGraph;
use crate::node_finder::whole_number;

impl TextTable<'_> {
    /// Each row is a node, perhaps with a colon, and its neighbours.
    pub fn adjacency_list(&self) -> Result<StatedGraph> {
        // A node without neighbours looks like a title.
        let mut records = if self.header.is_some() { self.body.clone() } else { self.top.clone() };
        let (mut graph, mut row) = (StatedGraph::default(), Record::default());
        let is_comment = |line: &str| {
            is_plain_comment(line) || !self.sample.iter().any(|row| row.is_marked) && self.is_comment(line)
        };
        while records.read(&mut row, is_comment)? {
            let mut ids = row.cells.iter().map(|cell| &**cell).filter(|cell| !["", ":", "->"].contains(cell));
            let Some(first) = ids.next() else { continue };
            let source = graph.nodes.insert(first.strip_suffix(':').unwrap_or(first));
            graph.edges.extend(ids.map(|id| (source, graph.nodes.insert(id), 1.0)));
        }
        Ok(graph)
    }

    /// The last two rows are the sources and the targets.
    pub fn two_rows(&self) -> StatedGraph {
        let mut graph = StatedGraph::default();
        if let [.., sources, targets] = &self.sample[..] {
            for column in 0..sources.used() {
                let [from, to] =
                    [sources, targets].map(|row| graph.nodes.insert(&whole_number(row.cell(column))));
                graph.edges.push((from, to, 1.0));
            }
        }
        graph
    }
}
