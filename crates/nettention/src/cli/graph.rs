//! The flags that name a graph and say how to read it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::ensure;
use nettention_encoding::notes::{Level, Wording};
use nettention_encoding::{DateOrder, DecimalMark};
use nettention_graph::Repeats;
use nettention_io::Layout;

use super::Console;
use crate::{FieldKind, Network, ReadOptions, with_text_model};

const FORMAT: &str = "Reading, where a guess is wrong or unsafe";

/// A graph, its attribute tables, and how to read them.
#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct GraphArgs {
    /// A data set (cora, citeseer, pubmed, wiki), an edge list or another graph file; or several, or a folder of parts
    #[arg(value_name = "GRAPH", required = true, help_heading = None)]
    graphs: Vec<PathBuf>,
    /// A table of attributes with one row per node; may repeat
    #[arg(long, short, value_name = "FILE")]
    nodes: Vec<PathBuf>,
    /// The table's key column, where that is not plain
    #[arg(long, value_name = "COLUMN")]
    id: Option<String>,
    /// A column to keep for scoring and out of training
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,
    /// A column to leave out; may repeat
    #[arg(long, value_name = "COLUMN")]
    ignore: Vec<String>,
    /// Read a column as numeric, categorical, text or date; may repeat
    #[arg(long = "type", value_name = "COLUMN=KIND", value_parser = column_type)]
    types: Vec<(String, FieldKind)>,
    /// Also encode text columns with this sentence-transformers model: a folder, or a name to download
    #[arg(long, value_name = "NAME|FOLDER")]
    text_model: Option<PathBuf>,
    /// Keep the direction of edges [default: only if the file says so]
    #[arg(long)]
    directed: bool,
    /// Ignore the direction of edges
    #[arg(long, conflicts_with = "directed")]
    undirected: bool,
    /// The weight of a pair that several rows join [default: max]
    #[arg(long, value_name = "max|sum|count", value_parser = repeats)]
    repeats: Option<Repeats>,
    /// The edge list's column of first nodes
    #[arg(long, value_name = "COLUMN", help_heading = FORMAT)]
    source: Option<String>,
    /// The edge list's column of second nodes
    #[arg(long, value_name = "COLUMN", help_heading = FORMAT)]
    target: Option<String>,
    /// The edge list's column of weights
    #[arg(long, value_name = "COLUMN", help_heading = FORMAT)]
    weight: Option<String>,
    /// Give every edge the weight 1
    #[arg(long, conflicts_with = "weight", help_heading = FORMAT)]
    unweighted: bool,
    /// Read negative weights as foes: a relation of their own
    #[arg(long, help_heading = FORMAT)]
    signed: bool,
    /// The edge list's column of types, or each file's name
    #[arg(long, value_name = "COLUMN|file|none", help_heading = FORMAT)]
    edge_type: Option<String>,
    /// The edge list's column of times
    #[arg(long, value_name = "COLUMN|none", help_heading = FORMAT)]
    time: Option<String>,
    /// Sources and targets are different things, even where their ids are equal
    #[arg(long, help_heading = FORMAT)]
    two_mode: bool,
    /// Equal ids are one node
    #[arg(long, conflicts_with = "two_mode", help_heading = FORMAT)]
    one_mode: bool,
    /// How a text file holds its edges
    #[arg(long, value_name = "edges|adjacency-list|matrix", help_heading = FORMAT)]
    layout: Option<Layout>,
    /// The id of the first row of a matrix without names
    #[arg(long, value_name = "0|1", value_parser = clap::value_parser!(u8).range(0..=1), help_heading = FORMAT)]
    count_from: Option<u8>,
    /// The encoding of text files, such as windows-1252 [default: UTF-8, or the byte-order mark's]
    #[arg(long, value_name = "NAME", help_heading = FORMAT)]
    encoding: Option<String>,
    /// The character between cells, or tab, space or ::
    #[arg(long, value_name = "CHARACTER", value_parser = separator, help_heading = FORMAT)]
    separator: Option<u8>,
    /// The first row holds column names
    #[arg(long, help_heading = FORMAT)]
    header: bool,
    /// The first row holds data
    #[arg(long, conflicts_with = "header", help_heading = FORMAT)]
    no_header: bool,
    /// The number of title rows to skip
    #[arg(long, value_name = "N", help_heading = FORMAT)]
    skip_rows: Option<usize>,
    /// The decimal mark
    #[arg(long, value_name = "point|comma", help_heading = FORMAT)]
    decimal: Option<DecimalMark>,
    /// The order in dates such as 03/04/2020
    #[arg(long, value_name = "dmy|mdy", help_heading = FORMAT)]
    date_order: Option<DateOrder>,
    /// The sheet of a workbook
    #[arg(long, value_name = "NAME", help_heading = FORMAT)]
    sheet: Option<String>,
    /// A folder that holds the wiki data set, which is otherwise downloaded
    #[arg(long, value_name = "FOLDER", help_heading = FORMAT)]
    data_dir: Option<PathBuf>,
    /// Checked again after reading, which can find more inputs, such as the files of a folder.
    #[arg(skip)]
    outputs: OnceLock<Vec<PathBuf>>,
}

impl GraphArgs {
    /// The graph's name, without its folder.
    pub fn name(&self) -> String {
        let first = &self.graphs[0];
        self.and_more(first.file_name().unwrap_or(first.as_os_str()).display())
    }

    fn and_more(&self, first: impl std::fmt::Display) -> String {
        match self.graphs.len() - 1 {
            0 => first.to_string(),
            more => format!("{first} and {more} more"),
        }
    }

    /// What the flags say, for a command to add to.
    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.nodes = self.nodes.clone();
        options.id = self.id.clone();
        options.label = self.label.clone();
        options.ignore = self.ignore.clone();
        options.types = self.types.clone();
        options.source = self.source.clone();
        options.target = self.target.clone();
        options.weight = self.weight.clone();
        options.unweighted = self.unweighted;
        options.signed = self.signed;
        options.directed = (self.directed || self.undirected).then_some(self.directed);
        options.two_mode = (self.two_mode || self.one_mode).then_some(self.two_mode);
        options.edge_type = self.edge_type.clone();
        options.time = self.time.clone();
        options.repeats = self.repeats;
        options.layout = self.layout;
        options.count_from = self.count_from.map(usize::from);
        options.encoding = self.encoding.clone();
        options.separator = self.separator;
        options.header = (self.header || self.no_header).then_some(self.header);
        options.skip_rows = self.skip_rows;
        options.decimal = self.decimal;
        options.date_order = self.date_order;
        options.sheet = self.sheet.clone();
        options.data_dir = self.data_dir.clone();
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
            self.and_more(self.graphs[0].display())
        ));
        for (note, words) in summary.typed_notes.iter().zip(&summary.notes) {
            match note.level {
                Level::Warning => console.warn(format_args!("warning: {words}")),
                _ => console.note(format_args!("note: {words}")),
            }
        }
        Ok(network)
    }

    /// Reads the network without a word.
    pub fn read(&self, options: &ReadOptions, console: &Console) -> anyhow::Result<Network> {
        console.stage("reading");
        let options =
            with_text_model(options.clone(), self.text_model.as_deref(), Some(Arc::new(console.clone())));
        let mut network = Network::load_all(&self.graphs, &options)?;
        network.word_notes(Wording::CommandLine);
        console.clear();
        for output in self.outputs.get().into_iter().flatten() {
            nettention_io::check_output(output, &network.loaded.files)?;
        }
        Ok(network)
    }

    /// Refuses outputs that cannot be written, or that would replace each other, the graph's files or `others`.
    pub fn check_outputs(&self, outputs: &[&Path], others: &[&Path]) -> anyhow::Result<()> {
        let mut inputs = self.nodes.clone();
        inputs.extend(others.iter().map(|path| path.to_path_buf()));
        let is_file = |graph: &&PathBuf| self.graphs.len() > 1 || crate::network::data_set(graph).is_none();
        inputs.extend(self.graphs.iter().filter(is_file).cloned());
        let mut places = Vec::new();
        for output in outputs {
            nettention_io::check_output(output, &inputs)?;
            let place = nettention_system::destination(output);
            ensure!(!places.contains(&place), "{}: two outputs cannot share one file", output.display());
            places.push(place);
        }
        self.outputs.get_or_init(|| outputs.iter().map(|path| path.to_path_buf()).collect());
        Ok(())
    }
}

fn column_type(text: &str) -> Result<(String, FieldKind), &'static str> {
    let (column, kind) = text.rsplit_once('=').ok_or("expected COLUMN=KIND, such as zip=categorical")?;
    Ok((column.into(), field_kind(kind)?))
}

/// The KIND of `--type`.
pub fn field_kind(text: &str) -> Result<FieldKind, &'static str> {
    match text.trim().to_lowercase().as_str() {
        "numeric" => Ok(FieldKind::Numeric),
        "categorical" => Ok(FieldKind::Categorical),
        "text" => Ok(FieldKind::Text),
        "date" => Ok(FieldKind::Date),
        _ => Err("the kinds are numeric, categorical, text and date"),
    }
}

/// The value of `--repeats`.
pub fn repeats(text: &str) -> Result<Repeats, &'static str> {
    serde_json::from_value(text.trim().to_lowercase().into()).map_err(|_| "expected max, sum or count")
}

/// The value of `--separator`.
pub fn separator(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        b"space" => Ok(b' '),
        b"::" => Ok(ReadOptions::DOUBLE_COLON),
        b"comma" => Ok(b','),
        b"semicolon" => Ok(b';'),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err("expected one ASCII character other than a quote, or tab, space, comma, semicolon or ::"),
    }
}
