//! The comparisons with peers.

use std::cell::RefCell;
use std::collections::hash_map::{Entry, HashMap};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use clap::value_parser;
use nettention_eval::SHARES;

use super::generated::{self, Format};
use super::process::{MIB, Usage, measure, median};
use super::quality::{load, micro_f1, verdict};
use crate::cells::{F1_SCORES, splits};
use crate::files::save;
use crate::page::Table;
use crate::program::{Ours, Program};
use crate::python::{Environment, PECANPY, PYTORCH, Python};

/// How far our Micro-F1 may lie under the peer's and still count as equal.
const EQUAL_QUALITY: f64 = 0.005;
/// How far a score of ours may lie from scikit-learn's on the same vectors and splits.
const AGREEMENT: f64 = 0.003;
/// The steps and sizes of the PyTorch NETTENTION.
const STEPS: usize = 100;
const SIZES: &str = "--dim 300 --set batch=128 --set walk_length=10 --set critic_steps=5 --set attention=true \
                     --set adversarial_weight=1";
/// Unless told a number of runs, a job is repeated until it has had this many or taken this long.
const MOST_RUNS: u64 = 5;
const ENOUGH_TIME: Duration = Duration::from_secs(15);

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The comparisons to run [default: all]
    #[arg(value_name = "JOB", value_parser = PossibleValuesParser::new(names()))]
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
}

struct Job {
    name: &'static str,
    peer: &'static str,
    /// The least ratio of the peer's time to ours.
    target: f64,
    work: Work,
}

#[derive(Clone, Copy)]
enum Work {
    Embed(Embed),
    /// NETTENTION at a fixed step count, also timed at zero steps to give the cost of one.
    Steps(&'static str),
    Classify,
    ReadCsv,
}

#[derive(Clone, Copy)]
struct Embed {
    data: &'static str,
    method: &'static str,
    /// The further arguments of each side.
    ours: &'static str,
    theirs: &'static str,
    environment: Environment,
}

const fn embed(data: &'static str, method: &'static str, ours: &'static str) -> Embed {
    Embed { data, method, ours, theirs: "", environment: PYTORCH }
}

const VGAE: &str = "--dim 16";
const WIDE: &str = "--dim 300";
const NODE2VEC: Embed = Embed {
    theirs: "--p 0.5 --q 2",
    environment: PECANPY,
    ..embed("cora", "node2vec", "--dim 300 --set p=0.5 --set q=2.0")
};

#[rustfmt::skip]
const JOBS: [Job; 10] = [
    Job { name: "nettention-cora", peer: "PyTorch", target: 2.0, work: Work::Steps("cora") },
    Job { name: "default-cora", peer: "PyTorch", target: 1.0, work: Work::Embed(embed("cora", "nettention", WIDE)) },
    Job { name: "nettention-pubmed", peer: "PyTorch", target: 2.0, work: Work::Steps("pubmed") },
    Job { name: "vgae-cora", peer: "PyTorch Geometric", target: 10.0, work: Work::Embed(embed("cora", "vgae", VGAE)) },
    Job { name: "vgae-pubmed", peer: "PyTorch Geometric", target: 10.0, work: Work::Embed(embed("pubmed", "vgae", VGAE)) },
    Job { name: "deepwalk", peer: "gensim", target: 1.5, work: Work::Embed(embed("cora", "deepwalk", WIDE)) },
    Job { name: "node2vec", peer: "PecanPy", target: 1.5, work: Work::Embed(NODE2VEC) },
    Job { name: "smoothed", peer: "SciPy", target: 2.0, work: Work::Embed(embed("pubmed", "smoothed", WIDE)) },
    Job { name: "classification", peer: "scikit-learn", target: 1.0, work: Work::Classify },
    Job { name: "csv", peer: "pandas", target: 1.0, work: Work::ReadCsv },
];

fn names() -> impl Iterator<Item = &'static str> {
    JOBS.iter().map(|job| job.name)
}

/// One run of one side, or the summary of several.
#[derive(Clone, Copy)]
struct Side {
    runs: usize,
    seconds: f64,
    peak_bytes: Option<f64>,
    micro_f1: Option<f64>,
}

/// Ours, then the peer's.
type Turn = [Side; 2];

pub fn run(args: &Args) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let bench =
        Bench { args, program: args.ours.program()?, scratch: scratch.path(), peer_runs: RefCell::default() };
    let mut table =
        Table::new(["Job", "Peer", "Runs", "Seconds", "Peak MiB", "Micro-F1", "Ratio", "Target", "Met"]);
    let mut failed = 0;
    for job in JOBS.iter().filter(|job| args.jobs.is_empty() || args.jobs.iter().any(|name| name == job.name))
    {
        match bench.rows(job) {
            Ok(rows) => rows.into_iter().for_each(|row| table.push(row)),
            Err(error) => {
                eprintln!("{}: {error:#}", job.name);
                table.push([job.name, job.peer, "0", "not run", "", "", "", "", ""]);
                failed += 1;
            }
        }
    }
    args.ours.report(
        "bench",
        &format!(
            "{}\nOurs / the peer's, on {} threads: our whole process against the peer's fit alone. Times are medians; \
             Micro-F1 is the mean over the runs and the three training shares.\n",
            table.markdown(),
            args.ours.threads
        ),
    )?;
    ensure!(failed == 0, "{failed} jobs failed");
    Ok(())
}

struct Bench<'a> {
    args: &'a Args,
    program: Program<'a>,
    scratch: &'a Path,
    /// By command, as two jobs may have the same peer.
    peer_runs: RefCell<HashMap<String, Usage>>,
}

impl Bench<'_> {
    fn rows(&self, job: &Job) -> Result<Vec<[String; 9]>> {
        let turn = match job.work {
            Work::Embed(embed) => self.repeat(job, |seed| self.embed(embed, None, seed))?,
            Work::Steps(data) => return self.steps(job, embed(data, "nettention", SIZES)),
            Work::Classify => self.repeat(job, |seed| self.classify(seed))?,
            Work::ReadCsv => self.repeat(job, |_| self.read_csv())?,
        };
        Ok(vec![row(job.name, job, turn, None)])
    }

    fn steps(&self, job: &Job, embed: Embed) -> Result<Vec<[String; 9]>> {
        let [trained, untrained] =
            [STEPS, 0].map(|steps| self.repeat(job, |seed| self.embed(embed, Some(steps), seed)));
        let (trained, untrained) = (trained?, untrained?);
        let per_step = |side: usize| (trained[side].seconds - untrained[side].seconds) / STEPS as f64;
        let step = [0, 1].map(|side| Side {
            seconds: per_step(side),
            peak_bytes: None,
            micro_f1: None,
            ..trained[side]
        });
        Ok(vec![
            row(job.name, job, trained, Some(3.0)),
            row(&format!("{}, one step", job.name), job, step, None),
        ])
    }

    fn repeat(&self, job: &Job, turn: impl Fn(u64) -> Result<Turn>) -> Result<Turn> {
        let (mut turns, start) = (Vec::new(), Instant::now());
        for seed in 0..self.args.repeats.unwrap_or(MOST_RUNS) {
            let [ours, theirs] = turn(seed)?;
            eprintln!("{}, seed {seed}: {:.2} s against {:.2} s", job.name, ours.seconds, theirs.seconds);
            turns.push([ours, theirs]);
            if self.args.repeats.is_none()
                && start.elapsed().max(Duration::from_secs_f64(theirs.seconds)) > ENOUGH_TIME
            {
                break;
            }
        }
        Ok([0, 1].map(|side| summary(&turns.iter().map(|turn| turn[side]).collect::<Vec<_>>())))
    }

    fn embed(&self, embed: Embed, steps: Option<usize>, seed: u64) -> Result<Turn> {
        let peer_steps = steps.unwrap_or(STEPS).to_string();
        let peer_file = format!("{}-{}-{peer_steps}-{seed}.npz", embed.method, embed.data);
        let files = ["ours.npz", &peer_file].map(|name| self.scratch.join(name));
        let mut ours = self.program.command("embed");
        ours.args([embed.data, "--method", embed.method, "--seed", &seed.to_string()])
            .args(embed.ours.split_whitespace());
        if embed.method == "nettention" {
            ours.args(self.program.settings());
        }
        ours.args(steps.map(|steps| format!("--set=steps={steps}"))).arg("--out").arg(&files[0]);
        let mut theirs = self.peer(embed.environment, "fit.py", seed)?;
        theirs.args([embed.method, embed.data, "--steps", &peer_steps]);
        theirs.args(embed.theirs.split_whitespace()).arg("--out").arg(&files[1]);
        let (mut turn, _) = self.take_turns(&ours, &theirs)?;
        if steps != Some(0) {
            let labelled = load(embed.data)?;
            for (side, file) in turn.iter_mut().zip(&files) {
                side.micro_f1 = Some(micro_f1(&labelled, file, &SHARES, seed)?);
            }
        }
        Ok(turn)
    }

    /// Both sides score the same vectors on the same splits, and must agree.
    fn classify(&self, seed: u64) -> Result<Turn> {
        let vectors = self.scratch.join("smoothed.npz");
        let mut embed = self.program.command("embed");
        measure(
            embed.args(["cora", "--method", "smoothed", "--dim", "300", "--out"]).arg(&vectors),
            self.args.ours.threads,
        )?;
        let mut ours = Command::new(std::env::current_exe()?);
        ours.args(["classify", "cora"]).arg(&vectors).arg(seed.to_string());
        let mut theirs = self.peer(PYTORCH, "classify.py", seed)?;
        let file = self.scratch.join("splits.json");
        save(&file, &serde_json::to_string(&splits(load("cora")?.labels.len(), seed))?)?;
        let (mut turn, usages) = self.take_turns(&ours, theirs.arg("cora").arg(&vectors).arg(&file))?;
        let [ours, theirs] = usages.each_ref().map(|usage| usage.printed.get(..F1_SCORES.len()));
        let (ours, theirs) = ours.zip(theirs).context("a side printed too few scores")?;
        let gap = ours.iter().zip(theirs).map(|(ours, theirs)| (ours - theirs).abs()).fold(0.0, f64::max);
        eprintln!("classification, seed {seed}: the six scores differ by at most {gap:.5}");
        ensure!(gap <= AGREEMENT, "a score differs from scikit-learn's by {gap:.4}");
        for (side, scores) in turn.iter_mut().zip([ours, theirs]) {
            side.micro_f1 = Some(scores.iter().step_by(2).sum::<f64>() / SHARES.len() as f64);
        }
        Ok(turn)
    }

    fn read_csv(&self) -> Result<Turn> {
        let edges = generated::files(self.args.nodes, Format::Csv)?.graph;
        let mut theirs = self.args.python.command(PYTORCH, "read_edges.py")?;
        Ok(self.take_turns(self.program.command("inspect").arg(&edges), theirs.arg(&edges))?.0)
    }

    fn peer(&self, environment: Environment, script: &str, seed: u64) -> Result<Command> {
        let mut command = self.args.python.command(environment, script)?;
        command.args(["--threads", &self.args.ours.threads.to_string(), "--seed", &seed.to_string()]);
        Ok(command)
    }

    /// A peer prints the seconds of its work last.
    fn take_turns(&self, ours: &Command, theirs: &Command) -> Result<(Turn, [Usage; 2])> {
        let ours = measure(ours, self.args.ours.threads)?;
        let theirs = match self.peer_runs.borrow_mut().entry(format!("{theirs:?}")) {
            Entry::Occupied(earlier) => earlier.get().clone(),
            Entry::Vacant(slot) => slot.insert(measure(theirs, self.args.ours.threads)?).clone(),
        };
        let usages = [ours, theirs];
        let seconds = [usages[0].seconds, *usages[1].printed.last().context("the peer printed no time")?];
        let side = |at: usize| Side {
            runs: 1,
            seconds: seconds[at],
            peak_bytes: Some(usages[at].peak_bytes),
            micro_f1: None,
        };
        Ok(([side(0), side(1)], usages))
    }
}

fn summary(runs: &[Side]) -> Side {
    Side {
        runs: runs.len(),
        seconds: median(runs.iter().map(|run| run.seconds).collect()),
        peak_bytes: runs.iter().map(|run| run.peak_bytes).collect::<Option<_>>().map(median),
        micro_f1: runs.iter().map(|run| run.micro_f1).sum::<Option<f64>>().map(|sum| sum / runs.len() as f64),
    }
}

/// With `leaner`, the peer must also take that many times our memory.
fn row(name: &str, job: &Job, [ours, theirs]: Turn, leaner: Option<f64>) -> [String; 9] {
    let both = |pair: Option<(f64, f64)>, digits: usize| {
        pair.map_or(String::new(), |(a, b)| format!("{a:.digits$} / {b:.digits$}"))
    };
    let memory = ours.peak_bytes.zip(theirs.peak_bytes).map(|(ours, theirs)| (ours / MIB, theirs / MIB));
    let (quality, ratio) = (ours.micro_f1.zip(theirs.micro_f1), theirs.seconds / ours.seconds);
    let met = ratio >= job.target
        && quality.is_none_or(|(ours, theirs)| ours >= theirs - EQUAL_QUALITY)
        && leaner.zip(memory).is_none_or(|(times, (ours, theirs))| theirs >= times * ours);
    [
        name.into(),
        job.peer.into(),
        ours.runs.to_string(),
        both(Some((ours.seconds, theirs.seconds)), if ours.seconds < 1.0 { 3 } else { 2 }),
        both(memory, 0),
        both(quality, 3),
        format!("{ratio:.2}x"),
        format!(
            "{}x{}",
            job.target,
            leaner.map_or(String::new(), |times| format!(", 1/{times} of the memory"))
        ),
        verdict(met).into(),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn side(seconds: f64, mib: f64, micro_f1: f64) -> Side {
        Side { runs: 1, seconds, peak_bytes: Some(mib * MIB), micro_f1: Some(micro_f1) }
    }

    #[test]
    fn a_target_needs_speed_quality_and_memory() {
        let met = |ours| row("job", &JOBS[0], [ours, side(10.0, 900.0, 0.8)], Some(3.0))[8] == "yes";
        assert!(met(side(5.0, 300.0, 0.796)));
        assert!(!met(side(5.1, 300.0, 0.8)) && !met(side(5.0, 301.0, 0.8)) && !met(side(5.0, 300.0, 0.794)));
    }

    #[test]
    fn times_are_medians() {
        assert_eq!((median(vec![9.0, 1.0, 2.0]), median(vec![4.0, 1.0, 2.0, 9.0])), (2.0, 3.0));
    }
}
