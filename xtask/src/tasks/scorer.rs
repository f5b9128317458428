//! Builds a task, and runs the command line on it through the Python scorer.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use super::known::known;
use crate::cells::{Verb, digest};
use crate::files::{create_folder, target_folder};
use crate::program::Program;
use crate::python::{Python, SCIPY};
use crate::system::{output_of, with_threads};

#[derive(clap::Args)]
pub struct Scorer {
    /// The tasks to run [default: all that the command answers]
    #[arg(value_name = "TASK")]
    tasks: Vec<String>,
    /// Where the tasks lie. A missing one is built there from its public source [default: target/tasks]
    #[arg(long, value_name = "FOLDER")]
    folder: Option<PathBuf>,
    #[command(flatten)]
    pub python: Python,
}

pub struct Scored {
    pub score: f64,
    pub chance: f64,
    /// Of our process alone.
    pub seconds: f64,
}

impl Scorer {
    /// The names and folders of the chosen tasks, each of them built.
    pub fn tasks(&self, verb: Verb) -> Result<Vec<(String, PathBuf)>> {
        let all: Vec<String> =
            known().into_iter().filter(|known| known.is_for(verb)).map(|known| known.task).collect();
        if let Some(unknown) = self.tasks.iter().find(|name| !all.contains(name)) {
            bail!("{unknown} is no task of `{}`; those are {}", verb.name(), all.join(", "));
        }
        let parent = self.folder.clone().unwrap_or_else(|| target_folder().join("tasks"));
        let built = |name: &String| {
            // The script writes this file last.
            if !parent.join(name).join("task.json").exists() {
                eprintln!("building {name} in {}", parent.display());
                create_folder(&parent)?;
                output_of(self.python.command(SCIPY, "tasks/make.py")?.arg(&parent).arg(name))
                    .with_context(|| format!("cannot build {name} from its source"))?;
            }
            Ok((name.clone(), parent.join(name)))
        };
        if self.tasks.is_empty() { &all } else { &self.tasks }.iter().map(built).collect()
    }

    /// `ours` is from [`Program::command`], with any further flags. Its output is left in `scratch`.
    pub fn score(&self, task: &Path, scratch: &Path, program: &Program, ours: &Command) -> Result<Scored> {
        let mut scorer = self.python.command(SCIPY, "tasks/score.py")?;
        scorer.arg(task).arg(scratch).arg(ours.get_program()).args(ours.get_args());
        let printed = output_of(with_threads(&mut scorer, program.options.threads))?;
        let numbers: Vec<f64> = printed.lines().map(str::parse).collect::<Result<_, _>>()?;
        ensure!(
            numbers.len() == 3 && numbers.iter().all(|x| x.is_finite()),
            "the scorer printed {printed:?}"
        );
        Ok(Scored { score: numbers[0], chance: numbers[1], seconds: numbers[2] })
    }

    pub fn fingerprint(task: &Path) -> Result<String> {
        Ok(digest([fs::read(task.join("edges.csv.gz"))?, fs::read(task.join("answers.csv.gz"))?]))
    }
}
