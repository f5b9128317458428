//! `links` and `report` on a graph with one large hub, and on a tenth of it.

use std::fmt::Write;

use anyhow::Result;
use nettention_random::stream;
use rand::Rng;

use super::limits::Limits;
use super::process::measure;
use crate::files::{save, target_folder};
use crate::program::Ours;

#[derive(clap::Args)]
pub struct Args {
    /// The edges of the larger hub
    #[arg(long, default_value_t = 20_000, value_parser = clap::value_parser!(u32).range(100..))]
    edges: u32,
    #[command(flatten)]
    ours: Ours,
}

pub fn run(args: &Args) -> Result<Limits> {
    let (program, folder) = (args.ours.program()?, target_folder().join("hubs"));
    let mut limits = Limits::new("");
    for (verb, out) in [("links", "pairs.csv"), ("report", "page.html")] {
        let mut seconds = Vec::new();
        for edges in [args.edges / 10, args.edges] {
            save(&folder.join("edges.csv"), &hub(edges)?)?;
            let mut command = program.command(verb);
            command.arg(folder.join("edges.csv")).arg("--out").arg(folder.join(out));
            let usage = measure(&command, args.ours.threads)?;
            limits.ran(&format!("{verb} with a hub of {edges} edges"), &usage, None);
            seconds.push(usage.seconds);
        }
        limits.at_most(&format!("Time of {verb} over that on a tenth"), 10.0, seconds[1] / seconds[0]);
    }
    Ok(limits.named(&args.ours, "bench-hubs", "Each neighbour of the hub also links to a random other one."))
}

fn hub(edges: u32) -> Result<String> {
    let (mut text, mut rng) = (String::from("source,target\n"), stream(0, "hub", 0));
    for leaf in 0..edges {
        writeln!(text, "hub,n{leaf}\nn{leaf},n{}", (leaf + rng.gen_range(1..edges)) % edges)?;
    }
    Ok(text)
}
