//! Reproduces the papers and runs the peer benchmarks. See docs/reproduce.md.

mod bench;
mod cells;
mod page;
mod python;
mod reproduce;
mod score;
mod settings;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;

/// Reproduces the papers and runs the peer benchmarks.
#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask")]
enum Command {
    /// Runs the experiments of one part of the results and prints it. Finished cells are kept
    Reproduce(Box<reproduce::Args>),
    /// Writes docs/results.md and its figures from the kept cells
    Results(reproduce::PageArgs),
    /// Scores a method with any settings, one line per seed, for choosing settings
    Score(score::Args),
    /// Times the command line against its peers, or on a million nodes
    Bench(bench::Args),
    #[command(flatten)]
    Internal(bench::Internal),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Reproduce(args) => reproduce::run(&args),
        Command::Results(args) => reproduce::write_page(&args),
        Command::Score(args) => score::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Internal(command) => command.run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the repository")
}

fn target_folder() -> PathBuf {
    from_variable("CARGO_TARGET_DIR").unwrap_or_else(|| repository().join("target"))
}

/// The path in an environment variable, if it is set.
fn from_variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Where cells and tables are saved.
fn results_folder(given: Option<&Path>) -> PathBuf {
    given
        .map(Into::into)
        .or_else(|| from_variable("XTASK_RESULTS"))
        .unwrap_or_else(|| repository().join("results"))
}

fn cores() -> u16 {
    std::thread::available_parallelism().map_or(1, |cores| cores.get() as u16)
}

fn create_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))
}

/// Writes a file whole, creating its folder.
fn save(path: &Path, text: &str) -> Result<()> {
    create_folder(path.parent().unwrap_or(path))?;
    Ok(nettention_io::write_whole(path, |file| file.write_all(text.as_bytes()))?)
}

/// Prints to standard output; a reader that has gone away is no error.
fn show(text: &str) {
    let _ = std::io::stdout().write_all(text.as_bytes());
}
