//! Runs the cells that are not finished yet.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use clap::value_parser;

use super::cell::Cell;
use super::data::{Data, LabelledGraph, Sources};
use super::measure::Measurer;
use super::record::Record;
use super::store::Store;
use super::supervised::NoPython;
use crate::python::Python;
use crate::system::{commit, cores};

/// Each job holds a fit in memory.
const MOST_JOBS: u16 = 8;

/// How much of the machine a run may take.
#[derive(clap::Args)]
pub struct Budget {
    /// Threads in all
    #[arg(long, default_value_t = cores(), value_parser = value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// Cells to run side by side; with more than one, seconds are not reported [default: 1 on one graph,
    /// otherwise one a thread, up to 8]
    #[arg(long, value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Start no cell after so many minutes. The main results run first
    #[arg(long, value_parser = minutes)]
    minutes: Option<Duration>,
}

impl Budget {
    /// A lone cell leaves cores idle between its large products, but only a lone cell can be timed.
    fn side_by_side(&self, timed: bool) -> usize {
        self.jobs.unwrap_or(if timed { 1 } else { self.threads.min(MOST_JOBS) }).into()
    }
}

fn minutes(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(60.0 * text.parse::<f64>()?)?)
}

pub struct Runner<'a> {
    store: &'a Store,
    /// Each graph with its fingerprint, by data and seed.
    graphs: BTreeMap<(Data, u64), (LabelledGraph, String)>,
    /// Each job is a cell, or a cell and its starred variant, with its turn.
    jobs: Vec<(u8, Vec<Cell>)>,
}

impl<'a> Runner<'a> {
    /// Reads every graph first, so that a missing one stops the run at once. With `rerun`, finished cells
    /// run too.
    pub fn plan(wanted: &[(u8, Cell)], sources: &Sources, store: &'a Store, rerun: bool) -> Result<Self> {
        let mut runner = Self { store, graphs: BTreeMap::new(), jobs: Vec::new() };
        for (turn, cell) in wanted {
            if let Entry::Vacant(slot) = runner.graphs.entry(graph_key(cell)) {
                let labelled = sources.load(&cell.experiment.data, cell.seed)?;
                let fingerprint = labelled.fingerprint();
                slot.insert((labelled, fingerprint));
            }
            if !rerun && store.is_finished(cell, &runner.graphs[&graph_key(cell)].1) {
                continue;
            }
            let plain = cell.experiment.method.strip_suffix('*').map(|method| {
                let mut plain = cell.clone();
                plain.experiment.method = method.into();
                plain
            });
            match runner.jobs.iter_mut().find(|(_, job)| Some(&job[0]) == plain.as_ref()) {
                Some((_, job)) => job.push(cell.clone()),
                None => runner.jobs.push((*turn, vec![cell.clone()])),
            }
        }
        // Within a turn, this order finishes the most cells of a table soonest.
        let size = |cell: &Cell| runner.graphs[&graph_key(cell)].0.graph.node_count();
        runner.jobs.sort_by_key(|(turn, job)| (*turn, job[0].seed, size(&job[0])));
        Ok(runner)
    }

    pub fn pending(&self) -> impl Iterator<Item = &Cell> {
        self.jobs.iter().flat_map(|(_, job)| job)
    }

    /// Returns the number of cells that failed; a method's refusal of a graph and a missing Python are not failures.
    pub fn run(&self, budget: &Budget, timed: bool, python: &Python) -> Result<usize> {
        let (threads, side_by_side) = (usize::from(budget.threads), budget.side_by_side(timed));
        let (began, limit) = (Instant::now(), budget.minutes.unwrap_or(Duration::MAX));
        let (next, ended, failed) = (AtomicUsize::new(0), AtomicUsize::new(0), AtomicUsize::new(0));
        let (total, commit) = (self.pending().count(), commit());
        let work = || -> Result<()> {
            while began.elapsed() < limit
                && let Some((_, job)) = self.jobs.get(next.fetch_add(1, Ordering::Relaxed))
            {
                let (labelled, fingerprint) = &self.graphs[&graph_key(&job[0])];
                let mut measurer = Measurer::new(labelled, python);
                for cell in job {
                    let start = Instant::now();
                    // One cell's fault must not cost a long run the rest.
                    let mut outcome = catch_unwind(AssertUnwindSafe(|| measurer.measure(cell)))
                        .unwrap_or_else(|_| Err(anyhow!("it panicked")));
                    let ending = match &mut outcome {
                        Ok(outcome) => {
                            outcome.seconds = outcome.seconds.filter(|_| side_by_side == 1);
                            format!("{:.1} s", start.elapsed().as_secs_f64())
                        }
                        Err(error) => {
                            failed.fetch_add(usize::from(!is_expected(error)), Ordering::Relaxed);
                            format!("not run: {error:#}")
                        }
                    };
                    eprintln!("[{}/{total}] {cell} ({ending})", ended.fetch_add(1, Ordering::Relaxed) + 1);
                    if let Ok(outcome) = outcome {
                        self.store.add(&Record::new(cell, outcome, &commit, fingerprint))?;
                    }
                }
            }
            Ok(())
        };
        let pool = || rayon::ThreadPoolBuilder::new().num_threads((threads / side_by_side).max(1)).build();
        std::thread::scope(|scope| {
            let workers: Vec<_> = (0..side_by_side).map(|_| scope.spawn(|| pool()?.install(work))).collect();
            workers.into_iter().try_for_each(|worker| worker.join().expect("panics are caught"))
        })?;
        if let left @ 1.. = total - ended.into_inner() {
            eprintln!("the time is up with {left} cells left");
        }
        Ok(failed.into_inner())
    }
}

fn graph_key(cell: &Cell) -> (Data, u64) {
    (cell.experiment.data.clone(), cell.experiment.data.seed_for(cell.seed))
}

fn is_expected(error: &anyhow::Error) -> bool {
    error.is::<NoPython>() || matches!(error.downcast_ref(), Some(nettention_models::Error::Unsuitable(_)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cells::cell::{Experiment, Task};

    fn cell(method: &str, seed: u64) -> Cell {
        let (data, settings) = (Data::Crossed, Default::default());
        Cell {
            experiment: Experiment { data, method: method.into(), settings, dim: 4, task: Task::LINKS },
            seed,
        }
    }

    #[test]
    fn a_run_resumes_and_scores_the_same_side_by_side() {
        let folder = tempfile::tempdir().unwrap();
        let store = |name| Store::with(Vec::new(), &folder.path().join(name)).unwrap();
        let cells = [cell("smoothed", 0), cell("smoothed", 1), cell("unknown", 0)].map(|cell| (0, cell));
        let run = |cells: &[(u8, Cell)], name, jobs, minutes, rerun| {
            let store = store(name);
            let runner = Runner::plan(cells, &Sources::default(), &store, rerun).unwrap();
            let budget = Budget { threads: 2, jobs: Some(jobs), minutes };
            (runner.pending().count(), runner.run(&budget, true, &Python::default()).unwrap())
        };
        assert_eq!(run(&cells, "alone", 1, Some(Duration::ZERO), false), (3, 0));
        assert_eq!(run(&cells[..1], "alone", 1, None, false), (1, 0));
        assert_eq!(run(&cells, "alone", 1, None, false), (2, 1));
        assert_eq!(run(&cells[..1], "alone", 1, None, true), (1, 0));
        assert_eq!(run(&cells[..2], "together", 2, None, false), (2, 0));
        let record = |name, seed| store(name).series(&cells[0].1.experiment, seed..seed + 1)[0].0[0].clone();
        assert_eq!(record("alone", 1).scores, record("together", 1).scores);
        assert_ne!(record("alone", 0).scores, record("alone", 1).scores);
        assert!(record("alone", 1).seconds.is_some() && record("together", 1).seconds.is_none());
    }
}
