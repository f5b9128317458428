//! `nettention similar`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Context;
use serde_json::json;

use super::{Console, table};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nettention similar vectors.csv alice
  nettention similar vectors.parquet 31336 --top 50 --json")]
pub struct Args {
    /// A file of vectors, from `embed` or another tool
    #[arg(value_name = "VECTORS")]
    vectors: PathBuf,
    /// The node to compare the others with
    #[arg(value_name = "ID", allow_negative_numbers = true)]
    id: String,
    /// How many nodes to list
    #[arg(long, short = 'k', value_name = "K", default_value = "10")]
    top: NonZeroUsize,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    console.stage("reading");
    let vectors = crate::read_vectors(&args.vectors)?;
    let found =
        crate::similar(&vectors, &args.id, args.top.get()).context(args.vectors.display().to_string())?;
    if args.json {
        let rounded = |score: f32| (f64::from(score) * 1e6).round() / 1e6;
        let found: Vec<_> =
            found.into_iter().map(|(id, score)| json!({ "id": id, "score": rounded(score) })).collect();
        return console.print_json(&json!({ "similar": found }));
    }
    let mut rows = vec![vec!["id".into(), "score".into()]];
    rows.extend(found.into_iter().map(|(id, score)| vec![id.into(), format!("{score:.4}")]));
    console.print(table::aligned(&rows))
}
