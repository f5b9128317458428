//! The gain from each part of the default.

use anyhow::Result;

use super::builder::Page;
use super::rows::{Row, SEEDS};
use super::sample::Sample;
use super::table::{Entry, Table};
use crate::cells::{CROSSED_DIM, DIM, Data, F1_SCORES, Missing, ONE_VIEW_DIM, Task};

pub fn write(page: &mut Page) -> Result<()> {
    page.say("## What each part of ours gains");
    page.say(
        "Each part's gain: the score with it less the score without it, seed by seed. A part marked + is not in the \
         default. The last column names the differences of more than three standard errors over five seeds. On the \
         crossed table, vectors have 32 dimensions and Micro-F1 is scored among the nodes without edges. The two \
         columns before it are the accuracies of [nodes with one view](#nodes-with-one-view).",
    );
    let cora = Data::named("cora");
    let measures = [
        ("Cora Micro-F1 10%", &cora, DIM, Task::Classify, F1_SCORES[0]),
        ("Cora AUC", &cora, DIM, Task::LINKS, "AUC"),
        ("Cora without edges", &cora, ONE_VIEW_DIM, Task::OneView(Missing::Edges), "Accuracy"),
        ("Cora without attributes", &cora, ONE_VIEW_DIM, Task::OneView(Missing::Attributes), "Accuracy"),
        ("Crossed Micro-F1", &Data::Crossed, CROSSED_DIM, Task::UNLINKED, "Micro-F1"),
        ("Crossed AUC", &Data::Crossed, CROSSED_DIM, Task::UNLINKED, "AUC"),
    ];
    let mut table =
        Table::new(["Part", "Seeds"].into_iter().chain(measures.map(|measure| measure.0)).chain(["Verdict"]));
    let full = measures
        .map(|(_, data, dim, task, score)| page.measure(&Row::ours().dim(dim), data, task).score(score));
    let fewest = |samples: &[Sample]| samples.iter().map(Sample::seeds).min().unwrap_or(0).to_string();
    let start: [Entry; 2] = ["The default's score".into(), fewest(&full).into()];
    table.push(
        start.into_iter().chain(full.iter().map(|sample| sample.text(false).into())).chain(["".into()]),
    );
    let added = |row: Row| (format!("+ {}", row.label), [row, Row::ours()]);
    let removed = |row: Row| (row.label.clone(), [Row::ours(), row]);
    for (label, rows) in [
        added(Row::variant("Attention").set("attention", true)),
        added(Row::variant("Critic").set("adversarial_weight", 1.0)),
        removed(Row::variant("Locality loss").set("locality_weight", 0.0)),
        removed(Row::variant("Pre-training of crossed fields").set("pretraining", false)),
        removed(Row::variant("Placement").set("placement", "none")),
        removed(Row::untrained().labelled("All of training")),
    ] {
        let gains = measures.map(|(_, data, dim, task, score)| {
            page.lead(rows.clone().map(|row| row.dim(dim)).each_ref(), data, task, score)
        });
        let verdict = Sample::verdict(gains.iter().zip(measures.map(|measure| measure.0)), SEEDS);
        table.push(
            [label, fewest(&gains)]
                .into_iter()
                .chain(gains.iter().map(|gain| gain.text(true)))
                .chain([verdict]),
        );
    }
    page.table("ablations", &table)
}
