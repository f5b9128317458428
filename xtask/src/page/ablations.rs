//! The gain from each part of the network.

use anyhow::Result;

use super::builder::Page;
use super::rows::{Row, SEEDS};
use super::sample::Sample;
use super::table::{Entry, Table};
use crate::cells::{CROSSED_DIM, DIM, Data, F1_SCORES, Task};

pub fn write(page: &mut Page) -> Result<()> {
    page.say("## Ablations");
    page.say(
        "Each part's gain: the default's score less its score without that part, seed by seed. The last column \
         names the differences of more than three standard errors over five seeds. On the crossed table, vectors have 32 dimensions \
         and Micro-F1 is scored among the nodes without edges.",
    );
    let cora = Data::named("cora");
    let measures = [
        ("Cora Micro-F1 10%", &cora, DIM, Task::Classify, F1_SCORES[0]),
        ("Cora AUC", &cora, DIM, Task::LINKS, "AUC"),
        ("Crossed Micro-F1", &Data::Crossed, CROSSED_DIM, Task::UNLINKED, "Micro-F1"),
        ("Crossed AUC", &Data::Crossed, CROSSED_DIM, Task::UNLINKED, "AUC"),
    ];
    let mut table =
        Table::new(["Part", "Seeds"].into_iter().chain(measures.map(|measure| measure.0)).chain(["Verdict"]));
    let full = measures.map(|(_, data, dim, task, score)| {
        page.measure(&Row::nettention().dim(dim), data, task).score(score)
    });
    let fewest = |samples: &[Sample]| samples.iter().map(Sample::seeds).min().unwrap_or(0).to_string();
    let start: [Entry; 2] = ["The default's score".into(), fewest(&full).into()];
    table.push(
        start.into_iter().chain(full.iter().map(|sample| sample.text(false).into())).chain(["".into()]),
    );
    for row in [
        Row::variant("Attention").set("attention", false),
        Row::variant("Locality loss").set("locality_weight", 0.0),
        Row::variant("Pre-training of crossed fields").set("pretraining", false),
        Row::variant("Critic").set("adversarial_weight", 0.0),
        Row::untrained().labelled("All of training"),
    ] {
        let label = row.label.clone();
        let gains = measures.map(|(_, data, dim, task, score)| {
            page.lead([&Row::nettention().dim(dim), &row.clone().dim(dim)], data, task, score)
        });
        let clear = gains.iter().zip(measures).filter(|(gain, _)| gain.is_clear());
        let found: Vec<String> = clear
            .map(|(gain, (name, ..))| {
                format!("{} {name}", if gain.mean() > Some(0.0) { "helps" } else { "hurts" })
            })
            .collect();
        let verdict = match found.is_empty() {
            false => found.join("; "),
            true if gains.iter().any(|gain| gain.seeds() < SEEDS as usize) => "too few seeds".into(),
            true => "no gain shown".into(),
        };
        table.push(
            [label, fewest(&gains)]
                .into_iter()
                .chain(gains.iter().map(|gain| gain.text(true)))
                .chain([verdict]),
        );
    }
    page.table("ablations", &table)
}
