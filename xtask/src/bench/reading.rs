//! Reading a plain edge list, against the release.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use clap::value_parser;

use super::generated::{self, Format};
use super::limits::Limits;
use super::process::{Usage, measure, median};
use crate::program::Ours;

#[derive(clap::Args)]
pub struct Args {
    /// The `nettention` of the release, built with --release
    #[arg(long, value_name = "PATH")]
    released: PathBuf,
    /// The nodes of the generated graph; it has ten times as many edges
    #[arg(long, default_value_t = generated::NODES, value_parser = generated::node_range())]
    nodes: u32,
    /// Runs of each side
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u64).range(1..=100))]
    repeats: u64,
    #[command(flatten)]
    ours: Ours,
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(args.released.is_file(), "{} is not a file", args.released.display());
    let mut ours = args.ours.program()?.command("inspect");
    ours.arg(generated::files(args.nodes, Format::Csv)?.graph);
    let mut released = Command::new(&args.released);
    released.args(ours.get_args());
    let turn = |_| Ok([measure(&ours, args.ours.threads)?, measure(&released, args.ours.threads)?]);
    let turns: Vec<[Usage; 2]> = (0..args.repeats).map(turn).collect::<Result<_>>()?;
    let middle = |figure: fn(&Usage) -> f64| {
        [0, 1].map(|side| median(turns.iter().map(|turn| figure(&turn[side])).collect()))
    };
    let (seconds, bytes) = (middle(|usage| usage.seconds), middle(|usage| usage.peak_bytes));

    let mut limits = Limits::new("");
    limits.timed("inspect", seconds[0], Some(bytes[0]), None);
    limits.timed("inspect, released", seconds[1], Some(bytes[1]), None);
    limits.at_most("Time over the release's", 1.1, seconds[0] / seconds[1]);
    // The ratio is judged as it is printed, since the program's own size is part of the peak.
    limits.at_most("Peak memory over the release's", 1.0, (100.0 * bytes[0] / bytes[1]).round() / 100.0);
    let note = format!("Medians of {} turns on {} edges.", args.repeats, 10 * u64::from(args.nodes));
    limits.report(&args.ours, "bench-reading", &note)
}
