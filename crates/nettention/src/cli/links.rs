//! `nettention links`

use std::borrow::Cow;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use nettention_io::notes::{Level, Note, Wording};
use serde_json::json;

use super::{Console, GraphArgs, TrainArgs, extension, table};
use crate::links::{LinkIds, Questions, RankWith, Ranking, Recall, Saved, Split};
use crate::{Graph, Link, LinkRequest, NodeNames, Precision};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nettention links cora --out pairs.csv
  nettention links edges.csv --nodes people.csv --out pairs.csv --of alice --of bob --top 5 --each
  nettention links ratings.csv --nodes movies.csv --out next.csv --each --show title --why
  nettention links payments.csv --directed --out next.csv --ask accounts.csv --again --save ranker.safetensors")]
pub struct Args {
    /// Where the pairs go, best first: .csv or .tsv
    #[arg(long, short, value_name = "PAIRS.csv")]
    out: PathBuf,
    /// How many pairs [default: 100, or 10 with --each or --ask]
    #[arg(long, short = 'k', value_name = "K")]
    top: Option<NonZeroUsize>,
    /// Only pairs with this node as their source; may repeat
    #[arg(long, alias = "for", value_name = "ID", allow_negative_numbers = true)]
    of: Vec<String>,
    /// K pairs for each node, instead of K in all
    #[arg(long)]
    each: bool,
    /// A table with the column source, and perhaps type and target: a row with a target is scored, and any other gets
    /// its K best targets
    #[arg(long, value_name = "FILE", conflicts_with = "of")]
    ask: Option<PathBuf>,
    /// Let targets that a source already has be suggested too
    #[arg(long)]
    again: bool,
    /// Add a short reason to each pair
    #[arg(long)]
    why: bool,
    /// Add this column of a node table, such as a name, for both ends
    #[arg(long, value_name = "COLUMN")]
    show: Option<String>,
    /// Use a ranker saved by --save, which trains nothing, or a model saved by `embed --model`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["method", "dim", "config", "set"])]
    model: Option<PathBuf>,
    /// Use these vectors instead of training any
    #[arg(long, value_name = "FILE", conflicts_with_all = ["model", "method", "dim", "config", "set"])]
    vectors: Option<PathBuf>,
    /// Save the ranker, for --model
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Print the check as JSON instead of a table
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
    inputs.extend([&args.ask, &args.model, &args.vectors].into_iter().filter_map(Option::as_deref));
    args.graph
        .check_outputs(&Vec::from_iter([&*args.out].into_iter().chain(args.save.as_deref())), &inputs)?;
    let saved = args.model.as_ref().map(Saved::load).transpose()?;
    let vectors = args.vectors.as_deref().map(crate::read_vectors).transpose()?;
    let with = match (&saved, &vectors) {
        (Some(saved), _) => RankWith::saved(saved, embedder.seed),
        (None, Some(vectors)) => RankWith::Vectors { vectors, seed: embedder.seed },
        (None, None) => RankWith::Method(&embedder),
    };

    let mut options = saved.iter().fold(args.graph.options(), |options, saved| saved.read_options(options));
    options.keep_table = args.show.is_some();
    let network = args.graph.load_with(&options, console)?;
    let names = args.show.as_ref().map(|column| network.names(column)).transpose()?;
    let mut asked = args.ask.as_ref().map(|path| Questions::read(path, &network, &options)).transpose()?;
    asked.iter().flat_map(Questions::notes).for_each(|note| tell(&note, console));
    let mut request = LinkRequest::new(
        args.top.map_or(if args.each || asked.is_some() { 10 } else { 100 }, NonZeroUsize::get),
    );
    request.questions = asked.as_mut().map(|asked| std::mem::take(&mut asked.questions));
    (request.of, request.each, request.again, request.why) =
        (network.sources(&args.of)?, args.each, args.again, args.why);

    let nodes = network.graph().keeping_rows(|_, _| false);
    let (found, ranker) =
        crate::links::links_in(network, with, &request, args.save.is_some(), Some(console))?;
    console.stage("writing");
    nettention_system::together(|| {
        write(&args.out, &found.links, &nodes, names.as_ref(), args.why)?;
        anyhow::Ok(ranker.zip(args.save.as_ref()).map(|(ranker, path)| ranker.save(path)).transpose()?)
    })?;
    console.clear();
    let pairs = found.links.len();
    console.note(format_args!(
        "wrote {pairs} {} to {}",
        if pairs == 1 { "pair" } else { "pairs" },
        args.out.display()
    ));
    let questions = request.questions.as_deref().unwrap_or_default();
    Questions::note_on(questions, &found.unanswered, nodes.ids()).iter().for_each(|note| tell(note, console));

    let check = found.precision.map(|precision| describe_precision(precision, nodes.node_count()));
    let check = check.or_else(|| found.recall.as_ref().map(describe_recall));
    if check.is_none() {
        console.warn(
            "warning: too few edges to learn a ranking or measure its precision; \
             the pairs are ranked by similarity and common neighbours",
        );
    }
    let is_reused = matches!(with, RankWith::Ranker(_));
    if matches!(with, RankWith::Ranker(ranker) if args.again && !ranker.knows_returns()) {
        console.note(
            "note: this ranker did not learn when a source comes back, so it scores old targets as new ones",
        );
    }
    match check {
        _ if args.json => {
            let mut result = json!({ "pairs": pairs, "precision": found.precision, "recall": found.recall, "reused": is_reused });
            if let Some(Questions { left_out, unknown_ids, unknown_types, .. }) = asked {
                result["questions"] = json!({
                    "answered": questions.len() - found.unanswered.len(), "unanswered": found.unanswered.len(),
                    "left_out": left_out, "unknown_ids": unknown_ids, "unknown_types": unknown_types,
                });
            }
            console.print_json(&result)
        }
        Some(check) if is_reused => console.print(format_args!("when the ranker was saved, its {check}")),
        Some(check) => console.print(check),
        None => Ok(()),
    }
}

fn tell(note: &Note, console: &Console) {
    let words = note.message.worded(Wording::CommandLine);
    match note.level {
        Level::Warning => console.warn(format_args!("warning: {words}")),
        _ => console.note(format_args!("note: {words}")),
    }
}

fn write(
    path: &Path,
    links: &[Link],
    graph: &Graph,
    names: Option<&NodeNames>,
    why: bool,
) -> anyhow::Result<()> {
    let (ids, types) = (LinkIds::new(graph, links), graph.edge_types());
    let shown = names.map(|names| ["source", "target"].map(|end| format!("{end}_{}", names.column())));
    let mut header = vec!["source", "target", "score"];
    header.extend((!types.is_empty()).then_some("type"));
    header.extend(shown.iter().flatten().map(String::as_str));
    header.extend(why.then_some("why"));
    let name = |node| NodeNames::or_id(names, graph, node);
    let row = |link: &Link| {
        let ends = ids.of(link).map(Cow::from).into_iter().chain([Cow::from(link.score.to_string())]);
        let edge_type = types.get(usize::from(link.edge_type)).map(|&name| Cow::from(name));
        let shown = names.map(|names| [names.of(link.source), names.of(link.target)]).into_iter().flatten();
        ends.chain(edge_type)
            .chain(shown)
            .chain(link.reason.map(|reason| Cow::from(reason.words(&name, &types))))
    };
    Ok(nettention_io::write_table(path, &header, links.iter().map(row))?)
}

fn describe_precision(precision: Precision, all_nodes: usize) -> String {
    let Precision { top, nodes, held_out, learned, adamic_adar, distance, chance, used, inflated, .. } =
        precision;
    let among = if nodes < all_nodes { format!(" of {nodes} sampled nodes") } else { String::new() };
    let rankings =
        [(Ranking::Learned, learned), (Ranking::AdamicAdar, adamic_adar), (Ranking::Distance, distance)];
    let lines = lines(rankings.into_iter(), chance, used, inflated);
    format!("precision of the top {top} pairs{among}, with {held_out} edges held out:\n{lines}")
}

fn describe_recall(recall: &Recall) -> String {
    let Recall { top, questions, held_out, chance, used, inflated, .. } = *recall;
    let split = match recall.split {
        Split::Moment => "the latest in time, split at one moment",
        Split::OwnHistory => "the latest of each source's own history",
        _ => "at random",
    };
    let lines = lines(recall.rankings.iter().map(|line| (line.ranking, line.recall)), chance, used, inflated);
    format!(
        "recall in the top {top} of {questions} questions, with {held_out} edges held out ({split}):\n{lines}"
    )
}

fn lines(
    rankings: impl Iterator<Item = (Ranking, f64)>,
    chance: f64,
    used: Ranking,
    inflated: bool,
) -> String {
    let name = |ranking: Ranking| {
        if ranking == used && used == Ranking::Learned { "this ranking".into() } else { ranking.to_string() }
    };
    let mut rows: Vec<_> = rankings
        .map(|(ranking, share)| vec![format!("  {}", name(ranking)), format!("{share:.3}")])
        .collect();
    rows.push(vec!["  chance".into(), format!("{chance:.3}")]);
    let mut lines = table::aligned(&rows);
    if used != Ranking::Learned {
        lines += &format!("\n\"{used}\" beat the learned ranking, so it ranks the suggestions");
    }
    if inflated {
        lines += "\nthese are inflated: ready-made vectors may have seen the held-out edges";
    }
    lines
}
