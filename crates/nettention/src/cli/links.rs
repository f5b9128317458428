//! `nettention links`

use std::borrow::Cow;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Context;
use nettention_io::Table;
use serde_json::json;

use super::data::tell;
use super::page::PageArgs;
use super::{Console, GraphArgs, TrainArgs, extension, table};
use crate::links::{LinkIds, Questions, RankWith, Ranking, Recall, Saved, Split};
use crate::{Graph, Link, LinkRequest, Network, NodeNames, Precision, ReadOptions, ReportOptions};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nettention links cora --out pairs.csv
  nettention links edges.csv --nodes people.csv --out pairs.csv --of alice --of bob --top 5 --each
  nettention links ratings.csv --nodes movies.csv --out next.csv --each --show title --why
  nettention links sales.csv --out next.csv --each --exclude postage.csv --at 2011-11-01 --report next.html
  nettention links payments.csv --directed --out next.csv --ask accounts.csv --again --save ranker.safetensors")]
pub struct Args {
    /// Where the pairs go, best first: .csv or .tsv
    #[arg(long, short, value_name = "PAIRS.csv")]
    out: PathBuf,
    /// How many pairs [default: 100, or 10 with --each or --ask]
    #[arg(long, short = 'k', value_name = "K")]
    top: Option<NonZeroUsize>,
    /// Only pairs with this node as their source; may repeat
    #[arg(long, value_name = "ID", allow_negative_numbers = true)]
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
    /// Never suggest these targets: a list of ids, or a table with the column target and perhaps source
    #[arg(long, value_name = "FILE")]
    exclude: Option<PathBuf>,
    /// Suggest no other targets than these
    #[arg(long, value_name = "FILE")]
    only: Option<PathBuf>,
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
    page: PageArgs,
    #[command(flatten)]
    graph: GraphArgs,
    #[command(flatten)]
    train: TrainArgs,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let embedder = args.train.embedder()?;
    extension::check(&args.out, ["csv", "tsv"])?;
    let mut inputs = args.train.inputs();
    inputs.extend(
        [&args.ask, &args.exclude, &args.only, &args.model, &args.vectors]
            .into_iter()
            .filter_map(Option::as_deref),
    );
    let outputs = [Some(&*args.out), args.save.as_deref(), args.page.path()?];
    args.graph.check_outputs(&Vec::from_iter(outputs.into_iter().flatten()), &inputs)?;
    let saved = args.model.as_ref().map(Saved::load).transpose()?;
    let vectors = args.vectors.as_deref().map(crate::read_vectors).transpose()?;
    let with = match (&saved, &vectors) {
        (Some(saved), _) => RankWith::saved(saved, embedder.seed),
        (None, Some(vectors)) => RankWith::Vectors { vectors, seed: embedder.seed },
        (None, None) if args.train.is_given() => RankWith::Method(&embedder),
        (None, None) => RankWith::Defaults { seed: embedder.seed },
    };

    let mut options = saved.iter().fold(args.graph.options(), |options, saved| saved.read_options(options));
    options.keep_table = args.show.is_some() || args.page.is_wanted();
    let network = args.graph.load_with(&options, console)?;
    let names = args.show.as_ref().map(|column| network.names(column)).transpose()?;
    let mut asked = read(&args.ask, &network, &options, Network::questions)?;
    asked.iter().for_each(|asked| tell(&asked.notes(), console));
    let mut request = LinkRequest::new(
        args.top.map_or(if args.each || asked.is_some() { 10 } else { 100 }, NonZeroUsize::get),
    );
    request.questions = asked.as_mut().map(|asked| std::mem::take(&mut asked.questions));
    (request.of, request.each, request.again, request.why) =
        (network.sources(&args.of)?, args.each, args.again, args.why || args.page.is_wanted());
    request.only = read(&args.only, &network, &options, Network::targets)?;
    request.exclude = read(&args.exclude, &network, &options, Network::targets)?.unwrap_or_default();

    let (found, ranker) = crate::links_with(&network, with, &request, Some(console))?;
    console.stage("writing");
    let about = ReportOptions { names: names.clone(), ..ReportOptions::new(args.graph.name()) };
    let page = args.page.is_wanted().then(|| crate::report_links(&network, &request, &found, &about));
    nettention_system::together(|| {
        write(&args.out, &found.links, network.graph(), names.as_ref(), args.why, console)?;
        args.page.write(page.as_deref())?;
        anyhow::Ok(args.save.iter().try_for_each(|path| ranker.save(path))?)
    })?;
    console.clear();
    let pairs = found.links.len();
    console.note(format_args!(
        "wrote {} to {}",
        nettention_events::counted(pairs, "pair"),
        args.out.display()
    ));
    args.page.tell(console);
    tell(&found.notes, console);

    let questions = request.questions.as_deref().unwrap_or_default();
    // Of a plain graph's two checks, the one that fits what was asked.
    let is_lists = found.recall.is_some() && request.is_for_each_source();
    let check = found.precision.filter(|_| !is_lists).map(describe_precision);
    let check = check.or_else(|| found.recall.as_ref().map(describe_recall));
    let is_reused = matches!(with, RankWith::Ranker(_));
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
        Some(check) if is_reused => console.print(format_args!("when the ranker was saved, {check}")),
        Some(check) => console.print(check),
        None => Ok(()),
    }
}

/// What `parse` makes of the table at `path`, if there is one.
fn read<T>(
    path: &Option<PathBuf>,
    network: &Network,
    options: &ReadOptions,
    parse: fn(&Network, &Table) -> Result<T, crate::Error>,
) -> anyhow::Result<Option<T>> {
    let Some(path) = path else { return Ok(None) };
    Ok(Some(parse(network, &network.read_table(path, options)?).with_context(|| path.display().to_string())?))
}

fn write(
    path: &Path,
    links: &[Link],
    graph: &Graph,
    names: Option<&NodeNames>,
    why: bool,
    console: &Console,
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
        ends.chain(edge_type).chain(shown).chain(link.why(graph, &name).filter(|_| why).map(Cow::from))
    };
    console.write_table(path, &header, links.iter().map(row))
}

fn describe_precision(precision: Precision) -> String {
    let Precision { top, nodes, held_out, learned, adamic_adar, distance, chance, used, .. } = precision;
    let among = if precision.sampled { format!(" of {nodes} sampled nodes") } else { String::new() };
    let rankings = [
        (Ranking::Learned, Some(learned)),
        (Ranking::AdamicAdar, Some(adamic_adar)),
        (Ranking::Distance, distance),
    ];
    let rankings =
        rankings.into_iter().filter(|ranking| ranking.1.is_some()).map(|(ranking, share)| (ranking, [share]));
    let lines = lines(None, rankings, [Some(chance)], used);
    format!("precision of the top {top} pairs{among}, with {held_out} edges held out:\n{lines}")
}

fn describe_recall(recall: &Recall) -> String {
    let Recall { top, questions, held_out, used, .. } = *recall;
    let split = match recall.split {
        Split::Moment => "the latest in time, split at one moment",
        Split::OwnHistory => "the latest of each source's own history",
        _ => "at random",
    };
    let rankings = recall
        .rankings
        .iter()
        .map(|line| (line.ranking, [line.precision, line.uncapped_recall, Some(line.recall)]));
    let chance = [recall.chance_precision, recall.chance_uncapped_recall, Some(recall.chance)];
    let lines = lines(Some(["precision", "recall", "capped recall"]), rankings, chance, used);
    format!(
        "the top {top} of {questions} questions, with {held_out} edges held out ({split}):\n{lines}\n\
         capped recall is the hits over the most that {top} suggestions could hit"
    )
}

fn lines<const N: usize>(
    header: Option<[&str; N]>,
    rankings: impl Iterator<Item = (Ranking, [Option<f64>; N])>,
    chance: [Option<f64>; N],
    used: Ranking,
) -> String {
    let name = |ranking: Ranking| {
        if ranking == used && used == Ranking::Learned { "this ranking".into() } else { ranking.to_string() }
    };
    let figures =
        rankings.map(|(ranking, shares)| (name(ranking), shares)).chain([("chance".into(), chance)]);
    let figures = figures.map(|(name, shares)| {
        (name, shares.map(|share| share.map_or("-".into(), |share| format!("{share:.3}"))))
    });
    let rows = header.map(|names| (String::new(), names.map(String::from))).into_iter().chain(figures);
    let mut lines = table::aligned(&Vec::from_iter(
        rows.map(|(name, cells)| [format!("  {name}")].into_iter().chain(cells).collect()),
    ));
    if used != Ranking::Learned {
        lines += &format!("\n\"{used}\" beat the learned ranking, so it ranks the suggestions");
    }
    lines
}
