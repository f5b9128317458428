//! AVGAE's Table 1 and its plots of AP by epoch.

use anyhow::Result;

use super::builder::Page;
use super::paper::{self, DATA_SETS};
use super::plot::Plot;
use super::rows::{self, Role, Row};
use super::table::{Entry, Table};
use crate::cells::{Data, Task};

const CITATIONS: [(&str, &str); 2] = [DATA_SETS[0], DATA_SETS[1]];
const SCORES: [&str; 2] = ["AUC", "AP"];

pub fn write(page: &mut Page) -> Result<()> {
    page.say("## AVGAE");
    page.say(
        "The paper's Table 1: 16 dimensions, 85/5/10% of the edges for training, validation and test, scored by \
         inner product after the last epoch. Micro-F1 comes from a fit on all edges.",
    );
    let rows: Vec<Row> = rows::avgae_paper().into_iter().filter(|row| page.selects(row)).collect();
    let columns = CITATIONS.iter().flat_map(|(_, title)| SCORES.map(|score| format!("{title} {score}")));
    let start = ["Method", "Seeds"].map(String::from);
    let mut table = Table::new(start.into_iter().chain(columns).chain(["Cora Micro-F1 50%".into()]));
    for row in &rows {
        let links =
            CITATIONS.map(|(name, _)| (name, page.measure(row, &Data::named(name), Task::AvgaeLinks)));
        let mut entries = vec![row.label.clone().into(), links[0].1.score("AUC").seeds().to_string().into()];
        for (name, outcomes) in links {
            entries.extend(
                SCORES.map(|score| Entry::Score(outcomes.score(score), paper::avgae(name, row.name, score))),
            );
        }
        // The paper has no such column, and its preset would take minutes more.
        entries.push(match row.role {
            Role::Literal => "".into(),
            _ => Entry::Score(
                page.measure(row, &Data::named("cora"), Task::Classify).score("Micro-F1 50%"),
                None,
            ),
        });
        table.push(entries);
    }
    page.table("avgae-table-1", &table)?;
    against_vgae(page, &rows);

    for (name, title) in CITATIONS {
        let plot = Plot::new(&format!("AP by epoch on {title}"), "Epoch", "AP on the validation edges");
        let mut plot = plot.logarithmic(&[5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0, 3000.0]);
        for row in &rows {
            plot.line(&row.label, page.measure(row, &Data::named(name), Task::AvgaeLinks).curve());
        }
        page.plot(&format!("avgae-ap-{name}"), &plot)?;
    }
    Ok(())
}

fn against_vgae(page: &mut Page, rows: &[Row]) {
    let Some(avgae) = rows.iter().find(|row| row.name == "avgae") else { return };
    for rival in rows.iter().filter(|row| row.name.starts_with("vgae")) {
        let verdict = |(name, title): (&str, &str)| {
            let lead = page.lead([avgae, rival], &Data::named(name), Task::AvgaeLinks, "AUC");
            let word = match (lead.is_clear(rows::SEEDS), lead.mean()? > 0.0) {
                (false, _) => "within the noise",
                (true, true) => "a win",
                (true, false) => "a loss",
            };
            Some(format!("{} on {title} ({word})", lead.text(true)))
        };
        let verdicts: Vec<String> = CITATIONS.into_iter().filter_map(verdict).collect();
        if !verdicts.is_empty() {
            page.say(&format!(
                "AVGAE's AUC less that of {}, seed by seed: {}.",
                rival.label,
                verdicts.join(" and ")
            ));
        }
        page.name_older_figures();
    }
}
