//! `predict` on a million nodes and `links` for a million users, against FastRP on the same graph.

use std::path::Path;

use anyhow::Result;
use nettention_io::ReadOptions;

use super::generated::{self, COMMUNITIES, Format};
use super::limits::Limits;
use super::process::{MIB, Usage, measure};
use crate::cells::LabelledGraph;
use crate::program::Ours;
use crate::python::{Python, SCIPY};

#[derive(clap::Args)]
pub struct Args {
    /// The nodes, or the users; there are ten times as many edges
    #[arg(long, default_value_t = generated::NODES, value_parser = generated::node_range())]
    nodes: u32,
    #[command(flatten)]
    python: Python,
    #[command(flatten)]
    ours: Ours,
}

const NOTE: &str = "Our whole process against FastRP's fit alone, in SciPy at 128 columns.";

pub fn predict(args: &Args) -> Result<Limits> {
    let (graph, scratch) = (generated::partly_labelled(args.nodes)?, tempfile::tempdir()?);
    let (program, out) = (args.ours.program()?, scratch.path().join("guesses.csv"));
    let mut predict = program.command("predict");
    let usage =
        measure(predict.arg(&graph).args(program.settings()).arg("--out").arg(&out), args.ours.threads)?;

    let whole = generated::files(args.nodes, Format::Npz)?.graph;
    let truth = LabelledGraph::from(nettention_io::read(&whole, &ReadOptions::default())?).labels;
    let (mut right, mut guessed) = (0, 0);
    for row in csv::Reader::from_path(&out)?.into_records() {
        let row = row?;
        if &row[2] == "true" {
            guessed += 1;
            right += u32::from(truth[row[0].parse::<usize>()?] == Some(row[1].parse()?));
        }
    }
    let mut limits = Limits::new("Accuracy");
    let name = format!("predict on {} nodes, a tenth of them labelled", args.nodes);
    limits.ran(&name, &usage, Some(f64::from(right) / f64::from(guessed)));
    args.against_fastrp(&mut limits, &graph, &usage, 30.0, 8.0)?;
    Ok(limits.named(&args.ours, "bench-predict-scale", &format!("{NOTE} Chance is 1 in {COMMUNITIES}.")))
}

pub fn links(args: &Args) -> Result<Limits> {
    let (files, scratch) = (generated::purchases(args.nodes)?, tempfile::tempdir()?);
    let (program, out) = (args.ours.program()?, scratch.path().join("links.csv"));
    let mut links = program.command("links");
    links.arg(&files.edges).arg("--ask").arg(&files.users).args(["--top", "10"]).args(program.settings());
    let usage = measure(links.arg("--out").arg(&out), args.ours.threads)?;

    let (mut fitting, mut suggestions) = (0, 0);
    for row in csv::Reader::from_path(&out)?.into_records() {
        let row = row?;
        suggestions += 1;
        fitting +=
            u32::from(row[0].parse::<usize>()? % COMMUNITIES == row[1].parse::<usize>()? % COMMUNITIES);
    }
    let mut limits = Limits::new("Share of the user's taste");
    limits.ran(
        &format!("links for {} users", args.nodes),
        &usage,
        Some(f64::from(fitting) / f64::from(suggestions)),
    );
    limits.at_most(
        "Suggestions short of ten for each user",
        0.0,
        10.0 * f64::from(args.nodes) - f64::from(suggestions),
    );
    args.against_fastrp(&mut limits, &files.graph, &usage, 20.0, 6.0)?;
    Ok(limits.named(&args.ours, "bench-links-scale", &format!("{NOTE} Chance is 1 in {COMMUNITIES}.")))
}

impl Args {
    fn against_fastrp(
        &self,
        limits: &mut Limits,
        graph: &Path,
        ours: &Usage,
        times: f64,
        gib: f64,
    ) -> Result<()> {
        let seconds =
            limits.peer("FastRP", self.python.command(SCIPY, "fastrp.py")?.arg(graph), &self.ours)?;
        limits.at_most("Time over FastRP's", times, ours.seconds / seconds);
        limits.at_most("Peak GiB", gib, ours.peak_bytes / MIB / 1024.0);
        Ok(())
    }
}
