//! `embed` against the quickest peers, FastRP and Cleora.

use anyhow::Result;

use super::generated::{self, Format};
use super::limits::Limits;
use super::process::measure;
use super::quality::load;
use crate::program::Ours;
use crate::python::{CLEORA, Python, SCIPY};

#[derive(clap::Args)]
pub struct Args {
    /// The nodes of the generated graph; it has ten times as many edges
    #[arg(long, default_value_t = 300_000, value_parser = generated::node_range())]
    nodes: u32,
    #[command(flatten)]
    python: Python,
    #[command(flatten)]
    ours: Ours,
}

pub fn run(args: &Args) -> Result<Limits> {
    let (program, scratch, threads) = (args.ours.program()?, tempfile::tempdir()?, args.ours.threads);
    let (generated, pubmed) =
        (generated::files(args.nodes, Format::Npz)?.graph, scratch.path().join("pubmed.npz"));
    nettention_io::write_graph(&pubmed, &load("pubmed")?.graph, None)?;
    let (mut fastrp, mut cleora) =
        (args.python.command(SCIPY, "fastrp.py")?, args.python.command(CLEORA, "cleora.py")?);
    fastrp.arg(&generated);
    cleora.arg(&pubmed).arg(threads.to_string());
    let on_generated = format!("FastRP on {} nodes", args.nodes);
    let jobs = [
        (&*on_generated, fastrp, &generated, &[("nettention", 4.0), ("smoothed", 0.8)][..]),
        ("Cleora on PubMed", cleora, &pubmed, &[("nettention", 2.0)]),
    ];

    let mut limits = Limits::new("");
    for (name, peer, graph, methods) in jobs {
        let seconds = limits.peer(name, &peer, &args.ours)?;
        for &(method, times) in methods {
            let mut embed = program.command("embed");
            embed
                .arg(graph)
                .args(["--method", method, "--dim", "128", "--out"])
                .arg(scratch.path().join("ours.npz"));
            let ours = measure(&embed, threads)?;
            limits.ran(method, &ours, None);
            limits.at_most(&format!("{method} over {name}"), times, ours.seconds / seconds);
        }
    }
    Ok(limits.named(
        &args.ours,
        "bench-quickest",
        "Our whole process against the peer's fit alone, at 128 columns.",
    ))
}
