//! The real tasks, beside their peers.

use anyhow::Result;

use super::builder::Page;
use super::rows::Row;
use super::sample::Sample;
use super::table::{Entry, Table};
use crate::cells::{Data, Task, Verb};
use crate::tasks::{Known, known};

/// How far a single task may stay under its target, if the mean reaches the targets' mean.
const SLACK: f64 = 0.015;

pub fn write(page: &mut Page) -> Result<()> {
    page.say("## Tasks");
    page.say(
        "Public graphs as a user would hold them, each given to one command with its defaults and scored on answers \
         that the command never reads. The splits are ours. Chance is the commonest class, the mean, or ten random \
         targets.",
    );
    page.say(
        "**Columns marked † were not measured on this code.** They are one seed each, from when the tasks were drawn \
         up: the release `6d1d29c`, and the scripts in `xtask/peers/tasks/`, which are not tuned for any task.",
    );
    for (verb, title, text) in [
        (
            Verb::Predict,
            "`predict`",
            "The best peer is the best of LightGBM on the table, LightGBM with the neighbours' aggregates, and a \
             residual GraphSAGE. The recipe blends three such learners on the released vectors.",
        ),
        (
            Verb::Embed,
            "The vectors",
            "A linear model on the vectors of `embed --dim 128`, which saw no label.",
        ),
        (
            Verb::Links,
            "`links`",
            "Capped recall: the hits among each source's first ten suggestions, over the most that ten could hit. \
             The recipe is a LightGBM ranker over the peers' signals. The release could only be scored after the files were rewritten for it.",
        ),
    ] {
        page.say(&format!("### {title}"));
        page.say(text);
        table(page, verb)?;
    }
    Ok(())
}

/// What the cells of the task `name` are kept under. The command chooses the width.
pub fn row(name: &str, verb: Verb) -> (Row, Data, Task) {
    (Row::new("nettention", name).dim(0), Data::Task(name.into()), Task::Command(verb))
}

pub fn table(page: &mut Page, verb: Verb) -> Result<()> {
    let earlier: &[&str] = match verb {
        Verb::Embed => &["Release †"],
        Verb::Predict => &["Best peer †", "Recipe †"],
        Verb::Links => &["Release †", "Best peer †", "Recipe †"],
    };
    let start = ["Task", "What is asked or hard", "Measure", "Seeds", "Chance", "Ours", "Target"];
    let mut table = Table::new(start.iter().chain(earlier).copied());
    let mut margins = Vec::new();
    for known in known().into_iter().filter(|known| known.is_for(verb)) {
        let (row, data, task) = row(&known.task, verb);
        let scores = page.measure(&row, &data, task);
        let (ours, target) = (
            scores.score("Score"),
            if verb == Verb::Embed { known.vectors_target } else { Some(known.target) },
        );
        let is_under = ours.mean().zip(target).is_some_and(|(ours, target)| ours < target);
        let start = [
            known.task.clone(),
            known.question.clone(),
            known.measure.clone(),
            ours.seeds().to_string(),
            digits(scores.score("Chance").mean()),
            ours.text(false) + if is_under { " ▼" } else { "" },
            digits(target),
        ];
        table.push(start.into_iter().chain(earlier_figures(&known, verb)).map(Entry::Text));
        margins.extend(target.map(|target| (known.task, ours, target)));
    }
    page.table(&format!("tasks-{}", verb.name()), &table)?;
    if let Some(verdict) = verdict(&margins) {
        page.say(&verdict);
    }
    Ok(())
}

fn digits(figure: Option<f64>) -> String {
    figure.map_or(String::new(), |figure| format!("{figure:.3}"))
}

fn earlier_figures(known: &Known, verb: Verb) -> Vec<String> {
    let [released, peer, recipe] = [Some(known.released), Some(known.best_peer), known.recipe].map(digits);
    match verb {
        Verb::Embed => vec![released],
        Verb::Predict => vec![peer, recipe],
        Verb::Links => vec![released, format!("{peer}, {}", known.peer), recipe],
    }
}

/// From each task's name, score and target. There is none until all have run.
fn verdict(tasks: &[(String, Sample, f64)]) -> Option<String> {
    let count = tasks.len() as f64;
    let ours = tasks.iter().map(|(_, ours, _)| ours.mean()).sum::<Option<f64>>()? / count;
    let target = tasks.iter().map(|(_, _, target)| target).sum::<f64>() / count;
    let short = tasks.iter().filter(|(_, ours, target)| ours.mean() < Some(target - SLACK));
    let short: Vec<&str> = short.map(|(name, ..)| name.as_str()).collect();
    Some(format!(
        "The targets are {}: the mean over the tasks that have one is {ours:.4} against {target:.4}, and more than \
         {SLACK} under its own is {}.",
        if ours >= target && short.is_empty() { "met" } else { "missed" },
        if short.is_empty() { "none".into() } else { short.join(", ") }
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_targets_need_their_mean_and_every_task_near_its_own() {
        let task = |name: &str, score: &[f64]| (name.to_owned(), (0..).zip(score.to_vec()).collect(), 0.5);
        let is_met = |a, b| verdict(&[task("a", &[a]), task("b", &[b])]).unwrap().contains("are met");
        assert!(is_met(0.52, 0.49) && !is_met(0.5, 0.49) && !is_met(0.9, 0.48));
        assert_eq!(verdict(&[task("a", &[0.9]), task("b", &[])]), None);
    }
}
