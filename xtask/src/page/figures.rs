//! NETTENTION's Figure 4: link prediction on Citeseer.

use anyhow::Result;

use super::builder::Page;
use super::network;
use super::plot::Plot;
use super::rows::Row;
use super::sample::Sample;
use crate::cells::{Data, Task};

const CURVE: Task = Task::Links { held_out_percent: 20, every: Some(10) };

pub fn write(page: &mut Page) -> Result<()> {
    page.say("## Figure 4: link prediction on Citeseer");
    page.say(
        "The paper's network, on one seed. The paper prints no values for these curves. Mind the narrow vertical \
         axes. [Methods](methods.md#the-papers-claims) says which of its claims hold.",
    );
    let default = || Row::paper().one_seed();
    let without_attention = || Row::paper_without_attention().one_seed();

    let mut plot = Plot::new("(a) AUC by share of training edges", "Training edges, %", "AUC");
    for row in [default(), without_attention()] {
        let point = |kept: u8| (f64::from(kept), auc(page, &row, 100 - kept));
        plot.line(&row.label, [50, 60, 70, 80, 90].map(point));
    }
    page.plot("figure-4a", &plot)?;

    let dims = [50, 100, 200, 300, 500, 1000];
    let mut plot =
        Plot::new("(b) AUC by dimension", "Dimension", "AUC").logarithmic(&dims.map(|dim| dim as f64));
    plot.line("NETTENTION", dims.map(|dim| (dim as f64, auc(page, &default().dim(dim), 20))));
    page.plot("figure-4b", &plot)?;

    let weighted = |weight: f64| default().labelled(format!("λ1 = {weight}")).set("locality_weight", weight);
    let weights = [weighted(0.0), weighted(0.1), default().labelled("λ1 = 1"), weighted(10.0)];
    by_step(page, "figure-4c", "(c) AUC by step and weight of the locality loss", weights)?;

    let ablations =
        [default(), without_attention()].into_iter().chain(network::ablations().map(Row::one_seed));
    by_step(page, "figure-4d", "(d) AUC by step for each ablation", ablations)
}

fn auc(page: &mut Page, row: &Row, held_out_percent: u8) -> Sample {
    page.measure(row, &Data::named("citeseer"), Task::Sweep { held_out_percent }).score("AUC")
}

fn by_step(page: &mut Page, name: &str, title: &str, rows: impl IntoIterator<Item = Row>) -> Result<()> {
    let mut plot = Plot::new(title, "Training step", "AUC");
    for row in rows {
        plot.line(&row.label, page.measure(&row, &Data::named("citeseer"), CURVE).curve());
    }
    page.plot(name, &plot)
}
