//! The `tasks` command: scores the command line on real tasks, and keeps the scores for the results page.

use anyhow::{Result, ensure};
use clap::value_parser;
use nettention_models::Settings;

use crate::cells::{Cell, Outcome, Record, Store, Verb};
use crate::files::show;
use crate::page::{Page, task_row, task_table};
use crate::program::Ours;
use crate::system::commit;
use crate::tasks::Scorer;

#[derive(clap::Args)]
pub struct Args {
    command: Verb,
    #[command(flatten)]
    scorer: Scorer,
    /// The number of seeds, counted from 0
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u64).range(1..=5))]
    seeds: u64,
    #[command(flatten)]
    ours: Ours,
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(
        args.ours.settings.is_empty(),
        "the tasks report the defaults; no setting is chosen on their answers"
    );
    let (tasks, program) = (args.scorer.tasks(args.command)?, args.ours.program()?);
    let (store, scratch, commit) = (Store::open(&args.ours.folder())?, tempfile::tempdir()?, commit());
    let (none, mut failed) = (Settings::new(), 0);
    for (seed, (name, folder)) in (0..args.seeds).flat_map(|seed| tasks.iter().map(move |task| (seed, task)))
    {
        let mut ours = program.command(args.command.name());
        match args.scorer.score(folder, scratch.path(), &program, ours.args(["--seed", &seed.to_string()])) {
            Ok(scored) => {
                eprintln!("{name}, seed {seed}: {:.3} in {:.1} s", scored.score, scored.seconds);
                let (row, data, task) = task_row(name, args.command);
                let cell = Cell { experiment: row.experiment(&data, task, &none), seed };
                let outcome = Outcome::default().with([("Score", scored.score), ("Chance", scored.chance)]);
                store.add(&Record::new(&cell, outcome, &commit, &Scorer::fingerprint(folder)?))?;
            }
            Err(error) => {
                eprintln!("{name}, seed {seed}: {error:#}");
                failed += 1;
            }
        }
    }
    let store = Store::open(&args.ours.folder())?;
    let mut page = Page::new(&store, None, &none);
    task_table(&mut page, args.command)?;
    show(&page.markdown());
    ensure!(failed == 0, "{failed} runs failed");
    Ok(())
}
