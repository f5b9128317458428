//! `nettention evaluate`

use std::path::PathBuf;

use anyhow::Context;
use nettention_encoding::notes::Wording;
use serde::Serialize;

use super::train::{SettingsArgs, method_name};
use super::{Console, GraphArgs, table};
use crate::Scores;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nettention evaluate cora --method nettention --method smoothed
  nettention evaluate edges.csv --nodes people.csv --label team --json
  nettention evaluate edges.csv --nodes people.csv --label team --vectors theirs.csv")]
pub struct Args {
    /// Score this file instead of training. Its link scores are inflated, since it saw every edge
    #[arg(long, value_name = "VECTORS", conflicts_with_all = ["method", "dim", "config", "set"])]
    vectors: Option<PathBuf>,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    graph: GraphArgs,
    /// A method to score; may repeat [default: nettention]
    #[arg(long, short, value_name = "M", help_heading = "Training")]
    #[arg(value_parser = method_name(), value_delimiter = ',', hide_possible_values = true)]
    method: Vec<String>,
    #[command(flatten)]
    settings: SettingsArgs,
}

#[derive(Serialize)]
struct Row {
    /// The method, or the vectors file.
    name: String,
    dim: usize,
    seed: u64,
    #[serde(flatten)]
    scores: Scores,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let (mut rows, mut failures) = (Vec::new(), Vec::new());
    if let Some(path) = &args.vectors {
        let (name, seed) = (path.display().to_string(), args.settings.seed.unwrap_or_default());
        let network = args.graph.load(console)?;
        let vectors = crate::read_vectors(path)?;
        let scores =
            crate::evaluate_vectors(&network, &vectors, seed, Some(console)).context(name.clone())?;
        rows.push(Row { name, dim: vectors.values().ncols(), seed, scores });
    } else {
        let embedders = args.settings.embedders(&args.method)?;
        let network = args.graph.load(console)?;
        for embedder in embedders {
            // One method's refusal must not cost the others' scores.
            match crate::evaluate(&network, &embedder, Some(console)) {
                Ok(scores) => {
                    rows.push(Row { name: embedder.method, dim: embedder.dim, seed: embedder.seed, scores })
                }
                Err(error @ crate::Error::Eval(nettention_eval::Error::NothingToScore(_))) => {
                    return Err(error.into());
                }
                Err(error) => {
                    failures.push(format!("{}: {}", embedder.method, error.worded(Wording::CommandLine)))
                }
            }
        }
    }
    rows.iter_mut().for_each(|row| row.scores.word_notes(Wording::CommandLine));
    let notes: Vec<&String> = rows.iter().flat_map(|row| &row.scores.notes).collect();
    for (_, note) in notes.iter().enumerate().filter(|(index, note)| !notes[..*index].contains(note)) {
        console.warn(format_args!("warning: {note}"));
    }
    match (rows.is_empty(), args.json) {
        (true, _) => {}
        (false, true) => console.print_json(&serde_json::json!({ "results": rows }))?,
        (false, false) => console.print(as_table(&rows))?,
    }
    anyhow::ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}

/// One line for each row and one for chance, under headings that span the columns of a kind.
fn as_table(rows: &[Row]) -> String {
    let mut lines = vec![vec![String::new()], vec![String::new()]];
    lines.extend(rows.iter().map(|row| vec![row.name.clone()]));
    lines.push(vec!["by chance".into()]);
    let mut column =
        |above: &str, heading: &str, chance: Option<String>, cell: &dyn Fn(&Scores) -> Option<String>| {
            let cells: Vec<_> = rows.iter().map(|row| cell(&row.scores)).collect();
            if cells.iter().any(Option::is_some) {
                let cells = cells.into_iter().chain([chance]).map(|cell| cell.unwrap_or("-".into()));
                lines
                    .iter_mut()
                    .zip([above.into(), heading.into()].into_iter().chain(cells))
                    .for_each(|(line, cell)| line.push(cell));
            }
        };
    let (one, two) = (|a: f64| format!("{a:.3}"), |a: f64, b: f64| format!("{a:.3} / {b:.3}"));
    let chance = rows.iter().find_map(|row| row.scores.chance);
    for (index, share) in nettention_eval::SHARES.iter().enumerate() {
        let commonest = chance.map(|chance| two(chance.micro_f1, chance.macro_f1));
        column(&format!("F1 at {:.0}%", share * 100.0), "micro / macro", commonest, &|scores| {
            scores.classification.get(index).map(|f1| two(f1.micro_f1, f1.macro_f1))
        });
    }
    column("clusters", "NMI", chance.and_then(|chance| chance.nmi).map(one), &|scores| scores.nmi.map(one));
    column("links", "AUC / AP", Some(two(0.5, 0.5)), &|scores| {
        let links = scores.links?;
        Some(two(links.auc, links.ap) + if links.inflated { " (inflated)" } else { "" })
    });
    column("matched", "AUC", Some(one(0.5)), &|scores| scores.links?.matched_auc.map(one));
    table::aligned(&lines)
}
