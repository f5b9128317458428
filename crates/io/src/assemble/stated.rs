//! The nodes and edges of a format that states them.

use nettention_graph::GraphBuilder;

use super::assembly::Assembly;
use super::weights::checked_weight;
use crate::error::shown;
use crate::formats::StatedGraph;
use crate::{ReadOptions, Result};

pub(crate) fn add_graph(assembly: &mut Assembly, graph: StatedGraph, options: &ReadOptions) -> Result<()> {
    assembly.builder = GraphBuilder::with_ids(graph.nodes);
    assembly.is_undirected = graph.directed == Some(false);
    for (from, to, value) in graph.edges {
        let value = if options.unweighted { f32::from(value != 0.0) } else { value };
        let weight = checked_weight(value.into()).map_err(|problem| {
            let [from, to] = [from, to].map(|node| shown(assembly.builder.ids().name(node)));
            problem.after(format_args!("the weight {value} between the nodes {from} and {to} "))
        })?;
        assembly.builder.edge(from, to, weight)?;
    }
    graph.notes.into_iter().for_each(|note| assembly.note(note));
    (assembly.tables, assembly.labels) = (graph.node_tables, graph.labels);
    Ok(())
}
