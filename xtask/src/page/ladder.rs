//! From the paper's recipe to the default, a change at a time.

use anyhow::Result;
use serde_json::{Value, json};

use super::builder::Page;
use super::rows::{FEWER_SEEDS, Row};
use super::table::Table;
use super::tables::scores;
use crate::cells::{Data, F1_SCORES};

/// Each rung of the tuned preset, with the settings that hold it back until it is reached.
fn rungs() -> [(&'static str, Value); 7] {
    [
        ("Without attention and the critic", json!({"attention": true, "adversarial_weight": 1.0})),
        ("Depth and steps chosen on held-out edges", json!({"depth": 10, "steps": 100})),
        ("+ the own code", json!({"attribute_weight": 0.0})),
        ("+ the structure", json!({"structure_weight": 0.0})),
        ("+ the degree", json!({"degree_weight": 0.0})),
        ("+ role and neighbours", json!({"role_weight": 0.0, "neighbour_weight": 0.0})),
        ("+ the placement: ours", json!({"placement": "none"})),
    ]
}

fn rows() -> Vec<Row> {
    let rungs = rungs();
    let labels = ["Our network's walk code alone"].into_iter().chain(rungs.iter().map(|rung| rung.0));
    let tuned = labels.enumerate().map(|(reached, label)| {
        let held = rungs[reached..].iter().flat_map(|rung| rung.1.as_object()).flatten();
        let mut row = held.fold(Row::variant(label), |row, (key, value)| row.set(key, value.clone()));
        row.seeds = FEWER_SEEDS;
        row
    });
    let literal = [
        Row::paper().labelled("Algorithm 1, with a random lookup table").set("table_start", "random"),
        Row::paper().labelled("The table starts from the attributes: NETTENTION"),
    ];
    literal.into_iter().chain(tuned).collect()
}

pub fn write(page: &mut Page) -> Result<()> {
    page.say("## From the paper's network to ours");
    page.say(
        "On Cora. Each row keeps the changes above it. The third takes all the changes to the network that \
         [Methods](methods.md#ours) lists, which have no settings of their own, and runs 100 steps.",
    );
    let mut table = Table::new(["Change", "Seeds", F1_SCORES[0], F1_SCORES[4], "AUC"]);
    for row in rows() {
        let samples = scores(page, &row, &Data::named("cora"));
        let shown = [0, 4, F1_SCORES.len()].map(|column| samples[column].text(false));
        table.push([row.label, samples[0].seeds().to_string()].into_iter().chain(shown));
    }
    page.table("ladder", &table)
}
