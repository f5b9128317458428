//! `nettention apply`

use std::path::PathBuf;

use nettention_io::VectorFormat;

use super::{Console, GraphArgs, embed};
use crate::Model;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nettention embed edges.csv --nodes people.csv --out old.csv --model people.safetensors
  nettention apply more-edges.csv --nodes more-people.csv --model people.safetensors --out new.csv")]
pub struct Args {
    /// A model saved by `embed --model`
    #[arg(long, value_name = "FILE")]
    model: PathBuf,
    /// Where the vectors go: .csv, .tsv, .parquet, .npz, or .txt for word2vec text
    #[arg(long, short, value_name = "VECTORS")]
    out: PathBuf,
    #[command(flatten)]
    graph: GraphArgs,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let format = VectorFormat::of(&args.out)?;
    args.graph.check_outputs(&[&args.out], &[&args.model])?;
    let model = Model::load(&args.model)?;
    let network = args.graph.load_with(&model.read_options(args.graph.options()), console)?;
    format.check_ids(network.graph().ids())?;
    embed::write(&args.out, &model.apply(&network, Some(console))?, None, console)
}
