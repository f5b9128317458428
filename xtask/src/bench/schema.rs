//! Reading a database and finding its schema, against pandas' reading of the same files.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::limits::Limits;
use super::process::measure;
use super::{generated, shop};
use crate::program::Ours;
use crate::python::{Python, SCIPY};

#[derive(clap::Args)]
pub struct Args {
    /// Further folders of CSV tables
    #[arg(value_name = "FOLDER")]
    folders: Vec<PathBuf>,
    /// The customers of the larger shop; it has ten times as many orders
    #[arg(long, default_value_t = generated::NODES, value_parser = generated::node_range())]
    customers: u32,
    #[command(flatten)]
    python: Python,
    #[command(flatten)]
    ours: Ours,
}

pub fn run(args: &Args) -> Result<Limits> {
    let (program, mut limits) = (args.ours.program()?, Limits::new(""));
    let mut compare = |name: &str, folder: &Path| -> Result<_> {
        let ours = measure(program.command("schema").arg(folder), args.ours.threads)?;
        limits.ran(&format!("{name}: schema"), &ours, None);
        let mut pandas = args.python.command(SCIPY, "read_tables.py")?;
        let seconds = limits.peer(&format!("{name}: pandas"), pandas.arg(folder), &args.ours)?;
        limits.at_most(&format!("{name}: time over pandas'"), 2.0, ours.seconds / seconds);
        Ok(ours)
    };
    let mut shop = |customers: u32| compare(&format!("{customers} customers"), &shop::folder(customers)?);
    let (small, large) = (shop(args.customers / 10)?, shop(args.customers)?);
    for folder in &args.folders {
        compare(&folder.display().to_string(), folder)?;
    }
    limits.at_most("Time over that on a tenth", 12.0, large.seconds / small.seconds);
    limits.at_most("Peak memory over that on a tenth", 12.0, large.peak_bytes / small.peak_bytes);
    let note = "Our whole process, which also parses dates and follows references, against `read_csv` alone.";
    Ok(limits.named(&args.ours, "bench-schema", note))
}
