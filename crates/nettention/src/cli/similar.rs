//! `nettention similar`

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use serde_json::json;

use super::{Console, table};
use crate::{Model, Network, ReadOptions, with_text_model};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nettention similar vectors.csv alice
  nettention similar vectors.parquet 31336 --top 50 --json
  nettention similar vectors.csv movie:1 movie:364 --kind movie --nodes movies.csv --show title
  nettention similar vectors.csv --text dinosaurs --model films.safetensors")]
#[command(group = clap::ArgGroup::new("tables").args(["nodes", "graph"]).multiple(true))]
pub struct Args {
    /// A file of vectors, from `embed` or another tool
    #[arg(value_name = "VECTORS")]
    vectors: PathBuf,
    /// The node to compare the others with; with several, their mean
    #[arg(value_name = "ID", required_unless_present = "text", allow_negative_numbers = true)]
    ids: Vec<String>,
    /// In place of an id: a new node with this text
    #[arg(long, value_name = "PHRASE", conflicts_with = "ids", requires = "model")]
    text: Option<String>,
    /// The model of the vectors, from `embed --model`, for --text
    #[arg(long, value_name = "FILE", requires = "text")]
    model: Option<PathBuf>,
    /// That model's text model, if it is in a folder or not yet downloaded
    #[arg(long, value_name = "NAME|FOLDER", requires = "text")]
    text_model: Option<PathBuf>,
    /// How many nodes to list
    #[arg(long, short = 'k', value_name = "K", default_value = "10")]
    top: NonZeroUsize,
    /// Only nodes of this kind: those whose ids are KIND:ID, or that have it in --graph
    #[arg(long, value_name = "KIND")]
    kind: Option<String>,
    /// Add this column of a node table, such as a name
    #[arg(long, value_name = "COLUMN", requires = "tables")]
    show: Option<String>,
    /// The node table for --show; may repeat
    #[arg(long, short, value_name = "FILE")]
    nodes: Vec<PathBuf>,
    /// The table's key column, where that is not plain
    #[arg(long, value_name = "COLUMN")]
    id: Option<String>,
    /// The graph of the vectors, for --kind and --show
    #[arg(long, value_name = "GRAPH")]
    graph: Option<PathBuf>,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    console.stage("reading");
    let vectors = crate::read_vectors(&args.vectors)?;
    let mut options = ReadOptions::default();
    (options.nodes, options.id, options.keep_table) = (args.nodes, args.id, args.show.is_some());
    let network = match &args.graph {
        Some(graph) => Some(Network::load(graph, &options)?),
        None => args.show.is_some().then(|| Network::of_vectors(&vectors, &options)).transpose()?,
    };
    let names =
        network.as_ref().zip(args.show).map(|(network, column)| network.names(&column)).transpose()?;
    let graph = network.as_ref().map(Network::graph);
    let (top, kind) = (args.top.get(), args.kind.as_deref());
    let found = match args.text.zip(args.model) {
        Some((phrase, model)) => {
            let model = Model::load(model)?;
            let (options, console) = (model.read_options(ReadOptions::default()), Arc::new(console.clone()));
            let options = with_text_model(options, args.text_model.as_deref(), Some(console));
            crate::similar_to_vector(&vectors, &model.vector_of_phrase(&phrase, &options)?, top, kind, graph)
        }
        None => crate::similar_to_all(&vectors, &args.ids, top, kind, graph),
    };
    let found = found
        .map_err(|error| anyhow::Error::msg(error.worded(nettention_io::notes::Wording::CommandLine)))
        .context(args.vectors.display().to_string())?;

    let name = |id: &str| {
        let (names, node) = (names.as_ref()?, graph?.ids().index(id));
        Some(node.map(|node| names.of(node).into_owned()).unwrap_or_default())
    };
    if args.json {
        let entry = |(id, score): (&str, f32)| {
            let mut entry = json!({ "id": id, "score": (f64::from(score) * 1e6).round() / 1e6 });
            name(id).into_iter().for_each(|name| entry["name"] = name.into());
            entry
        };
        return console.print_json(&json!({ "similar": found.into_iter().map(entry).collect::<Vec<_>>() }));
    }
    let header = ["id", "score"].into_iter().chain(names.as_ref().map(|names| names.column()));
    let mut rows = vec![header.map(String::from).collect()];
    let row =
        |(id, score): (&str, f32)| [id.into(), format!("{score:.4}")].into_iter().chain(name(id)).collect();
    rows.extend(found.into_iter().map(row));
    console.print(table::aligned(&rows))
}
