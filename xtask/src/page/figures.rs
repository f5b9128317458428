//! NETTENTION's Figure 4: link prediction on Citeseer.

use anyhow::Result;

use super::builder::Page;
use super::plot::Plot;
use super::rows::Row;
use super::sample::Sample;
use crate::cells::{Data, Task};

const CURVE_STEPS: usize = 100;
const CURVE: Task = Task::Links { held_out_percent: 20, every: Some(10) };

pub fn write(page: &mut Page) -> Result<()> {
    page.say("## Figure 4: link prediction on Citeseer");
    page.say(&format!(
        "The tuned preset. The paper prints no values for these curves. The points of a curve share their seeds, \
         which the CSV files count. Panels (c) and (d) train for a fixed {CURVE_STEPS} steps. Mind the narrow \
         vertical axes."
    ));
    let default = || Row::variant("NETTENTION").one_seed();
    let with_attention = || default().labelled("with attention").set("attention", true);

    let mut plot = Plot::new("(a) AUC by share of training edges", "Training edges, %", "AUC");
    for row in [default(), with_attention()] {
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
    by_step(
        page,
        "figure-4c",
        "(c) AUC by step and weight of the locality loss",
        [0.0, 0.1, 1.0, 10.0].map(weighted),
    )?;

    let with_mlp = default().labelled("MLP for the LSTM").set("walk_encoder", "mlp");
    let ablations = [default(), with_attention(), weighted(0.0).labelled("no locality loss"), with_mlp];
    by_step(page, "figure-4d", "(d) AUC by step for each ablation", ablations)
}

fn auc(page: &mut Page, row: &Row, held_out_percent: u8) -> Sample {
    page.measure(row, &Data::named("citeseer"), Task::Sweep { held_out_percent }).score("AUC")
}

fn by_step(page: &mut Page, name: &str, title: &str, rows: [Row; 4]) -> Result<()> {
    let mut plot = Plot::new(title, "Training step", "AUC");
    for row in rows {
        let row = row.set("steps", CURVE_STEPS);
        plot.line(&row.label, page.measure(&row, &Data::named("citeseer"), CURVE).curve());
    }
    page.plot(name, &plot)
}
