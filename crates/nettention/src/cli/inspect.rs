//! `nettention inspect`

use super::console::printable;
use super::{Console, GraphArgs, table};
use crate::Summary;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nettention inspect cora
  nettention inspect shop/
  nettention inspect edges.csv --nodes people.csv --type zip=categorical --json")]
pub struct Args {
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    graph: GraphArgs,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let network = args.graph.read(&args.graph.options(), console)?;
    if args.json {
        return console.print_json(network.summary());
    }
    let diagram = network.database().map(|opened| format!("{}\n\n", opened.diagram)).unwrap_or_default();
    console.print(diagram + &describe(network.summary()))
}

fn describe(summary: &Summary) -> String {
    let row = |name: &str, value: &dyn ToString| vec![name.to_owned(), value.to_string()];
    let direction = if summary.directed { ", directed" } else { "" };
    let mut counts = vec![
        row("format", &summary.format),
        row("nodes", &summary.nodes),
        row("  without edges", &summary.isolated),
        row("  without attributes", &summary.nodes_without_attributes),
        row(
            "edges",
            &format!(
                "{}, {}{direction}",
                summary.edges,
                if summary.weighted { "weighted" } else { "unweighted" }
            ),
        ),
        row("  loops dropped", &summary.self_loops),
        row("  zero weights dropped", &summary.zero_weights),
        row("  repeats merged", &summary.repeated_edges),
        row("  reversed pairs merged", &summary.reversed_edges),
    ];
    counts.splice(2..2, summary.node_kinds.iter().map(|kind| row(&format!("  {}", kind.name), &kind.nodes)));
    counts.extend(summary.weighted.then(|| row("  total weight", &(summary.total_weight as f32))));
    counts.extend((summary.edge_types > 1).then(|| row("edge types", &summary.edge_types)));
    counts.extend((summary.negative_edges > 0).then(|| row("negative edges", &summary.negative_edges)));
    let columns = &summary.edge_columns;
    let roles = [
        ("source", &columns.source),
        ("target", &columns.target),
        ("weight", &columns.weight),
        ("type", &columns.edge_type),
        ("time", &columns.time),
    ];
    let roles = Vec::from_iter(
        roles.into_iter().filter_map(|(role, column)| Some(format!("{role}: {}", column.as_ref()?))),
    );
    counts.extend((!roles.is_empty()).then(|| row("edge columns", &roles.join(", "))));
    if let Some(label) = &summary.label {
        counts.push(row(
            "label",
            &format!("{}: {} classes on {} nodes", label.name, label.classes, label.labelled),
        ));
    }
    let mut sections = vec![table::aligned(&counts)];
    if !summary.fields.is_empty() {
        let mut fields = vec![["field", "kind", "width"].map(String::from).to_vec()];
        fields.extend(summary.fields.iter().map(|field| {
            vec![field.name.clone(), format!("{:?}", field.kind).to_lowercase(), field.width.to_string()]
        }));
        sections.push(table::aligned(&fields));
    }
    if !summary.notes.is_empty() {
        let level = |note| if summary.warnings.contains(note) { "warning" } else { "note" };
        let notes =
            Vec::from_iter(summary.notes.iter().map(|note| format!("{}: {}", level(note), printable(note))));
        sections.push(notes.join("\n"));
    }
    sections.join("\n\n")
}
