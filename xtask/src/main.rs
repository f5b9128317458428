//! Reproduces the papers and runs the peer benchmarks. See docs/reproduce.md.

mod bench;
mod cells;
mod files;
#[cfg(test)]
mod layers;
mod page;
mod program;
mod python;
mod reproduce;
mod score;
mod settings;
mod solve;
mod system;
mod tables;
mod tasks;

use std::process::ExitCode;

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
    /// Builds the real prediction and link tasks, and scores a command on them
    Tasks(solve::Args),
    /// Scores `forecast` and `predict` on real databases
    Tables(tables::Args),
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
        Command::Tasks(args) => solve::run(&args),
        Command::Tables(args) => tables::run(&args),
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
