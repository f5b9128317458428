//! The default on a million nodes, and on a tenth of that.

use std::process::Command;

use anyhow::Result;
use nettention_io::ReadOptions;

use super::generated::{self, COMMUNITIES, Files, Format, LABEL};
use super::limits::Limits;
use super::process::{MIB, Usage, measure};
use super::quality::micro_f1;
use crate::cells::LabelledGraph;
use crate::files::show;
use crate::program::{Ours, Program};
use crate::python::{Python, SCIPY};

#[derive(clap::Args)]
pub struct Args {
    /// The nodes of the larger graph; it has ten times as many edges
    #[arg(long, default_value_t = generated::NODES, value_parser = generated::node_range())]
    nodes: u32,
    #[arg(long, default_value = "npz", help = "How the graphs are stored")]
    format: Format,
    /// Write the files, print their paths, and stop
    #[arg(long)]
    pub generate_only: bool,
    /// Leave out `nettention links` on the larger graph
    #[arg(long)]
    no_links: bool,
    #[command(flatten)]
    python: Python,
    #[command(flatten)]
    ours: Ours,
}

impl Args {
    fn files(&self) -> Result<[Files; 2]> {
        Ok([generated::files(self.nodes / 10, self.format)?, generated::files(self.nodes, self.format)?])
    }

    pub fn generate(&self) -> Result<()> {
        for Files { graph, table } in self.files()? {
            [graph].into_iter().chain(table).for_each(|path| show(&format!("{}\n", path.display())));
        }
        Ok(())
    }
}

pub fn run(args: &Args) -> Result<Limits> {
    let (sizes, files) = ([args.nodes / 10, args.nodes], args.files()?);
    let program = args.ours.program()?;
    let mut limits = Limits::new("Micro-F1 10%");
    let (small, quality) = embed(&program, &files[0])?;
    limits.ran(&format!("embed on {} nodes", sizes[0]), &small, Some(quality));
    let (large, quality) = embed(&program, &files[1])?;
    limits.ran(&format!("embed on {} nodes", sizes[1]), &large, Some(quality));

    limits.at_most("Time of embed over that on a tenth", 12.0, large.seconds / small.seconds);
    limits.at_most("Minutes of embed", 5.0, large.seconds / 60.0);
    limits.at_most("Peak GiB of embed", 4.0, large.peak_bytes / MIB / 1024.0);
    limits.at_most(
        &format!("Share of nodes put in the wrong one of {COMMUNITIES} communities"),
        0.1,
        1.0 - quality,
    );
    if matches!(args.format, Format::Npz) {
        let (graph, mut clusters) = (&files[1].graph, program.command("clusters"));
        clusters.arg(graph).arg("--vectors").arg(graph.with_file_name("vectors.npz"));
        let clusters =
            measure(clusters.arg("--out").arg(graph.with_file_name("clusters.csv")), args.ours.threads)?;
        limits.ran("clusters from those vectors", &clusters, None);
        let seconds =
            limits.peer("FastRP", args.python.command(SCIPY, "fastrp.py")?.arg(graph), &args.ours)?;
        limits.at_most("Time of clusters over FastRP's", 4.0, clusters.seconds / seconds);
    }
    if !args.no_links {
        let mut links = command(&program, "links", &files[1]);
        let links =
            measure(links.arg("--out").arg(files[1].graph.with_file_name("links.csv")), args.ours.threads)?;
        limits.ran(&format!("links on {} nodes", sizes[1]), &links, None);
        limits.at_most("Time of links over that of embed", 3.0, links.seconds / large.seconds);
        limits.at_most("Peak memory of links over that of embed", 1.0, links.peak_bytes / large.peak_bytes);
    }
    Ok(limits.named(
        &args.ours,
        "bench-scale",
        &format!("At --dim 128.{}", serial_share(&large, args.ours.threads)),
    ))
}

/// Amdahl's law, taking every idle moment of a thread as serial work of another.
fn serial_share(run: &Usage, threads: u16) -> String {
    let (threads, work) = (f64::from(threads), run.busy_seconds);
    let share = (threads * run.seconds - work) / (threads - 1.0) / work;
    let on_32 = work * (share + (1.0 - share) / 32.0);
    match threads > 1.0 {
        true => format!(
            " Of the larger embed's {work:.0} seconds of work, {:.0}% is serial: 32 cores would take {on_32:.0} seconds or more.",
            100.0 * share
        ),
        false => String::new(),
    }
}

fn command(program: &Program, name: &str, files: &Files) -> Command {
    let mut command = program.command(name);
    command.arg(&files.graph).args(["--dim", "128"]).args(program.settings());
    if let Some(table) = &files.table {
        command.arg("--nodes").arg(table).args(["--label", LABEL]);
    }
    command
}

/// What the run used, and how well its vectors tell the communities.
fn embed(program: &Program, files: &Files) -> Result<(Usage, f64)> {
    let vectors = files.graph.with_file_name("vectors.npz");
    let usage =
        measure(command(program, "embed", files).arg("--out").arg(&vectors), program.options.threads)?;
    let mut options = ReadOptions::default();
    options.nodes.extend(files.table.clone());
    options.label = files.table.as_ref().map(|_| LABEL.into());
    let labelled = LabelledGraph::from(nettention_io::read(&files.graph, &options)?);
    Ok((usage, micro_f1(&labelled, &vectors, &[0.1], 0)?))
}
