//! One question about a database, and its answers.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use nettention_database::Table;
use nettention_eval::metrics::ranking;
use nettention_forecast::Question;
use serde::Deserialize;

use crate::cells::digest;
use crate::program::Program;

/// A row of xtask/peers/tables/known.csv.
#[derive(Deserialize)]
pub struct Known {
    pub task: String,
    pub question: String,
    pub measure: String,
    pub last_window: Option<f64>,
    pub simple_peer: f64,
    pub recipe: f64,
    pub published: Option<f64>,
    pub target: f64,
}

pub fn known() -> Vec<Known> {
    let mut rows = csv::Reader::from_reader(&include_bytes!("../../peers/tables/known.csv")[..]);
    rows.deserialize().collect::<Result<_, _>>().expect("the file is ours")
}

/// A forecast has a question and a cut-off, and a task on rows has a label.
#[derive(Deserialize)]
pub struct Task {
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub folder: PathBuf,
    #[serde(flatten)]
    pub question: Option<Question>,
    pub at: Option<String>,
    label: Option<String>,
    measure: String,
    /// Whether each answer has a cut-off of its own.
    #[serde(default)]
    rolling: bool,
}

fn read(path: &Path) -> Result<Table> {
    Ok(nettention_io::read_table(path, &Default::default(), &Default::default())?)
}

fn cells(table: &Table, name: &str) -> Result<Vec<String>> {
    let column =
        &table.columns()[table.position(name).with_context(|| format!("there is no column {name}"))?];
    Ok((0..table.rows()).map(|row| column.cell(row).into()).collect())
}

fn numbers(table: &Table, name: &str) -> Result<Vec<f64>> {
    cells(table, name)?.iter().map(|cell| Ok(cell.parse()?)).collect()
}

impl Task {
    pub fn load(parent: &Path, name: &str) -> Result<Self> {
        let (folder, file) = (parent.join(name), parent.join(name).join("task.json"));
        let text =
            std::fs::read_to_string(&file).with_context(|| format!("cannot read {}", file.display()))?;
        let mut task = Self { name: name.into(), folder, ..serde_json::from_str(&text)? };
        // The peers are told the way to the entity, and we are not.
        task.question.iter_mut().for_each(|question| question.through = None);
        Ok(task)
    }

    pub fn data(&self) -> PathBuf {
        self.folder.with_file_name("data")
    }

    fn answers(&self) -> PathBuf {
        self.folder.join("answers.csv.gz")
    }

    pub fn fingerprint(&self) -> Result<String> {
        Ok(digest([std::fs::read(self.answers())?]))
    }

    /// The command that answers it, into `scratch`.
    pub fn command(&self, program: &Program, scratch: &Path) -> Result<Command> {
        let mut command = program.command(if self.label.is_some() { "predict" } else { "forecast" });
        command.arg(self.data()).arg("--out").arg(scratch.join("out.csv"));
        match (&self.label, &self.question, &self.at) {
            (Some(label), ..) => command.args(["--label", label]),
            (_, Some(Question { entity, outcome, within, .. }), Some(at)) => {
                command.args(["--entity", entity, "--outcome", outcome, "--within", within, "--at", at])
            }
            _ => bail!("{} asks nothing", self.name),
        };
        if self.rolling {
            let answers = read(&self.answers())?;
            let rows = cells(&answers, "id")?.into_iter().zip(cells(&answers, "at")?).map(<[_; 2]>::from);
            nettention_io::write_table(&scratch.join("ask.csv"), &["id", "at"], rows)?;
            command.arg("--ask").arg(scratch.join("ask.csv"));
        }
        Ok(command)
    }

    /// The score of what that command wrote.
    pub fn score(&self, scratch: &Path) -> Result<f64> {
        let (answers, written) = (read(&self.answers())?, read(&scratch.join("out.csv"))?);
        let guesses: Vec<f64> = if self.label.is_some() {
            let chances = numbers(&written, "p(yes)")?;
            numbers(&answers, "row")?.iter().map(|&row| chances[row as usize]).collect()
        } else {
            let keys = |table| {
                anyhow::Ok(numbers(table, "id")?.into_iter().map(f64::to_bits).zip(cells(table, "at")?))
            };
            let forecasts = HashMap::<_, _>::from_iter(keys(&written)?.zip(numbers(&written, "forecast")?));
            keys(&answers)?
                .map(|key| forecasts.get(&key).copied())
                .collect::<Option<_>>()
                .context("a forecast is missing")?
        };
        measured(&self.measure, &numbers(&answers, "y")?, &guesses)
    }

    /// The same measure in the command's JSON.
    pub fn printed(&self, json: &str) -> Result<f64> {
        let said: serde_json::Value = serde_json::from_str(json)?;
        said["score"][if self.measure == "mae" { "mean_error" } else { "value" }]
            .as_f64()
            .context("no score was printed")
    }
}

fn measured(measure: &str, truth: &[f64], guesses: &[f64]) -> Result<f64> {
    let (pairs, count) = (truth.iter().zip(guesses), truth.len() as f64);
    let side =
        |wanted: f64| Vec::from_iter(pairs.clone().filter(|pair| *pair.0 == wanted).map(|pair| *pair.1));
    let mean = truth.iter().sum::<f64>() / count;
    Ok(match measure {
        "auc" => ranking(&side(1.0), &side(0.0))?.auc,
        "mae" => pairs.map(|(a, b)| (a - b).abs()).sum::<f64>() / count,
        "r2" => {
            1.0 - pairs.map(|(a, b)| (a - b).powi(2)).sum::<f64>()
                / truth.iter().map(|a| (a - mean).powi(2)).sum::<f64>()
        }
        other => bail!("{other} is no measure"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_measures_have_their_usual_values() {
        let (truth, guesses) = ([0.0, 0.0, 1.0, 1.0], [0.0, 0.75, 0.5, 1.0]);
        let scores = ["auc", "mae", "r2"].map(|measure| measured(measure, &truth, &guesses).unwrap());
        assert_eq!(scores, [0.75, 0.3125, 0.1875]);
        assert_eq!(known().len(), 8);
    }
}
