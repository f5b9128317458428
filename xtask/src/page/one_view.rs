//! Nodes that have only one of the two views.

use anyhow::Result;

use super::builder::Page;
use super::rows::Row;
use super::table::{Entry, Table};
use crate::cells::{Data, Missing, ONE_VIEW_DIM, Task};

pub fn write(page: &mut Page) -> Result<()> {
    page.say("## Nodes with one view");
    page.say(&format!(
        "A random fifth of the nodes lose all their edges, or all their attributes. A classifier learns from 30% of \
         the other nodes, and its accuracy on that fifth is shown. Vectors have {ONE_VIEW_DIM} dimensions."
    ));
    let placed = |label, map: &str| Row::variant(label).set("placement", map);
    let without_edges = [
        (Row::ours().labelled("The default: a plain MLP"), Missing::Edges),
        (
            Row::ours().labelled("the same, by `apply` on nodes that the fit never saw"),
            Missing::EdgesOfNewNodes,
        ),
        (placed("with the attention encoder", "encoder"), Missing::Edges),
        (placed("with that and the critic", "encoder").set("placement_critic", 1.0), Missing::Edges),
        (placed("no learned map", "none"), Missing::Edges),
        (Row::smoothed(), Missing::Edges),
    ];
    table(page, "without-edges", "Without edges", &without_edges)?;
    let without_attributes =
        [Row::ours(), Row::variant("with the reverse map").set("fill_attributes", true), Row::smoothed()]
            .map(|row| (row, Missing::Attributes));
    table(page, "without-attributes", "Without attributes", &without_attributes)
}

fn table(page: &mut Page, file: &str, title: &str, rows: &[(Row, Missing)]) -> Result<()> {
    let graphs = [(Data::named("cora"), "Cora"), (Data::File("blogcatalog".into()), "BlogCatalog")];
    let mut table = Table::new([title, "Seeds"].into_iter().chain(graphs.iter().map(|(_, title)| *title)));
    let commonest = graphs.iter().map(|(data, _)| page.counts(data).score("Micro-F1").text(false));
    table.push(["The commonest class".into(), String::new()].into_iter().chain(commonest));
    for (row, missing) in rows {
        let row = row.clone().dim(ONE_VIEW_DIM);
        let samples = graphs
            .each_ref()
            .map(|(data, _)| page.measure(&row, data, Task::OneView(*missing)).score("Accuracy"));
        let seeds = samples.iter().map(|sample| sample.seeds()).filter(|&seeds| seeds > 0).min().unwrap_or(0);
        let start = [row.label.into(), seeds.to_string().into()];
        table.push(start.into_iter().chain(samples.map(|sample| Entry::Score(sample, None))));
    }
    page.table(file, &table)
}
