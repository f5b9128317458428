//! Large generated graphs, kept as files under target/scale.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::RangedI64ValueParser;
use nettention_graph::generate::Planted;
use nettention_graph::{Graph, GraphBuilder};
use nettention_io::{Labels, ReadOptions};
use nettention_random::stream;
use rand::Rng;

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

/// The graph of [`files`], with the labels of a random tenth of its nodes.
pub fn partly_labelled(nodes: u32) -> Result<PathBuf> {
    let whole = files(nodes, Format::Npz)?.graph;
    let path = whole.with_file_name("partly-labelled.npz");
    if !path.exists() {
        let loaded = nettention_io::read(&whole, &ReadOptions::default())?;
        let mut labels = loaded.labels.context("the generated graph has no labels")?;
        let nodes = labels.classes.len();
        for hidden in rand::seq::index::sample(&mut stream(0, "hidden labels", 0), nodes, nodes - nodes / 10)
        {
            labels.classes[hidden] = None;
        }
        nettention_io::write_graph(&path, &loaded.graph, Some(&labels))?;
    }
    Ok(path)
}

pub struct Purchases {
    pub edges: PathBuf,
    /// Every user, as a question.
    pub users: PathBuf,
    /// The same edges as one adjacency matrix.
    pub graph: PathBuf,
}

/// Ten purchases by each of `users` among a tenth as many items, of which a few are popular. A number's remainder by
/// [`COMMUNITIES`] is its taste, and four purchases in five are drawn from the user's own.
pub fn purchases(users: u32) -> Result<Purchases> {
    let folder = target_folder().join("scale").join(users.to_string());
    let [edges, asked, graph] = ["purchases.csv", "users.csv", "purchases.npz"].map(|name| folder.join(name));
    if ![&edges, &asked, &graph].iter().all(|file| file.exists()) {
        eprintln!("generating {}", edges.display());
        create_folder(&folder)?;
        let (mut rng, tastes) = (stream(0, "purchases", 0), COMMUNITIES as u32);
        let mut buy = |user: u32| {
            let taste = if rng.gen_bool(0.8) { user % tastes } else { rng.gen_range(0..tastes) };
            let rank = rng.gen_range(0.0..1.0f64).powi(3) * f64::from(users / 10 / tastes);
            (user, rank as u32 * tastes + taste)
        };
        let bought: Vec<(u32, u32)> = (0..10 * users).map(|row| buy(row % users)).collect();
        let rows = bought.iter().map(|(user, item)| [user.to_string(), item.to_string()]);
        nettention_io::write_table(&edges, &["user_id", "item_id"], rows)?;
        nettention_io::write_table(&asked, &["source"], (0..users).map(|user| [user.to_string()]))?;
        let mut builder = GraphBuilder::new();
        (0..users + users / 10).for_each(|node| _ = builder.node(&node.to_string()));
        bought.iter().try_for_each(|&(user, item)| builder.edge(user, users + item, 1.0))?;
        nettention_io::write_graph(&graph, &builder.build().0, None)?;
    }
    Ok(Purchases { edges, users: asked, graph })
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
