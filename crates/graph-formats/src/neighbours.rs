//! Delimited text that holds many edges in a row.

use nettention_table_formats::text::{Record, TextTable, is_plain_comment};
use nettention_table_formats::whole_number;

use crate::Result;
use crate::content::StatedGraph;

/// Each row is a node, perhaps with a colon, and its neighbours.
pub fn adjacency_list(text: &TextTable) -> Result<StatedGraph> {
    // A node without neighbours looks like a title.
    let mut records = if text.header.is_some() { text.body.clone() } else { text.top.clone() };
    let (mut graph, mut row) = (StatedGraph::default(), Record::default());
    let is_comment = |line: &str| {
        is_plain_comment(line) || !text.sample.iter().any(|row| row.is_marked) && text.is_comment(line)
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
pub fn two_rows(text: &TextTable) -> StatedGraph {
    let mut graph = StatedGraph::default();
    if let [.., sources, targets] = &text.sample[..] {
        for column in 0..sources.used() {
            let [from, to] =
                [sources, targets].map(|row| graph.nodes.insert(&whole_number(row.cell(column))));
            graph.edges.push((from, to, 1.0));
        }
    }
    graph
}
