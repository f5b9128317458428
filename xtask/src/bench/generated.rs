//! Large generated graphs, kept as files under target/scale.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::RangedI64ValueParser;
use nettention_graph::Graph;
use nettention_graph::generate::Planted;
use nettention_io::Labels;

use crate::files::{create_folder, target_folder};

pub const NODES: u32 = 1_000_000;
pub const COMMUNITIES: usize = 10;
/// The column of the node table that holds the communities.
pub const LABEL: &str = "community";

pub fn node_range() -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(1000..=100_000_000)
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// One file of CSR arrays
    Npz,
    /// An edge list, and a node table with the attributes as a column of words
    Csv,
}

pub struct Files {
    pub graph: PathBuf,
    pub table: Option<PathBuf>,
}

/// The files of the graph with `nodes` nodes, ten times as many edges, hubs, and 20 of 1,000 attributes a node.
/// They are written unless they are there.
pub fn files(nodes: u32, format: Format) -> Result<Files> {
    let folder = target_folder().join("scale").join(nodes.to_string());
    let (graph, table) = match format {
        Format::Npz => ("graph.npz", None),
        Format::Csv => ("edges.csv", Some("nodes.csv")),
    };
    let files = Files { graph: folder.join(graph), table: table.map(|table| folder.join(table)) };
    if !files.table.iter().chain([&files.graph]).all(|file| file.exists()) {
        eprintln!("generating {}", files.graph.display());
        create_folder(&folder)?;
        write(&files, nodes as usize)?;
    }
    Ok(files)
}

fn write(files: &Files, nodes: usize) -> Result<()> {
    let mut planted = Planted::default();
    (planted.nodes, planted.edges, planted.communities, planted.hubs) =
        (nodes, 10 * nodes, COMMUNITIES, true);
    (planted.attributes, planted.attributes_per_node) = (1000, 20);
    let (graph, communities) = planted.generate(0);
    let Some(table) = &files.table else {
        let classes = communities.iter().map(|&community| Some(community as u32)).collect();
        let labels = Labels::new(classes, (0..COMMUNITIES).map(|community| community.to_string()).collect());
        return Ok(nettention_io::write_graph(&files.graph, &graph, Some(&labels))?);
    };
    let rows = graph.edges().map(|(a, b)| [a.to_string(), b.to_string()]);
    nettention_io::write_table(&files.graph, &["source", "target"], rows)?;
    let rows = (0..nodes).map(|node| [node.to_string(), words(&graph, node), communities[node].to_string()]);
    Ok(nettention_io::write_table(table, &["id", "words", LABEL], rows)?)
}

fn words(graph: &Graph, node: usize) -> String {
    let row = graph.attributes().matrix().outer_view(node).expect("every node has a row");
    row.indices().iter().map(|column| format!("w{column}")).collect::<Vec<_>>().join(" ")
}
