//! The `bench` command: our whole process against a peer's fit alone, in turns on the same threads.

mod forecast;
mod generated;
mod history;
mod hubs;
mod jobs;
mod limits;
mod million;
mod process;
mod quality;
mod quickest;
mod reading;
mod scale;
mod schema;
mod shop;
mod tasks;
mod text;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use nettention_eval::SHARES;

use self::limits::Limits;
use self::quality::{load, scores};
use crate::files::show;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(flatten)]
    jobs: jobs::Args,
    /// The turns of each side. A figure that is published needs three
    #[arg(long, global = true, default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..=100))]
    repeats: u64,
    #[command(subcommand)]
    other: Option<Other>,
}

#[derive(clap::Subcommand)]
enum Other {
    /// Time, memory and community recovery on a generated graph and on a tenth of it
    Scale(scale::Args),
    /// `embed` against FastRP and Cleora
    Quickest(quickest::Args),
    /// The text encoder against ONNX Runtime
    Text(text::Args),
    /// Reading ten million plain edges, against the release
    Reading(reading::Args),
    /// `schema` on a shop of ten million orders and on a tenth of it, against pandas' reading
    Schema(schema::Args),
    /// `forecast` and `predict` on the real databases, against the Python peers
    Forecast(forecast::Args),
    /// `forecast` on a shop of ten million orders and on a tenth of it
    ForecastScale(forecast::ScaleArgs),
    /// History features at many cut-offs, against DuckDB and Featuretools
    History(history::Args),
    /// `predict` on the real tasks, against `embed` and the Python peers
    Predict(tasks::Args),
    /// `links` on the real tasks, against the Python peers
    Links(tasks::Args),
    /// `predict` on a million nodes with 100,000 labels, against FastRP
    PredictScale(million::Args),
    /// Ten suggestions for each of a million users, against FastRP
    LinksScale(million::Args),
    /// `links` and `report` with a hub of 20,000 edges, against one of 2,000
    Hubs(hubs::Args),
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
    let other = match &args.other {
        None => return jobs::run(&args.jobs, args.repeats),
        Some(Other::Scale(args)) if args.generate_only => return args.generate(),
        Some(other) => other,
    };
    let turn = |_| match other {
        Other::Scale(args) => scale::run(args),
        Other::Quickest(args) => quickest::run(args),
        Other::Text(args) => text::run(args),
        Other::Reading(args) => reading::run(args),
        Other::Schema(args) => schema::run(args),
        Other::Forecast(args) => forecast::run(args),
        Other::ForecastScale(args) => forecast::scale(args),
        Other::History(args) => history::run(args),
        Other::Predict(args) => tasks::predict(args),
        Other::Links(args) => tasks::links(args),
        Other::PredictScale(args) => million::predict(args),
        Other::LinksScale(args) => million::links(args),
        Other::Hubs(args) => hubs::run(args),
    };
    Limits::report(&(0..args.repeats).map(turn).collect::<Result<Vec<_>>>()?)
}
