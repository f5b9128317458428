//! Forecasts and row predictions on real databases, beside their peers.

use anyhow::Result;

use super::builder::Page;
use super::table::Table;
use super::tasks::row;
use crate::cells::Verb;
use crate::tables::known;

pub fn write(page: &mut Page) -> Result<()> {
    page.say("## Databases");
    page.say(
        "Five public databases as their publishers give them. `forecast` answers the first six tasks and `predict` the \
         last two, with their defaults and untold of the schema. *Ours* is the score on answers that the command never \
         reads, and *printed* is what it said to expect. A smaller mean error is better.",
    );
    table(page)?;
    page.say(
        "**Columns marked † were not measured on this code.** The peers are one seed each of \
         `xtask/peers/tables/peers.py`, which is told the schema and the rewritten columns: LightGBM on recency and \
         frequency or on the joined row, and a recipe of general histories. The racing questions are RelBench's \
         (Robinson et al., 2024). Their published figures are the best that we found, KumoRFM-2's for the first and \
         Kapso's for the others, and a guide only. Their backtests end in 2009, and their answers are of later seasons.",
    );
    Ok(())
}

pub fn table(page: &mut Page) -> Result<()> {
    let ours = ["Task", "Question", "Measure", "Seeds", "Ours", "Printed", "Target"];
    let mut table = Table::new(ours.into_iter().chain([
        "Last window again †",
        "Simple peer †",
        "Recipe †",
        "Published †",
    ]));
    for known in known() {
        let (row, data, task) = row(&known.task, Verb::Predict);
        let scores = page.measure(&row, &data, task);
        let (ours, sign) = (scores.score("Score"), if known.measure == "mean error" { -1.0 } else { 1.0 });
        let is_under = ours.mean().is_some_and(|ours| sign * ours < sign * known.target);
        let shown = ours.text(false) + if is_under { " ▼" } else { "" };
        let start = [
            known.task,
            known.question,
            known.measure,
            ours.seeds().to_string(),
            shown,
            scores.score("Printed").text(false),
        ];
        let others = [
            Some(known.target),
            known.last_window,
            Some(known.simple_peer),
            Some(known.recipe),
            known.published,
        ];
        table.push(
            start
                .into_iter()
                .chain(others.map(|figure| figure.map_or(String::new(), |figure| format!("{figure:.3}")))),
        );
    }
    page.table("tasks-databases", &table)
}
