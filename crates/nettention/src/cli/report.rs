//! `nettention report`

use std::path::PathBuf;

use super::{Console, GraphArgs, TrainArgs, extension, page};
use crate::{Model, ReportOptions};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nettention report cora --out cora.html
  nettention report shop/ --out shop.html
  nettention report edges.csv --nodes people.csv --label team --out people.html
  nettention report edges.csv --nodes people.csv --model people.safetensors --out people.html")]
pub struct Args {
    /// Where the page goes
    #[arg(long, short, value_name = "REPORT.html")]
    out: PathBuf,
    /// Use a model saved by `embed --model` instead of training
    #[arg(long, value_name = "FILE", conflicts_with_all = ["method", "dim", "seed", "config", "set"])]
    model: Option<PathBuf>,
    /// The heading of the page [default: the graph's file name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The column that names the nodes [default: one called name, title or the like], or one of the edges; may repeat
    #[arg(long, value_name = "COLUMN")]
    show: Vec<String>,
    /// Leave out the scores and what predicts the label, and the training that they need
    #[arg(long)]
    no_scores: bool,
    #[command(flatten)]
    graph: GraphArgs,
    #[command(flatten)]
    train: TrainArgs,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let embedder = args.train.embedder()?;
    extension::check(&args.out, ["html", "htm"])?;
    let mut inputs = args.train.inputs();
    inputs.extend(args.model.as_deref());
    args.graph.check_outputs(&[&args.out], &inputs)?;
    let mut options = ReportOptions::new(args.title.unwrap_or_else(|| args.graph.name()));
    options.scores = !args.no_scores;
    let mut reading = args.graph.options();
    (reading.keep_table, reading.keep_edges) = (true, true);
    let model = args.model.map(Model::load).transpose()?;
    let reading = model.iter().fold(reading, |reading, model| model.read_options(reading));
    let network = args.graph.load_with(&reading, console)?;
    args.show.iter().try_for_each(|column| options.show(&network, column))?;

    let page = match model {
        Some(model) => crate::report_model(&network, &model, &options, Some(console))?,
        None => crate::report(&network, &embedder, &options, Some(console))?,
    };
    page::write(&args.out, &page)?;
    console.clear();
    page::tell(&args.out, console);
    Ok(())
}
