//! `nettention classify`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::label_columns::{header, probability_cells, probability_names};
use super::{Console, GraphArgs, TrainArgs, extension, table};
use crate::{Classification, Network};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nettention classify edges.csv --nodes people.csv --label team --out teams.csv
  nettention classify edges.csv --nodes people.csv --label team --vectors vectors.csv --out teams.csv")]
pub struct Args {
    /// Where each node's label and probabilities go: .csv or .tsv
    #[arg(long, short, value_name = "LABELS.csv")]
    out: PathBuf,
    /// Use this file instead of training. It must have been made without the label column
    #[arg(long, value_name = "VECTORS", conflicts_with_all = ["method", "dim", "config", "set"])]
    vectors: Option<PathBuf>,
    /// Print the score as JSON instead of a table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    graph: GraphArgs,
    #[command(flatten)]
    train: TrainArgs,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let embedder = args.train.embedder()?;
    extension::check(&args.out, ["csv", "tsv"])?;
    let mut inputs = args.train.inputs();
    inputs.extend(args.vectors.as_deref());
    args.graph.check_outputs(&[&args.out], &inputs)?;
    let network = args.graph.load(console)?;
    let found = match &args.vectors {
        Some(path) => {
            let found =
                crate::classify_vectors(&network, &crate::read_vectors(path)?, embedder.seed, Some(console))?;
            console.note(
                "note: the score is inflated if the label was an attribute when these vectors were made",
            );
            found
        }
        None => crate::classify(&network, &embedder, Some(console))?,
    };
    write(&args.out, &network, &found)?;
    console.clear();
    let (nodes, guessed) = (found.labels.len(), found.guessed.iter().filter(|&&guessed| guessed).count());
    console.note(format_args!("wrote {nodes} labels to {}, {guessed} of them guessed", args.out.display()));
    if guessed == 0 {
        console.warn("warning: every node has a label already; only empty cells are filled in");
    }
    if args.json {
        return console.print_json(&json!({ "guessed": guessed, "score": found.score }));
    }
    console.print(describe(&found))
}

fn write(path: &Path, network: &Network, found: &Classification) -> anyhow::Result<()> {
    let label = network.labels().map_or("label", |labels| &labels.name);
    let header = header(label, probability_names(&found.names));
    let row = |(node, id): (usize, &str)| {
        let (label, whole) = found.cell(node);
        let probabilities = probability_cells(whole, found.probabilities.row(node));
        [id.into(), label, found.guessed[node].to_string()].into_iter().chain(probabilities)
    };
    let header: Vec<&str> = header.iter().map(String::as_str).collect();
    Ok(nettention_io::write_table(path, &header, network.graph().ids().iter().enumerate().map(row))?)
}

fn describe(found: &Classification) -> String {
    let nettention_predict::ProbeScore { folds, nodes, accuracy, macro_f1, commonest, .. } = found.score;
    let measure = if found.several.is_some() { "Micro-F1" } else { "accuracy" };
    let baseline = format!("{measure} of the commonest label");
    let scores = [(measure, accuracy), ("Macro-F1", macro_f1), (&baseline, commonest)];
    let rows = scores.map(|(name, score)| vec![format!("  {name}"), format!("{score:.3}")]);
    format!("{folds}-fold cross-validation on {nodes} known labels:\n{}", table::aligned(&rows))
}
