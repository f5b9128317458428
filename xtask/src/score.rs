//! The `score` command: one line per graph, settings and seed, for choosing settings. Nothing is kept.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::{ValueEnum, value_parser};
use sysinfo::{ProcessesToUpdate, System};

use crate::cells::{
    CROSSED_DIM, Cell, Change, DIM, Data, Experiment, F1_SCORES, LabelledGraph, Measurer, Missing, Outcome,
    Sources, Task,
};
use crate::files::show;
use crate::page::{Sample, paper};
use crate::python::Python;
use crate::settings::{combinations, listed};
use crate::system::cores;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  cargo xtask score cora citeseer crossed --set locality_weight=0,5 --seeds 3"
)]
pub struct Args {
    /// A data set, a labelled graph file, `crossed` or `new-nodes`. A data set or file may be followed by
    /// :no-attributes, :noise-attributes, :no-edges or :noise-edges
    #[arg(required = true, value_name = "GRAPH")]
    graphs: Vec<String>,
    /// The methods to score
    #[arg(long, visible_alias = "methods", value_delimiter = ',', default_value = "nettention")]
    method: Vec<String>,
    /// A setting. With several values, every combination is scored
    #[arg(long = "set", value_name = "KEY=VALUE,...")]
    settings: Vec<String>,
    /// The width of the vectors [default: 300, or 32 on `crossed`]
    #[arg(long)]
    dim: Option<usize>,
    /// The number of seeds
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u64).range(1..=100))]
    seeds: u64,
    /// The first seed; 0 to 4 are kept for reporting
    #[arg(long, default_value_t = 100, value_name = "SEED")]
    first_seed: u32,
    /// What to measure on a data set or file
    #[arg(long, default_value = "both")]
    task: Wanted,
    /// Also print the AUC after every so many steps
    #[arg(long, value_name = "STEPS", value_parser = value_parser!(u32).range(1..))]
    every: Option<u32>,
    /// A folder that holds Wiki, in place of a download
    #[arg(long, visible_alias = "data-dir", value_name = "FOLDER")]
    data: Option<PathBuf>,
    /// The number of threads
    #[arg(long, default_value_t = cores(), value_parser = value_parser!(u16).range(1..=1024))]
    threads: u16,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Wanted {
    /// Classification and link prediction, a fit for each
    Both,
    /// Classification alone
    Classes,
    /// Link prediction alone
    Links,
    /// Both from the fit without the held-out edges: half the time, and F1 lower than the protocol's
    OneFit,
    /// Accuracy on a fifth of the nodes, which lose their edges
    WithoutEdges,
    /// The same, when they lose their attributes
    WithoutAttributes,
    /// Link prediction by AVGAE's protocol
    Avgae,
}

pub fn run(args: &Args) -> Result<()> {
    let mut variants = Vec::new();
    for (method, given) in args.method.iter().zip(std::iter::repeat(combinations(&args.settings)?)) {
        for given in given {
            let settings = nettention_models::method(method, &given)?.settings();
            variants.push((format!("{method}{}", listed(&given)), method, settings));
        }
    }
    rayon::ThreadPoolBuilder::new().num_threads(args.threads.into()).build_global()?;
    let seeds = u64::from(args.first_seed)..u64::from(args.first_seed) + args.seeds;
    for name in &args.graphs {
        let (data, sources, tasks) = args.resolve(name)?;
        let dim = args.dim.unwrap_or(if data == Data::Crossed { CROSSED_DIM } else { DIM });
        for (label, method, settings) in &variants {
            let mut outcomes = Vec::new();
            for seed in seeds.clone() {
                let labelled = sources.load(&data, seed)?;
                let (method, settings) = ((*method).clone(), settings.clone());
                let experiment = Experiment { data: data.clone(), method, settings, dim, task: tasks[0] };
                let cell = Cell { experiment, seed };
                let start = processor_seconds();
                outcomes.push(args.measure(&labelled, &cell, &tasks)?);
                let outcome = &outcomes[outcomes.len() - 1];
                let scores = scores(&data, std::slice::from_ref(outcome));
                let cost = format!(
                    "fit {:.1} s, all {:.1} cpu-s",
                    outcome.seconds.unwrap_or(0.0),
                    processor_seconds() - start
                );
                show(&format!(
                    "{data} {label} seed {seed}:{scores} | {cost} |{}\n",
                    listed(&outcome.choices)
                ));
                if !outcome.curve.is_empty() {
                    let points = outcome.curve.iter().map(|(step, score)| format!(" {step}:{score:.3}"));
                    show(&format!("  by step{}\n", points.collect::<String>()));
                }
            }
            if outcomes.len() > 1 {
                show(&format!("{data} {label} mean of {}:{}\n", outcomes.len(), scores(&data, &outcomes)));
            }
        }
    }
    Ok(())
}

impl Args {
    fn resolve(&self, name: &str) -> Result<(Data, Sources, Vec<Task>)> {
        let mut sources = Sources { folder: self.data.clone(), file: None };
        let every = self.every.map(|every| every as usize);
        let links = Task::Links { held_out_percent: 20, every };
        if let Some((base, change)) = name.rsplit_once(':')
            && let Ok(change) = Change::from_str(change, false)
        {
            let (data, sources, _) = self.resolve(base)?;
            return Ok((data.changed(change), sources, vec![Task::Classify]));
        }
        let data = match name {
            "crossed" => return Ok((Data::Crossed, sources, vec![Task::Unlinked { every }])),
            "new-nodes" => return Ok((Data::named("citeseer"), sources, vec![Task::NewNodes])),
            _ if nettention_datasets::NAMES.contains(&name) => Data::named(name),
            _ if Path::new(name).exists() => {
                sources.file = Some((name.into(), Default::default()));
                Data::File(Path::new(name).file_prefix().unwrap_or_default().to_string_lossy().into_owned())
            }
            _ => bail!(
                "{name} is no file, and none of {}, crossed, new-nodes",
                nettention_datasets::NAMES.join(", ")
            ),
        };
        let tasks = match self.task {
            Wanted::Both => vec![Task::Classify, links],
            Wanted::Classes => vec![Task::Classify],
            Wanted::Links | Wanted::OneFit => vec![links],
            Wanted::WithoutEdges => vec![Task::OneView(Missing::Edges)],
            Wanted::WithoutAttributes => vec![Task::OneView(Missing::Attributes)],
            Wanted::Avgae => vec![Task::AvgaeLinks],
        };
        Ok((data, sources, tasks))
    }

    /// The scores of all `tasks`, with the time and choices of the last fit.
    fn measure(&self, labelled: &LabelledGraph, cell: &Cell, tasks: &[Task]) -> Result<Outcome> {
        let (python, mut all) = (Python::default(), Outcome::default());
        for &task in tasks {
            let mut measurer = Measurer::new(labelled, &python);
            let experiment = Experiment { task, ..cell.experiment.clone() };
            let mut outcome = measurer.measure(&Cell { experiment, seed: cell.seed })?;
            if self.task == Wanted::OneFit && matches!(task, Task::Links { .. }) {
                outcome = measurer.classify_last(cell.seed, outcome)?;
            }
            outcome.scores.append(&mut all.scores);
            all = outcome;
        }
        Ok(all)
    }
}

/// The mean of each score; Macro-F1 follows its Micro-F1, and `<` marks a score under NETTENTION's printed one.
fn scores(data: &Data, outcomes: &[Outcome]) -> String {
    let others = outcomes[0].scores.keys().map(String::as_str).filter(|name| !F1_SCORES.contains(name));
    let shown = F1_SCORES.into_iter().chain(others).filter_map(|name| {
        let by_seed =
            (0..).zip(outcomes).filter_map(|(seed, outcome)| Some((seed, *outcome.scores.get(name)?)));
        let mean = Sample::from_iter(by_seed).mean()?;
        let under =
            paper::nettention(&data.to_string(), "nettention", name).is_some_and(|paper| mean < paper);
        let start = match name.split_once(' ') {
            Some(("Macro-F1", _)) => "/".into(),
            Some(("Micro-F1", share)) => format!("  {share} "),
            _ => format!("  {name} "),
        };
        Some(format!("{start}{mean:.4}{}", if under { "<" } else { "" }))
    });
    shown.collect()
}

/// Unlike the clock, it does not count the time that other programs take.
fn processor_seconds() -> f64 {
    let (Ok(mut system), Ok(own)) = (System::new(), sysinfo::get_current_pid()) else { return f64::NAN };
    system.refresh_processes(ProcessesToUpdate::Some(&[own]), false);
    system.process(own).map_or(f64::NAN, |process| process.accumulated_cpu_time() as f64 / 1000.0)
}
