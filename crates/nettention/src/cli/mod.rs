//! The `nettention` command. Each subcommand checks its outputs, calls the library and prints.

mod apply;
mod classify;
mod clusters;
mod console;
mod data;
mod embed;
mod evaluate;
mod extension;
mod forecast;
mod forecast_summary;
mod graph;
mod inspect;
mod interrupt;
mod label_columns;
mod links;
mod memory;
mod methods;
mod outputs;
mod page;
mod predict;
mod predict_summary;
mod report;
mod schema;
mod similar;
mod table;
mod train;

use std::ffi::OsString;

use clap::{CommandFactory, Parser};
use console::Console;
use graph::GraphArgs;
pub use memory::Allocator;
use nettention_encoding::notes::Wording;
use train::TrainArgs;

use crate::Error;

/// Forecasts, predictions, recommendations and groups from joined tables, or from a network whose nodes carry attributes.
#[derive(Parser)]
#[command(name = "nettention", bin_name = "nettention", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// The number of threads; results do not depend on it [default: one a core]
    #[arg(long, value_name = "T", global = true, help_heading = "Running")]
    threads: Option<usize>,
    /// No progress and no notes, only warnings and errors
    #[arg(long, short, global = true, help_heading = "Running")]
    quiet: bool,
}

const EXAMPLES: &str = "\
What will happen?
  nettention forecast shop/ --entity customers --outcome \"count(orders.*)=0\" --within 90d --out leaving.csv
What is missing here?
  nettention predict shop/ --label payments.fraud --out guesses.csv
What should I recommend?
  nettention links purchases.csv --each --top 3 --out next.csv
Which groups are there?
  nettention clusters shop/ --entity customers --out segments.csv
One vector for each node, for a model of your own:
  nettention embed edges.csv --nodes people.csv --out vectors.csv

Exit status: 0 done, 1 bad input or failure, 2 wrong usage.";

#[derive(clap::Subcommand)]
enum Command {
    /// Forecast an outcome from dated tables: who will leave, or how much they will spend
    Forecast(forecast::Args),
    /// Fill in the blanks of a --label column of classes, numbers or tags, and say how well and why
    Predict(predict::Args),
    /// Recommend: suggest new edges, and measure the precision of the suggestions
    Links(links::Args),
    /// Find the groups, and describe each
    Clusters(clusters::Args),
    /// Find the keys, references and times of a database's tables
    Schema(schema::Args),
    /// Show what was understood of the files, without training
    Inspect(inspect::Args),
    /// Write one HTML page with a summary, a map of the nodes, their groups and scores
    Report(report::Args),
    /// Learn one vector per node
    Embed(embed::Args),
    /// Embed a changed or different graph with a saved model, without training
    Apply(apply::Args),
    /// List the nodes whose vectors are nearest to one node's
    Similar(similar::Args),
    /// Fill in the blanks of a --label column with a linear model on the vectors alone
    Classify(classify::Args),
    /// Score methods, or a vectors file from any tool
    Evaluate(evaluate::Args),
    /// List the methods, or the settings of one
    Methods(methods::Args),
    /// Print a shell's completion script
    #[command(
        after_help = "Examples:\n  source <(nettention completions bash)\n  nettention completions zsh > ~/.zfunc/_nettention"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Command {
    fn run(self, console: &Console) -> anyhow::Result<()> {
        match self {
            Self::Forecast(args) => forecast::run(args, console),
            Self::Embed(args) => embed::run(args, console),
            Self::Inspect(args) => inspect::run(args, console),
            Self::Schema(args) => schema::run(args, console),
            Self::Evaluate(args) => evaluate::run(args, console),
            Self::Apply(args) => apply::run(args, console),
            Self::Similar(args) => similar::run(args, console),
            Self::Links(args) => links::run(args, console),
            Self::Predict(args) => predict::run(args, console),
            Self::Classify(args) => classify::run(args, console),
            Self::Clusters(args) => clusters::run(args, console),
            Self::Report(args) => report::run(args, console),
            Self::Methods(args) => methods::run(args, console),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "nettention", &mut script);
                console.print_whole(String::from_utf8(script)?.trim_end())
            }
        }
    }
}

/// Runs the command line `args`, whose first item is the program's name, and returns the exit status.
///
/// It takes over the process's handling of signals and of a lack of memory, and ends the process on those.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let args = Vec::from_iter(args.into_iter().map(Into::into));
    let Arguments { command, threads, quiet } = match Arguments::try_parse_from(&args) {
        Ok(arguments) => arguments,
        Err(usage) => return data::report_usage(&usage, &args),
    };
    interrupt::listen();
    memory::watch();
    hush_decoders();
    let console = Console::new(quiet);
    let outcome = crate::resources::with_own_threads(threads, || command.run(&console))
        .unwrap_or_else(|error| Err(error.into()));
    console.clear();
    let status = outcome.map_or_else(|error| report_failure(&error, &args, &console), |()| 0);
    interrupt::end_if_requested();
    status
}

/// Two decoders panic on some damaged files. The readers turn that into a message, which should stand alone.
fn hush_decoders() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let source = panic.location().map_or("", |place| place.file());
        let is_decoder = |folder: &str| folder.starts_with("parquet-") || folder.starts_with("calamine-");
        if !source.split(['/', '\\']).any(is_decoder) {
            usual(panic);
        }
    }));
}

fn report_failure(error: &anyhow::Error, args: &[OsString], console: &Console) -> u8 {
    // The libraries' messages already hold their causes.
    let worded = |cause: &(dyn std::error::Error + 'static)| match (
        cause.downcast_ref::<Error>(),
        cause.downcast_ref::<nettention_io::Error>(),
    ) {
        (Some(error), _) => error.worded(Wording::CommandLine),
        (_, Some(error)) => error.worded(Wording::CommandLine),
        _ => cause.to_string(),
    };
    let add = |message: String, cause: String| {
        if message.contains(&cause) { message } else { message + ": " + &cause }
    };
    let message = error.chain().map(worded).reduce(add).unwrap_or_default();
    console.warn(format_args!("error: {}", data::without_passwords(message, args)));
    if error.downcast_ref().is_some_and(Error::is_usage) { 2 } else { 1 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_examples_that_parse() {
        let root = Arguments::command();
        root.clone().debug_assert();
        for command in root.get_subcommands().chain([&root]) {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<&str> = help.lines().filter(|line| line.starts_with("  nettention ")).collect();
            assert!(!examples.is_empty(), "{} has no example", command.get_name());
            for example in examples {
                let words = example.split_whitespace().take_while(|word| ![">", "#"].contains(word));
                if let Err(error) = Arguments::try_parse_from(words) {
                    panic!("{example}: {error}");
                }
            }
        }
    }
}
