//! `nettention clusters`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use nettention_clusters::{Cluster, Clusters, Mark, Quality, Verdict};
use nettention_events::excerpt;
use serde_json::{Value, json};

use super::page::PageArgs;
use super::{Console, GraphArgs, TrainArgs, extension, table};
use crate::{ClusterOptions, Model, NodeNames, ReportOptions};

/// The terminal shows this many clusters, and this many of each one's marks, members and ties.
const PRINTED_CLUSTERS: usize = 30;
const PRINTED_ITEMS: usize = 4;
const PRINTED_CHARACTERS: usize = 60;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nettention clusters cora --out clusters.csv
  nettention clusters edges.csv --nodes people.csv --out clusters.csv --count 5 --show name
  nettention clusters shop/ --entity customers --out segments.csv --report segments.html
  nettention clusters edges.csv --nodes people.csv --out clusters.csv --vectors vectors.csv --json")]
pub struct Args {
    /// Where each node's cluster and fit go: .csv or .tsv
    #[arg(long, short, value_name = "CLUSTERS.csv")]
    out: PathBuf,
    /// The number of clusters [default: chosen for the graph]
    #[arg(long, short = 'k', value_name = "K")]
    count: Option<NonZeroUsize>,
    /// The kind of node, the table or the column of ids to group [default: the kind that acts, such as customers]
    #[arg(long, value_name = "KIND|TABLE|COLUMN")]
    entity: Option<String>,
    /// Use a model saved by `embed --model` instead of training
    #[arg(long, value_name = "FILE", conflicts_with_all = ["method", "dim", "config", "set", "vectors"])]
    model: Option<PathBuf>,
    /// Use this file instead of training
    #[arg(long, value_name = "VECTORS", conflicts_with_all = ["method", "dim", "config", "set"])]
    vectors: Option<PathBuf>,
    /// A column of the node table that names the nodes, here and in the file
    #[arg(long, value_name = "COLUMN")]
    show: Option<String>,
    /// Print the descriptions as JSON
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
    inputs.extend(args.model.iter().chain(&args.vectors).map(PathBuf::as_path));
    args.graph.check_outputs(&Vec::from_iter([&*args.out].into_iter().chain(args.page.path()?)), &inputs)?;
    let model = args.model.as_ref().map(Model::load).transpose()?;
    let mut reading = args.graph.options();
    (reading.keep_table, reading.keep_edges, reading.entity) = (true, true, args.entity.clone());
    let reading = model.iter().fold(reading, |reading, model| model.read_options(reading));
    let network = args.graph.load_with(&reading, console)?;
    let shown = args.show.as_deref().map(|column| network.names(column)).transpose()?;
    let names = shown.or_else(|| network.likely_names());
    let options = ClusterOptions { count: args.count.map(NonZeroUsize::get), entity: args.entity, names };
    options.check(&network)?;

    let vectors = match (&model, &args.vectors) {
        (Some(model), _) => model.apply(&network, Some(console))?,
        (None, Some(path)) => crate::read_vectors(path)?,
        (None, None) => embedder.fit_with(&network, Some(console), None)?.vectors,
    };
    let found = crate::clusters_vectors(&network, &vectors, &options, embedder.seed, Some(console))?;
    let about = ReportOptions { names: options.names.clone(), ..ReportOptions::new(args.graph.name()) };
    let page = || crate::report_clusters(&network, &vectors, &found, &about, Some(console));
    let (graph, page) = (network.graph(), args.page.is_wanted().then(page).transpose()?);
    let id = |node| if options.entity.is_some() { graph.given_id(node) } else { graph.ids().name(node) };
    nettention_system::together(|| {
        write(&args.out, &id, &found, options.names.as_ref().filter(|_| args.show.is_some()))?;
        args.page.write(page.as_deref())
    })?;
    console.clear();
    args.page.tell(console);
    let count = found.clusters.len();
    let plural = if count == 1 { "" } else { "s" };
    console.note(format_args!("wrote {count} cluster{plural} of {} to {}", found.noun(), args.out.display()));
    warn(&found, options.count, console);
    if args.json {
        return console.print_json(&as_json(&id, &found));
    }
    let name = |node| NodeNames::or_id(options.names.as_ref(), graph, node);
    console.print(describe(&found, &|node| excerpt(&name(node), PRINTED_CHARACTERS)))
}

fn write<'a>(
    path: &Path,
    id: &dyn Fn(u32) -> &'a str,
    found: &Clusters,
    shown: Option<&NodeNames>,
) -> anyhow::Result<()> {
    let mut header = vec!["id", "cluster", "fit", "cluster_name"];
    let is_taken = |column: &str| header.iter().any(|own| own.eq_ignore_ascii_case(column));
    let added = shown
        .map(|shown| format!("{}{}", if is_taken(shown.column()) { "node_" } else { "" }, shown.column()));
    header.extend(added.as_deref());
    let row = |(at, &node): (usize, &u32)| {
        let (cluster, fit) = (found.of_nodes[at], found.fit[at]);
        let name = found.clusters[cluster as usize].name.clone();
        let shown = shown.map(|shown| shown.of(node).into_owned());
        [id(node).into(), cluster.to_string(), format!("{fit:.3}"), name].into_iter().chain(shown)
    };
    Ok(nettention_io::write_table(path, &header, found.nodes.iter().enumerate().map(row))?)
}

fn warn(found: &Clusters, wanted: Option<usize>, console: &Console) {
    let (verdict, count) = (found.evidence.verdict, found.clusters.len());
    match (verdict, wanted) {
        (Verdict::Communities, _) | (_, Some(1)) => {}
        (Verdict::Segments, _) => console.warn(format_args!("note: {verdict}")),
        (Verdict::NoGroups, None) => console.warn(format_args!(
            "warning: {verdict}. All nodes are in cluster 0; --count K divides them anyway"
        )),
        _ => console.warn(format_args!("warning: {verdict}")),
    }
    if let Some(natural) = found.evidence.natural_count {
        console.note(format_args!("note: without --count it finds {natural} groups"));
    }
    if let Some(wanted) = wanted.filter(|&wanted| wanted > count) {
        console.warn(format_args!("warning: the vectors differ too little for {wanted} clusters"));
    }
}

fn as_json<'a>(id: &dyn Fn(u32) -> &'a str, found: &Clusters) -> Value {
    let entry = |(at, cluster): (usize, &Cluster)| {
        let mut entry = json!(cluster);
        entry["cluster"] = at.into();
        entry["typical"] = cluster.typical.iter().map(|&node| id(node)).collect();
        entry
    };
    let clusters: Vec<Value> = found.clusters.iter().enumerate().map(entry).collect();
    json!({ "count": clusters.len(), "entity": found.entity, "evidence": found.evidence, "clusters": clusters })
}

fn describe(found: &Clusters, name: &dyn Fn(u32) -> String) -> String {
    let printed = found.clusters.iter().take(PRINTED_CLUSTERS).enumerate();
    let mut parts: Vec<String> =
        printed.map(|(at, cluster)| describe_one(at, cluster, &found.noun(), name)).collect();
    if found.clusters.len() > PRINTED_CLUSTERS {
        parts.push(format!("--json describes all {} clusters", found.clusters.len()));
    }
    let Quality { modularity, chance_modularity, fit, chance_fit, .. } = found.evidence;
    let beside = |name: &str, value, chance| {
        vec![name.into(), format!("{value:.3}"), format!("by chance {chance:.3}")]
    };
    parts.push(table::aligned(&[
        beside("modularity", modularity, chance_modularity),
        beside("mean fit", fit, chance_fit),
    ]));
    parts.join("\n\n")
}

fn describe_one(at: usize, cluster: &Cluster, noun: &str, name: &dyn Fn(u32) -> String) -> String {
    let listed = |items: Vec<String>| items[..items.len().min(PRINTED_ITEMS)].join(", ");
    let mark =
        |mark: &Mark| format!("{mark}: {:.0}%, elsewhere {:.0}%", 100.0 * mark.share, 100.0 * mark.elsewhere);
    let mut lines =
        vec![format!("cluster {at}: {} ({} {noun}, fit {:.2})", cluster.name, cluster.size, cluster.fit)];
    lines.extend(cluster.marks.iter().take(PRINTED_ITEMS).map(|own| format!("  {}", mark(own))));
    lines.push(format!("  typical: {}", listed(cluster.typical.iter().map(|&node| name(node)).collect())));
    let ties = cluster.ties.iter().map(|tie| format!("{} to cluster {}", tie.edges, tie.cluster));
    let inside = format!("{} inside", cluster.edges_inside);
    if cluster.edges_inside > 0 || !cluster.ties.is_empty() {
        lines.push(format!("  edges: {}", listed([inside].into_iter().chain(ties).collect())));
    }
    table::aligned(&lines.into_iter().map(|line| vec![line]).collect::<Vec<_>>())
}
