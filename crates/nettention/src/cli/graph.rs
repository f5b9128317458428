//! The flags that name a graph and say how to read it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use nettention_encoding::notes::Wording;

use super::Console;
use super::outputs::Outputs;
use crate::{Network, ReadOptions, with_text_model};
use nettention_sources::without_password;

const GUESSES: &str = "Reading, where a guess is wrong or unsafe";

/// A graph, its attribute tables, and how to read them.
#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct GraphArgs {
    /// An edge list or another graph file, or several; a database: a folder of tables, a workbook, a SQLite file, a
    /// postgres:// address or a schema.toml; or a data set (cora, citeseer, pubmed, wiki)
    #[arg(value_name = "DATA", required = true, help_heading = None)]
    graphs: Vec<PathBuf>,
    #[command(flatten)]
    reading: ReadOptions,
    /// Ignore the direction of edges
    #[arg(long, conflicts_with = "directed")]
    undirected: bool,
    /// Also encode text columns with this sentence-transformers model: a folder, or a name to download
    #[arg(long, value_name = "NAME|FOLDER")]
    text_model: Option<PathBuf>,
    /// Equal ids are one node
    #[arg(long, conflicts_with = "two_mode", help_heading = GUESSES)]
    one_mode: bool,
    /// The first row holds data
    #[arg(long, conflicts_with = "header", help_heading = GUESSES)]
    no_header: bool,
    #[arg(skip)]
    outputs: Outputs,
}

impl GraphArgs {
    /// The graph's name, without its folder.
    pub fn name(&self) -> String {
        let first = PathBuf::from(without_password(&self.graphs[0]));
        self.and_more(first.file_name().unwrap_or(first.as_os_str()).display())
    }

    /// The files or the address, as they were given.
    pub fn paths(&self) -> &[PathBuf] {
        &self.graphs
    }

    fn and_more(&self, first: impl std::fmt::Display) -> String {
        match self.graphs.len() - 1 {
            0 => first.to_string(),
            more => format!("{first} and {more} more"),
        }
    }

    /// What the flags say, for a command to add to.
    pub fn options(&self) -> ReadOptions {
        let mut options = self.reading.clone();
        options.directed = options.directed.or(self.undirected.then_some(false));
        options.two_mode = options.two_mode.or(self.one_mode.then_some(false));
        options.header = options.header.or(self.no_header.then_some(false));
        options
    }

    /// Reads the network, and tells the user what was understood.
    pub fn load(&self, console: &Console) -> anyhow::Result<Network> {
        self.load_with(&self.options(), console)
    }

    /// [`Self::load`] with changed [`Self::options`].
    pub fn load_with(&self, options: &ReadOptions, console: &Console) -> anyhow::Result<Network> {
        let network = self.read(options, console)?;
        let summary = network.summary();
        let (nodes, edges, fields) = (summary.nodes, summary.edges, summary.fields.len());
        console.note(format_args!(
            "{}: {nodes} nodes, {edges} edges, {fields} attribute fields",
            self.and_more(without_password(&self.graphs[0]))
        ));
        super::data::tell(&summary.typed_notes, console);
        Ok(network)
    }

    /// Reads the network without a word.
    pub fn read(&self, options: &ReadOptions, console: &Console) -> anyhow::Result<Network> {
        console.stage("reading");
        let options =
            with_text_model(options.clone(), self.text_model.as_deref(), Some(Arc::new(console.clone())));
        let mut network = Network::load_all(self.paths(), &options)?;
        network.word_notes(Wording::CommandLine);
        console.clear();
        self.check_read(&network.loaded.files)?;
        Ok(network)
    }

    /// Refuses the outputs that would replace one of the `files` that were read.
    pub fn check_read(&self, files: &[PathBuf]) -> anyhow::Result<()> {
        self.outputs.check_read(files)
    }

    /// Refuses outputs that cannot be written, or that would replace each other, the graph's files or `others`.
    pub fn check_outputs(&self, outputs: &[&Path], others: &[&Path]) -> anyhow::Result<()> {
        let is_file = |graph: &&PathBuf| self.graphs.len() > 1 || crate::network::data_set(graph).is_none();
        let own = self.graphs.iter().filter(is_file).chain(&self.reading.nodes).map(PathBuf::as_path);
        self.outputs.check(outputs, own.chain(others.iter().copied()))
    }
}
