//! The paper's own network: its cells against the paper's, what training adds, and its ablations.

use anyhow::Result;

use super::builder::Page;
use super::paper::{self, DATA_SETS};
use super::rows::{FEWER_SEEDS, Row};
use super::sample::{NOT_RUN, Sample};
use super::table::Table;
use super::tables::{columns, scores};
use crate::cells::Data;

/// The paper's three ablations but NETTENTION*, and one without the critic.
pub fn ablations() -> [Row; 3] {
    [
        Row::paper().labelled("No critic").set("adversarial_weight", 0.0),
        Row::paper().labelled("No locality loss").set("locality_weight", 0.0),
        Row::paper().labelled("An MLP for the LSTM").set("walk_encoder", "mlp"),
    ]
}

/// For each cell of Tables II and III: its name, and whether `row` reaches the paper's figure.
pub fn reached(page: &mut Page, row: &Row) -> Option<Vec<(String, bool)>> {
    let mut cells = Vec::new();
    for (name, title) in DATA_SETS {
        for (column, sample) in columns().zip(scores(page, row, &Data::named(name))) {
            let both = sample.mean().zip(paper::nettention(name, "nettention", column));
            cells.push(both.map(|(ours, paper)| (format!("{title} {column}"), ours >= paper)));
        }
    }
    cells.into_iter().collect()
}

/// Seed by seed, the mean of the cells of `names` in the whole network less that in `other`.
pub fn gain(page: &mut Page, other: &Row, names: &[&str]) -> Sample {
    let [whole, other] = [&Row::paper(), other].map(|row| {
        Sample::mean_of(&Vec::from_iter(names.iter().flat_map(|name| scores(page, row, &Data::named(name)))))
    });
    whole.minus(&other)
}

pub fn write(page: &mut Page) -> Result<()> {
    page.say("## What each part of the paper's network gains");
    page.say(
        "The mean of a data set's seven cells with the part, less that without it, seed by seed and in thousandths. \
         The last column names the differences of a tenth of that unit and three standard errors, over three seeds.",
    );
    let names = DATA_SETS.map(|set| set.0);
    let mut table = Table::new(["Part"].into_iter().chain(DATA_SETS.map(|set| set.1)).chain(["Verdict"]));
    let [critic, locality, lstm] = ablations();
    for (part, without, sets) in [
        ("All of training", Row::paper_untrained(), names.len()),
        ("Attention, over NETTENTION*", Row::paper_without_attention(), names.len()),
        ("The critic", critic, 2),
        ("The locality loss", locality, 2),
        ("The LSTM, over an MLP", lstm, 2),
    ] {
        let gains = Vec::from_iter(names[..sets].iter().map(|name| gain(page, &without, &[name])));
        let named = gains.iter().zip(DATA_SETS.map(|set| set.1));
        let visible = named.filter(|(gain, _)| gain.mean().is_none_or(|mean| mean.abs() >= 1e-4));
        let verdict = Sample::verdict(visible, FEWER_SEEDS);
        let shown = (0..names.len()).map(|at| gains.get(at).map_or(String::new(), thousandths));
        table.push([part.into()].into_iter().chain(shown).chain([verdict]));
    }
    let printed = names.map(|name| {
        let gain = |column| {
            Some(
                paper::nettention(name, "nettention", column)?
                    - paper::nettention(name, "nettention*", column)?,
            )
        };
        let total: Option<f64> = columns().map(gain).sum();
        total.map_or(String::new(), |total| format!("({:+.1})", 1000.0 * total / columns().count() as f64))
    });
    table.push(["Attention, in the paper".into()].into_iter().chain(printed).chain([String::new()]));
    page.table("paper-ablations", &table)
}

fn thousandths(gain: &Sample) -> String {
    let deviation = gain.deviation().map_or(String::new(), |value| format!(" ± {:.1}", 1000.0 * value));
    gain.mean().map_or(NOT_RUN.into(), |mean| format!("{:+.1}{deviation}", 1000.0 * mean))
}
