//! Runs the cells that are not finished yet.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use clap::value_parser;

use super::measure::Measurer;
use super::supervised::NoPython;
use super::{Cell, Data, Network, Record, Sources, Store};
use crate::cores;
use crate::python::Python;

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
    networks: BTreeMap<(Data, u64), (Network, String)>,
    /// Each job is a cell, or a cell and its starred variant, with its turn.
    jobs: Vec<(u8, Vec<Cell>)>,
}

impl<'a> Runner<'a> {
    /// Reads every graph first, so that a missing one stops the run at once.
    pub fn plan(wanted: &[(u8, Cell)], sources: &Sources, store: &'a Store) -> Result<Self> {
        let mut runner = Self { store, networks: BTreeMap::new(), jobs: Vec::new() };
        for (turn, cell) in wanted {
            if let Entry::Vacant(slot) = runner.networks.entry(network_key(cell)) {
                let network = sources.load(&cell.data, cell.seed)?;
                let fingerprint = network.fingerprint();
                slot.insert((network, fingerprint));
            }
            if store.is_finished(cell, &runner.networks[&network_key(cell)].1) {
                continue;
            }
            let plain =
                cell.method.strip_suffix('*').map(|method| Cell { method: method.into(), ..cell.clone() });
            match runner.jobs.iter_mut().find(|(_, job)| Some(&job[0]) == plain.as_ref()) {
                Some((_, job)) => job.push(cell.clone()),
                None => runner.jobs.push((*turn, vec![cell.clone()])),
            }
        }
        // Within a turn, this order finishes the most cells of a table soonest.
        let size = |cell: &Cell| runner.networks[&network_key(cell)].0.graph.node_count();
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
        let total = self.pending().count();
        let work = || -> Result<()> {
            while began.elapsed() < limit
                && let Some((_, job)) = self.jobs.get(next.fetch_add(1, Ordering::Relaxed))
            {
                let (network, fingerprint) = &self.networks[&network_key(&job[0])];
                let mut measurer = Measurer::new(network, python);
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
                    let outcome = outcome.map_err(|error| format!("{error:#}"));
                    self.store.put(&Record::new(cell.clone(), fingerprint.clone(), outcome))?;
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
            eprintln!("the time is up with {left} cells left; the same command goes on from here");
        }
        Ok(failed.into_inner())
    }
}

fn network_key(cell: &Cell) -> (Data, u64) {
    (cell.data.clone(), cell.data.seed_for(cell.seed))
}

fn is_expected(error: &anyhow::Error) -> bool {
    error.is::<NoPython>() || matches!(error.downcast_ref(), Some(nettention_models::Error::Unsuitable(_)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cells::Task;

    fn cell(method: &str, seed: u64) -> Cell {
        let (data, settings) = (Data::Crossed, Default::default());
        Cell { data, method: method.into(), settings, dim: 4, seed, task: Task::LINKS }
    }

    #[test]
    fn a_run_resumes_and_scores_the_same_side_by_side() {
        let folder = tempfile::tempdir().unwrap();
        let store = |name| Store { folder: Some(folder.path().join(name)), accept_older_code: false };
        let cells = [cell("smoothed", 0), cell("smoothed", 1), cell("unknown", 0)].map(|cell| (0, cell));
        let run = |cells: &[(u8, Cell)], store: &Store, jobs| {
            let runner = Runner::plan(cells, &Sources::default(), store).unwrap();
            (
                runner.pending().count(),
                runner
                    .run(&Budget { threads: 2, jobs: Some(jobs), minutes: None }, true, &Python::default())
                    .unwrap(),
            )
        };
        let (alone, together) = (store("alone"), store("together"));
        let no_time = Budget { threads: 2, jobs: None, minutes: Some(Duration::ZERO) };
        Runner::plan(&cells, &Sources::default(), &alone)
            .unwrap()
            .run(&no_time, true, &Python::default())
            .unwrap();
        assert_eq!(run(&cells[..1], &alone, 1), (1, 0));
        assert_eq!(run(&cells, &alone, 1), (2, 1));
        assert_eq!(run(&cells[..2], &together, 2), (2, 0));
        let outcome = |store: &Store, at: usize| store.get(&cells[at].1).unwrap().outcome.unwrap();
        assert_eq!(outcome(&alone, 1).scores, outcome(&together, 1).scores);
        assert_ne!(outcome(&alone, 0).scores, outcome(&alone, 1).scores);
        assert!(outcome(&alone, 1).seconds.is_some() && outcome(&together, 1).seconds.is_none());
    }
}
