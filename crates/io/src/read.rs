//! The way from files to a graph: formats, then roles, then assembly.

use std::path::Path;

use nettention_encoding::Table;
use nettention_encoding::notes::Note;
use nettention_graph::GraphBuilder;

use crate::assemble::{self, Assembly};
use crate::formats::text::{Purpose, TextTable};
use crate::formats::{self, Content, linqs};
use crate::input::Input;
use crate::{Loaded, ReadOptions, Result};

/// Reads a graph from a file or a LINQS folder, with the attribute tables that `options` name.
pub fn read(path: &Path, options: &ReadOptions) -> Result<Loaded> {
    let mut assembly = Assembly::new("LINQS", &path.display().to_string());
    if let Some(files) = linqs::files(path)? {
        let graph = linqs::read(&assembly.name, &files, options)?;
        assemble::add_graph(&mut assembly, graph, options)?;
        assembly.files.extend(files);
    } else {
        add_input(&mut assembly, &Input::open(path)?, options)?;
        assembly.files.push(path.into());
    }
    finish(assembly, options)
}

/// Like [`read`], for the content of a file called `name`.
pub fn read_bytes(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Loaded> {
    let mut assembly = Assembly::default();
    add_input(&mut assembly, &Input::new(name, bytes.into())?, options)?;
    finish(assembly, options)
}

impl Loaded {
    /// What [`read`] makes of the same edge list and attribute tables in files. A table that holds
    /// only matrices has no key: its rows are the first nodes, in order.
    pub fn from_tables(edges: Table, nodes: Vec<Table>, options: &ReadOptions) -> Result<Self> {
        let mut assembly = Assembly::new("table in memory", "the edge table");
        assemble::add_table(&mut assembly, &edges, options).map_err(|error| error.within(&assembly.name))?;
        assembly.add_tables(nodes);
        finish(assembly, options)
    }

    /// Like [`Self::from_tables`], for nodes and edges that are already collected.
    pub fn from_builder(builder: GraphBuilder, nodes: Vec<Table>, options: &ReadOptions) -> Result<Self> {
        let mut assembly = Assembly::new("graph in memory", "the graph");
        (assembly.builder, assembly.is_undirected) = (builder, true);
        assembly.add_tables(nodes);
        finish(assembly, options)
    }
}

fn add_input(assembly: &mut Assembly, input: &Input, options: &ReadOptions) -> Result<()> {
    assembly.name.clone_from(&input.name);
    let added = formats::graph(input, options).and_then(|(format, content)| {
        assembly.format = format;
        add_content(assembly, content, options)
    });
    added.map_err(|error| error.within(&input.name))
}

fn add_content(assembly: &mut Assembly, content: Content, options: &ReadOptions) -> Result<()> {
    match content {
        Content::Text { text, separator, notes } => {
            notes.into_iter().for_each(|note| assembly.note(note));
            let options = &ReadOptions { separator: separator.or(options.separator), ..options.clone() };
            assemble::add_text(assembly, &TextTable::of(&text, Purpose::Edges, options)?, options)
        }
        Content::Table(edges) => assemble::add_table(assembly, &edges.table, options),
        Content::Graph(graph) => assemble::add_graph(assembly, graph, options),
    }
}

fn finish(mut assembly: Assembly, options: &ReadOptions) -> Result<Loaded> {
    if assembly.builder.ids().is_empty() {
        assembly.note(Note::warning("it holds no edges, so no node has a neighbour"));
    }
    for path in &options.nodes {
        let input = Input::open(path)?;
        let table = formats::node_table(&input, assembly.builder.ids(), options);
        assembly.tables.push(table.map_err(|error| error.within(&input.name))?);
        assembly.files.push(path.clone());
    }
    assembly.add_tables(options.tables.clone());
    assembly.finish(options)
}
