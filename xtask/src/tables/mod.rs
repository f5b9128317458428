//! The `tables` command: forecasts and row predictions on real databases, scored on answers that they never read.

mod attention;
mod gains;
mod neighbours;
mod task;

use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;
use nettention_models::Settings;
pub use task::{Task, known};

use crate::cells::{Cell, Outcome, Record, Store, Verb};
use crate::files::show;
use crate::page::{Page, databases_table, task_row};
use crate::program::Ours;
use crate::system::commit;

/// The databases, and which of their tasks to run.
#[derive(clap::Args)]
pub struct Chosen {
    /// The folder that xtask/peers/tables/make_tables.py wrote
    #[arg(value_name = "FOLDER")]
    folder: PathBuf,
    /// Such as retail/churn [default: all]
    #[arg(value_name = "TASK")]
    tasks: Vec<String>,
}

impl Chosen {
    pub fn tasks(&self) -> Result<Vec<Task>> {
        let all = Vec::from_iter(known().into_iter().map(|known| known.task));
        if self.tasks.is_empty() { &all } else { &self.tasks }
            .iter()
            .map(|name| Task::load(&self.folder, name))
            .collect()
    }
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    chosen: Chosen,
    /// The number of seeds
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u64).range(1..=5))]
    seeds: u64,
    /// Print what each learner and each further kind of feature gains in the forecasts' backtests, on seeds from 100 up
    #[arg(long)]
    gains: bool,
    #[command(flatten)]
    ours: Ours,
}

pub fn run(args: &Args) -> Result<()> {
    let tasks = args.chosen.tasks()?;
    if args.gains {
        return args.ours.report("gains", &gains::table(&tasks, args.seeds)?.markdown());
    }
    let (store, scratch, none) = (Store::open(&args.ours.folder())?, tempfile::tempdir()?, Settings::new());
    let program = args.ours.program()?;
    for (seed, task) in (0..args.seeds).flat_map(|seed| tasks.iter().map(move |task| (seed, task))) {
        let mut command = task.command(&program, scratch.path())?;
        let printed = crate::system::output_of(command.args(["--json", "--seed", &seed.to_string()]))?;
        let (score, printed) = (task.score(scratch.path())?, task.printed(&printed)?);
        eprintln!("{}, seed {seed}: {score:.3}, printed {printed:.3}", task.name);
        let (row, data, kind) = task_row(&task.name, Verb::Predict);
        let cell = Cell { experiment: row.experiment(&data, kind, &none), seed };
        let outcome = Outcome::default().with([("Score", score), ("Printed", printed)]);
        store.add(&Record::new(&cell, outcome, &commit(), &task.fingerprint()?))?;
    }
    let store = Store::open(&args.ours.folder())?;
    let mut page = Page::new(&store, None, &none);
    databases_table(&mut page)?;
    show(&page.markdown());
    Ok(())
}
