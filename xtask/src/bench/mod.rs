//! The `bench` command: our whole process against a peer's fit alone, in turns on the same threads.

mod generated;
mod jobs;
mod process;
mod scale;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use clap::value_parser;
use ndarray::Axis;
use nettention_eval::{F1, SHARES, classification};

use crate::cells::{Data, Network, Sources};
use crate::python::{Python, output_of};
use crate::{repository, results_folder, save, show, target_folder};

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    /// The comparisons to run [default: all]
    #[arg(value_name = "JOB", value_parser = PossibleValuesParser::new(jobs::names()))]
    jobs: Vec<String>,
    /// Runs of each side, with the seeds 0, 1, ... [default: up to 5, but no new one after 15 seconds]
    #[arg(long, value_parser = value_parser!(u64).range(1..=100))]
    repeats: Option<u64>,
    /// The nodes of the generated graph that `csv` reads; it has ten times as many edges
    #[arg(long, default_value_t = generated::NODES, value_parser = generated::node_range())]
    nodes: u32,
    #[command(flatten)]
    python: Python,
    #[command(flatten)]
    ours: Ours,
    #[command(subcommand)]
    other: Option<Other>,
}

#[derive(clap::Subcommand)]
enum Other {
    /// Time, memory and community recovery on a generated graph and on a tenth of it
    Scale(scale::Args),
}

/// How our command line is run.
#[derive(clap::Args)]
struct Ours {
    /// Threads for every timed process
    #[arg(long, default_value_t = 2, value_parser = value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// A built `nettention` to time, in place of a release build of this repository
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    /// A further setting for every run of the method NETTENTION
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<String>,
    /// Where the table is saved [default: $XTASK_RESULTS, or results/ in the repository]
    #[arg(long, value_name = "FOLDER")]
    results: Option<PathBuf>,
}

/// Steps that `bench` runs in a process of their own.
#[derive(clap::Subcommand)]
pub enum Internal {
    /// Runs a command, then prints its seconds and peak bytes
    #[command(hide = true)]
    Watch {
        #[arg(last = true, required = true)]
        command: Vec<OsString>,
    },
    /// Runs the classification protocol and prints Micro-F1 and Macro-F1 at each share
    #[command(hide = true)]
    Classify { data: String, vectors: PathBuf, seed: u64 },
}

impl Internal {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Watch { command } => process::watch(&command),
            Self::Classify { data, vectors, seed } => {
                for f1 in scores(&load(&data)?, &vectors, &SHARES, seed)? {
                    show(&format!("{}\n{}\n", f1.micro, f1.macro_));
                }
                Ok(())
            }
        }
    }
}

pub fn run(args: &Args) -> Result<()> {
    match &args.other {
        Some(Other::Scale(args)) => scale::run(args),
        None => jobs::run(args),
    }
}

/// Our command line, built and ready.
struct Program<'a> {
    path: PathBuf,
    options: &'a Ours,
}

impl Ours {
    /// Prints `text` and saves it.
    fn report(&self, name: &str, text: &str) -> Result<()> {
        show(text);
        save(&results_folder(self.results.as_deref()).join(name).with_extension("md"), text)
    }

    fn program(&self) -> Result<Program<'_>> {
        let built =
            || target_folder().join("release/nettention").with_extension(std::env::consts::EXE_EXTENSION);
        if self.binary.is_none() {
            let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
            cargo.args(["build", "--release", "--package", "nettention", "--manifest-path"]);
            output_of(cargo.arg(repository().join("Cargo.toml"))).context("cannot build the command line")?;
        }
        let path = self.binary.clone().unwrap_or_else(built);
        ensure!(path.is_file(), "{} is not a file", path.display());
        Ok(Program { path, options: self })
    }
}

impl Program<'_> {
    fn command(&self, name: &str) -> Command {
        let mut command = Command::new(&self.path);
        command.args([name, "--quiet", "--threads", &self.options.threads.to_string()]);
        command
    }

    fn settings(&self) -> impl Iterator<Item = &str> {
        self.options.settings.iter().flat_map(|setting| ["--set", setting])
    }
}

fn load(name: &str) -> Result<Network> {
    Sources::default().load(&Data::named(name), 0)
}

fn micro_f1(network: &Network, file: &Path, shares: &[f64], seed: u64) -> Result<f64> {
    Ok(scores(network, file, shares, seed)?.iter().map(|f1| f1.micro).sum::<f64>() / shares.len() as f64)
}

/// The F1 at each of `shares` of the vectors in a file, matched to the graph by id.
fn scores(network: &Network, file: &Path, shares: &[f64], seed: u64) -> Result<Vec<F1>> {
    let (vectors, ids) = (nettention_io::read_vectors(file)?, network.graph.ids());
    let row = |node| vectors.ids().index(ids.name(node)).map(|row| row as usize);
    let rows: Option<Vec<usize>> = (0..ids.len() as u32).map(row).collect();
    let vectors = vectors.values().select(Axis(0), &rows.context("a node has no vector")?);
    shares.iter().map(|&share| Ok(classification(vectors.view(), &network.labels, share, seed)?)).collect()
}

fn verdict(met: bool) -> &'static str {
    if met { "yes" } else { "no ▼" }
}
