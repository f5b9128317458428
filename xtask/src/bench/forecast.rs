//! `forecast` and `predict` on the real databases against the peers' script, and `forecast` on a large shop.

use anyhow::Result;

use super::limits::Limits;
use super::process::measure;
use super::{generated, shop};
use crate::program::Ours;
use crate::python::{LIGHTGBM, Python};
use crate::tables::Chosen;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    chosen: Chosen,
    #[command(flatten)]
    python: Python,
    #[command(flatten)]
    ours: Ours,
}

pub fn run(args: &Args) -> Result<Limits> {
    let (program, scratch, mut limits) = (args.ours.program()?, tempfile::tempdir()?, Limits::new("Score"));
    for task in args.chosen.tasks()? {
        let mut peers = args.python.command(LIGHTGBM, "tables/peers.py")?;
        let peers = measure(peers.arg(&task.folder), args.ours.threads)?;
        limits.ran(&format!("{}: the peers", task.name), &peers, None);
        for (flags, limit) in [(&[][..], 1.0), (&["--quick"], 0.25)] {
            let name = format!("{} {}", task.name, flags.concat());
            let ours = measure(task.command(&program, scratch.path())?.args(flags), args.ours.threads)?;
            limits.ran(name.trim(), &ours, Some(task.score(scratch.path())?));
            limits.at_most(
                &format!("{}: time over the peers'", name.trim()),
                limit,
                ours.seconds / peers.seconds,
            );
        }
    }
    Ok(limits.named(&args.ours, "bench-forecast", "Whole processes. The peers' trees use one thread."))
}

#[derive(clap::Args)]
pub struct ScaleArgs {
    /// The customers of the larger shop; it has ten times as many orders
    #[arg(long, default_value_t = generated::NODES, value_parser = generated::node_range())]
    customers: u32,
    #[command(flatten)]
    ours: Ours,
}

pub fn scale(args: &ScaleArgs) -> Result<Limits> {
    let (program, scratch, mut limits) = (args.ours.program()?, tempfile::tempdir()?, Limits::new(""));
    let mut run = |customers: u32| -> Result<_> {
        let mut command = program.command("forecast");
        command.arg(shop::folder(customers)?).arg("--out").arg(scratch.path().join("out.csv"));
        command.args(["--entity", "customers", "--outcome", "count(orders.*) = 0", "--within", "90d"]);
        let usage = measure(&command, args.ours.threads)?;
        limits.ran(&format!("{customers} customers"), &usage, None);
        Ok(usage)
    };
    let (small, large) = (run(args.customers / 10)?, run(args.customers)?);
    limits.at_most("Time over that on a tenth", 12.0, large.seconds / small.seconds);
    limits.at_most("Peak GiB", 6.0, large.peak_bytes / f64::from(1 << 30));
    Ok(limits.named(&args.ours, "bench-forecast-scale", "Whole processes."))
}
