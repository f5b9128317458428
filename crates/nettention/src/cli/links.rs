//! `nettention links`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde_json::json;

use super::{Console, GraphArgs, TrainArgs, extension, table};
use crate::{Link, LinkRequest, Precision};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nettention links cora --out pairs.csv
  nettention links edges.csv --nodes people.csv --out pairs.csv --top 1000
  nettention links edges.csv --nodes people.csv --out pairs.csv --of alice --of bob --top 5 --each")]
pub struct Args {
    /// Where the pairs go, best first: .csv or .tsv
    #[arg(long, short, value_name = "PAIRS.csv")]
    out: PathBuf,
    /// How many pairs [default: 100, or 10 with --each]
    #[arg(long, short = 'k', value_name = "K")]
    top: Option<NonZeroUsize>,
    /// Only pairs with this node; may repeat
    #[arg(long, alias = "for", value_name = "ID", allow_negative_numbers = true)]
    of: Vec<String>,
    /// K pairs for each node, instead of K in all
    #[arg(long)]
    each: bool,
    /// Print the precision as JSON instead of a table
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
    args.graph.check_outputs(&[&args.out], &args.train.inputs())?;
    let network = args.graph.load(console)?;
    let mut request = LinkRequest::new(args.top.map_or(if args.each { 10 } else { 100 }, NonZeroUsize::get));
    request.of = args.of.iter().map(|id| network.node(id)).collect::<Result<_, _>>()?;
    request.each = args.each;

    let (graph, ids) = (network.graph().clone(), network.graph().shared_ids());
    drop(network);
    let found = crate::links::links_in(graph, &embedder, &request, Some(console))?;
    let name = |node| ids.name(node).to_owned();
    let row = |link: &Link| [name(link.source), name(link.target), link.score.to_string()];
    nettention_io::write_table(&args.out, &["source", "target", "score"], found.links.iter().map(row))?;
    console.clear();
    let pairs = found.links.len();
    console.note(format_args!(
        "wrote {pairs} {} to {}",
        if pairs == 1 { "pair" } else { "pairs" },
        args.out.display()
    ));
    if found.precision.is_none() {
        console.warn(
            "warning: too few edges to learn a ranking or measure its precision; \
             the pairs are ranked by similarity and common neighbours",
        );
    }
    match found.precision {
        _ if args.json => console.print_json(&json!({ "pairs": pairs, "precision": found.precision })),
        Some(precision) => console.print(describe(precision, ids.len())),
        None => Ok(()),
    }
}

fn describe(precision: Precision, all_nodes: usize) -> String {
    let Precision { top, nodes, held_out, learned, adamic_adar, distance, .. } = precision;
    let among = if nodes < all_nodes { format!(" of {nodes} sampled nodes") } else { String::new() };
    let rankings = [("this ranking", learned), ("Adamic-Adar", adamic_adar), ("distance alone", distance)];
    let rows = rankings.map(|(name, share)| vec![format!("  {name}"), format!("{share:.3}")]);
    format!(
        "precision of the top {top} pairs{among}, with {held_out} edges held out:\n{}",
        table::aligned(&rows)
    )
}
