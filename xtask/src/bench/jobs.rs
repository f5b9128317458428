//! The comparisons with peers.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use nettention_eval::SHARES;

use super::generated::{self, Format};
use super::process::{MIB, Spread, Usage, measure};
use super::quality::{load, micro_f1, verdict};
use crate::cells::{F1_SCORES, splits};
use crate::files::save;
use crate::page::Table;
use crate::program::{Ours, Program};
use crate::python::{Environment, PECANPY, PYTORCH, Python, SCIPY};

/// How far our Micro-F1 may lie under the peer's and still count as equal.
const EQUAL_QUALITY: f64 = 0.005;
/// How far a score of ours may lie from scikit-learn's on the same vectors and splits.
const AGREEMENT: f64 = 0.003;
/// The steps and sizes of our network in PyTorch.
const STEPS: usize = 100;
const SIZES: &str = "--dim 300 --set batch=128 --set walk_length=10 --set critic_steps=5 --set attention=true \
                     --set adversarial_weight=1";

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The comparisons to run [default: all]
    #[arg(value_name = "JOB", value_parser = PossibleValuesParser::new(names()))]
    jobs: Vec<String>,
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
    /// A network at a fixed step count, also timed at zero steps to give the cost of one.
    Steps(Embed),
    Classify,
    ReadCsv,
}

#[derive(Clone, Copy)]
struct Embed {
    data: &'static str,
    method: &'static str,
    /// What the peers' script calls it.
    peer: &'static str,
    /// The further arguments of each side.
    ours: &'static str,
    theirs: &'static str,
    environment: Environment,
}

const fn embed(data: &'static str, method: &'static str, ours: &'static str) -> Embed {
    Embed { data, method, peer: method, ours, theirs: "", environment: PYTORCH }
}

const VGAE: &str = "--dim 16";
const WIDE: &str = "--dim 300";
const PAPER: Embed = Embed { peer: "paper", ..embed("cora", "nettention", "--dim 300 --set preset=paper") };
const NODE2VEC: Embed = Embed {
    theirs: "--p 0.5 --q 2",
    environment: PECANPY,
    ..embed("cora", "node2vec", "--dim 300 --set p=0.5 --set q=2.0")
};

#[rustfmt::skip]
const JOBS: [Job; 11] = [
    Job { name: "nettention-cora", peer: "PyTorch", target: 2.0, work: Work::Steps(embed("cora", "nettention", SIZES)) },
    Job { name: "paper-cora", peer: "PyTorch", target: 3.0, work: Work::Steps(PAPER) },
    Job { name: "default-cora", peer: "PyTorch", target: 1.0, work: Work::Embed(embed("cora", "nettention", WIDE)) },
    Job { name: "nettention-pubmed", peer: "PyTorch", target: 2.0, work: Work::Steps(embed("pubmed", "nettention", SIZES)) },
    Job { name: "vgae-cora", peer: "PyTorch Geometric", target: 10.0, work: Work::Embed(embed("cora", "vgae", VGAE)) },
    Job { name: "vgae-pubmed", peer: "PyTorch Geometric", target: 10.0, work: Work::Embed(embed("pubmed", "vgae", VGAE)) },
    Job { name: "deepwalk", peer: "gensim", target: 1.5, work: Work::Embed(embed("cora", "deepwalk", WIDE)) },
    Job { name: "node2vec", peer: "PecanPy", target: 1.5, work: Work::Embed(NODE2VEC) },
    Job { name: "smoothed", peer: "SciPy", target: 2.0, work: Work::Embed(embed("pubmed", "smoothed", WIDE)) },
    Job { name: "classification", peer: "scikit-learn", target: 1.0, work: Work::Classify },
    Job { name: "csv", peer: "pandas", target: 1.5, work: Work::ReadCsv },
];

fn names() -> impl Iterator<Item = &'static str> {
    JOBS.iter().map(|job| job.name)
}

/// One run of one side.
#[derive(Clone, Copy)]
struct Side {
    seconds: f64,
    peak_bytes: Option<f64>,
    micro_f1: Option<f64>,
}

/// Ours, then the peer's.
type Turn = [Side; 2];

pub fn run(args: &Args, repeats: u64) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let bench = Bench { args, program: args.ours.program()?, scratch: scratch.path(), repeats };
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
            "{}\nOurs / the peer's, on {} threads: our whole process against the peer's fit alone. {} \
             Micro-F1 is the mean over the runs and the three training shares.\n",
            table.markdown(),
            args.ours.threads,
            Spread::legend(repeats as usize)
        ),
    )?;
    ensure!(failed == 0, "{failed} jobs failed");
    Ok(())
}

struct Bench<'a> {
    args: &'a Args,
    program: Program<'a>,
    scratch: &'a Path,
    repeats: u64,
}

impl Bench<'_> {
    fn rows(&self, job: &Job) -> Result<Vec<[String; 9]>> {
        let turns = match job.work {
            Work::Embed(embed) => self.repeat(job, |seed| self.embed(embed, None, seed))?,
            Work::Steps(embed) => return self.steps(job, embed),
            Work::Classify => self.repeat(job, |seed| self.classify(seed))?,
            Work::ReadCsv => self.repeat(job, |_| self.read_csv())?,
        };
        Ok(vec![row(job.name, job, &turns, None)])
    }

    fn steps(&self, job: &Job, embed: Embed) -> Result<Vec<[String; 9]>> {
        let (mut trained, mut steps) = (Vec::new(), Vec::new());
        for seed in 0..self.repeats {
            let (whole, start) = (self.embed(embed, Some(STEPS), seed)?, self.embed(embed, Some(0), seed)?);
            let seconds = [0, 1].map(|side| (whole[side].seconds - start[side].seconds) / STEPS as f64);
            steps.push(seconds.map(|seconds| Side { seconds, peak_bytes: None, micro_f1: None }));
            trained.push(whole);
        }
        Ok(vec![
            row(job.name, job, &trained, Some(3.0)),
            row(&format!("{}, one step", job.name), job, &steps, None),
        ])
    }

    fn repeat(&self, job: &Job, turn: impl Fn(u64) -> Result<Turn>) -> Result<Vec<Turn>> {
        let told = |seed| {
            turn(seed).inspect(|[ours, theirs]| {
                eprintln!("{}, seed {seed}: {:.2} s against {:.2} s", job.name, ours.seconds, theirs.seconds);
            })
        };
        (0..self.repeats).map(told).collect()
    }

    fn embed(&self, embed: Embed, steps: Option<usize>, seed: u64) -> Result<Turn> {
        let peer_steps = steps.unwrap_or(STEPS).to_string();
        let peer_file = format!("{}-{}-{peer_steps}-{seed}.npz", embed.peer, embed.data);
        let files = ["ours.npz", &peer_file].map(|name| self.scratch.join(name));
        let mut ours = self.program.command("embed");
        ours.args([embed.data, "--method", embed.method, "--seed", &seed.to_string()])
            .args(embed.ours.split_whitespace());
        if embed.method == "nettention" {
            ours.args(self.program.settings());
        }
        ours.args(steps.map(|steps| format!("--set=steps={steps}"))).arg("--out").arg(&files[0]);
        let mut theirs = self.peer(embed.environment, "fit.py", seed)?;
        theirs.args([embed.peer, embed.data, "--steps", &peer_steps]);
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
        let mut theirs = self.args.python.command(SCIPY, "read_edges.py")?;
        Ok(self.take_turns(self.program.command("inspect").arg(&edges), theirs.arg(&edges))?.0)
    }

    fn peer(&self, environment: Environment, script: &str, seed: u64) -> Result<Command> {
        let mut command = self.args.python.command(environment, script)?;
        command.args(["--threads", &self.args.ours.threads.to_string(), "--seed", &seed.to_string()]);
        Ok(command)
    }

    /// A peer prints the seconds of its work last.
    fn take_turns(&self, ours: &Command, theirs: &Command) -> Result<(Turn, [Usage; 2])> {
        let usages = [measure(ours, self.args.ours.threads)?, measure(theirs, self.args.ours.threads)?];
        let seconds = [usages[0].seconds, *usages[1].printed.last().context("the peer printed no time")?];
        let side = |at: usize| Side {
            seconds: seconds[at],
            peak_bytes: Some(usages[at].peak_bytes),
            micro_f1: None,
        };
        Ok(([side(0), side(1)], usages))
    }
}

fn summary(turns: &[Turn], side: usize) -> Side {
    let runs = || turns.iter().map(|turn| turn[side]);
    Side {
        seconds: Spread::from_iter(runs().map(|run| run.seconds)).median,
        peak_bytes: runs().map(|run| run.peak_bytes).collect::<Option<Spread>>().map(|bytes| bytes.median),
        micro_f1: runs().map(|run| run.micro_f1).sum::<Option<f64>>().map(|sum| sum / turns.len() as f64),
    }
}

/// With `leaner`, the peer must also take that many times our memory.
fn row(name: &str, job: &Job, turns: &[Turn], leaner: Option<f64>) -> [String; 9] {
    let (ours, theirs) = (summary(turns, 0), summary(turns, 1));
    let ratio = Spread::from_iter(turns.iter().map(|[ours, theirs]| theirs.seconds / ours.seconds));
    let both = |pair: Option<(f64, f64)>, digits: usize| {
        pair.map_or(String::new(), |(a, b)| format!("{a:.digits$} / {b:.digits$}"))
    };
    let memory = ours.peak_bytes.zip(theirs.peak_bytes).map(|(ours, theirs)| (ours / MIB, theirs / MIB));
    let quality = ours.micro_f1.zip(theirs.micro_f1);
    let met = ratio.median >= job.target
        && quality.is_none_or(|(ours, theirs)| ours >= theirs - EQUAL_QUALITY)
        && leaner.zip(memory).is_none_or(|(times, (ours, theirs))| theirs >= times * ours);
    [
        name.into(),
        job.peer.into(),
        turns.len().to_string(),
        both(Some((ours.seconds, theirs.seconds)), if ours.seconds < 1.0 { 3 } else { 2 }),
        both(memory, 0),
        both(quality, 3),
        ratio.to_string(),
        format!(
            "{}{}",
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
        Side { seconds, peak_bytes: Some(mib * MIB), micro_f1: Some(micro_f1) }
    }

    #[test]
    fn a_target_needs_speed_quality_and_memory() {
        let met = |ours| row("job", &JOBS[0], &[[ours, side(10.0, 900.0, 0.8)]], Some(3.0))[8] == "yes";
        assert!(met(side(5.0, 300.0, 0.796)));
        assert!(!met(side(5.1, 300.0, 0.8)) && !met(side(5.0, 301.0, 0.8)) && !met(side(5.0, 300.0, 0.794)));
    }

    #[test]
    fn a_ratio_is_the_median_of_those_of_the_turns() {
        let turns = [(1.0, 9.0), (4.0, 4.0), (1.0, 2.0), (2.0, 8.0)];
        let turns = turns.map(|(ours, theirs)| [side(ours, 1.0, 0.8), side(theirs, 1.0, 0.8)]);
        assert_eq!(row("job", &JOBS[0], &turns, None)[6], "3.00 (1.00 to 9.00)");
    }
}
