//! Reading a plain edge list, against the release.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use super::generated::{self, Format};
use super::limits::Limits;
use super::process::measure;
use crate::program::Ours;

#[derive(clap::Args)]
pub struct Args {
    /// The `nettention` of the release, built with --release
    #[arg(long, value_name = "PATH")]
    released: PathBuf,
    /// The nodes of the generated graph; it has ten times as many edges
    #[arg(long, default_value_t = generated::NODES, value_parser = generated::node_range())]
    nodes: u32,
    #[command(flatten)]
    ours: Ours,
}

pub fn run(args: &Args) -> Result<Limits> {
    ensure!(args.released.is_file(), "{} is not a file", args.released.display());
    let mut ours = args.ours.program()?.command("inspect");
    ours.arg(generated::files(args.nodes, Format::Csv)?.graph);
    let mut released = Command::new(&args.released);
    released.args(ours.get_args());
    let (ours, released) = (measure(&ours, args.ours.threads)?, measure(&released, args.ours.threads)?);

    let mut limits = Limits::new("");
    limits.ran("inspect", &ours, None);
    limits.ran("inspect, released", &released, None);
    limits.at_most("Time over the release's", 1.1, ours.seconds / released.seconds);
    // The ratio is judged as it is printed, since the program's own size is part of the peak.
    let memory = (100.0 * ours.peak_bytes / released.peak_bytes).round() / 100.0;
    limits.at_most("Peak memory over the release's", 1.0, memory);
    Ok(limits.named(&args.ours, "bench-reading", &format!("{} edges.", 10 * u64::from(args.nodes))))
}
