//! NETTENTION's Tables I to III, and the same scores on other graphs.

use anyhow::Result;

use super::builder::Page;
use super::paper::{self, DATA_SETS};
use super::rows::{self, Row};
use super::sample::{NOT_RUN, Sample};
use super::table::{Entry, Table, escaped};
use crate::cells::{Data, F1_SCORES, MATCHED_AUC, Task};

/// The columns of Tables II and III.
pub fn columns() -> impl Iterator<Item = &'static str> {
    F1_SCORES.into_iter().chain(["AUC"])
}

/// One sample for each of [`columns`].
pub fn scores(page: &mut Page, row: &Row, data: &Data) -> Vec<Sample> {
    let classes = page.measure(row, data, Task::Classify);
    let auc = page.measure(row, data, Task::LINKS).score("AUC");
    F1_SCORES.iter().map(|name| classes.score(name)).chain([auc]).collect()
}

pub fn all(page: &mut Page) -> Result<()> {
    page.say("## Table I: the data sets");
    page.say("Our edges are distinct and undirected. The paper also counts loops, and on PubMed directed citations.");
    let names = ["Nodes", "Edges", "Attributes", "Classes"];
    let mut table = Table::new(["Data set"].into_iter().chain(names));
    for (name, title) in DATA_SETS {
        let counts = page.counts(&Data::named(name));
        let entry = |(count, printed): (&str, usize)| {
            let ours = counts.score(count).mean();
            format!("{} ({printed})", ours.map_or(NOT_RUN.into(), |count| count.to_string()))
        };
        table.push(
            [title.to_owned()].into_iter().chain(names.into_iter().zip(paper::counts(name)).map(entry)),
        );
    }
    page.table("table-1", &table)?;
    page.say("## Tables II and III: classification and link prediction");
    page.say(
        "NETTENTION is the paper's network, `--set preset=paper`, and NETTENTION\\* is the same without attention. \
         *Ours* is the default, which is built on it. An untrained row has taken no step, and `smoothed` uses no \
         network at all: they show what training buys. A starred baseline has the attributes appended. Vectors have \
         300 dimensions.",
    );
    page.say(
        "The paper's AUC flatters sparse graphs: the ends of a held-out edge are often left without edges, and look \
         alike for that alone. The matched AUC ranks the same edges against non-edges that pair those ends anew.",
    );
    DATA_SETS.iter().try_for_each(|(name, _)| data_set(page, name))
}

pub fn data_set(page: &mut Page, name: &str) -> Result<()> {
    let title = DATA_SETS.iter().find(|set| set.0 == name).map_or(name, |set| set.1);
    page.say(&format!("### {title}"));
    compare(page, &format!("tables-2-3-{name}"), &Data::named(name), rows::nettention_paper())
}

pub fn other_graphs(page: &mut Page, names: &[String]) -> Result<()> {
    if !names.is_empty() {
        page.say("## Other graphs");
        page.say("The same protocol and defaults, on graphs that the paper does not use.");
    }
    for name in names {
        page.say(&format!("### {}", escaped(name)));
        let rows = rows::nettention_paper().into_iter().map(Row::one_seed).collect();
        compare(page, &format!("graph-{name}"), &Data::File(name.clone()), rows)?;
    }
    Ok(())
}

fn compare(page: &mut Page, file: &str, data: &Data, rows: Vec<Row>) -> Result<()> {
    let is_the_papers = matches!(data, Data::Named(_));
    let printed = |row: &str, column| {
        // The paper's figures stand beside its own network, and not beside ours.
        let row = match row {
            "nettention" => return None,
            "nettention-paper" => "nettention",
            other => other,
        };
        paper::nettention(&data.to_string(), row, column).filter(|_| is_the_papers)
    };
    let is_page = !page.shows_seconds();
    let is_timed =
        |row: &Row| page.selects(row) && page.measure(row, data, Task::Classify).seconds().seeds() > 0;
    let timed = !is_page && rows.iter().any(is_timed);
    let mut table = Table::new(
        ["Method", "Seeds"]
            .into_iter()
            .chain(columns())
            .chain([MATCHED_AUC])
            .chain(timed.then_some("Fit seconds")),
    );
    if is_the_papers {
        let values = columns()
            .filter_map(|column| printed("nettention-paper", column))
            .map(|value| format!("({value:.3})"));
        let start = ["NETTENTION in the paper".to_owned(), String::new()];
        table.push(start.into_iter().chain(values).chain([String::new()]).chain(timed.then(String::new)));
    }
    let start = ["The commonest class, or chance".to_owned(), String::new()];
    table.push(start.into_iter().chain(chance(page, data)).chain(timed.then(String::new)));
    let mut measured = Vec::new();
    for row in rows {
        if !page.selects(&row) {
            continue;
        }
        let samples = scores(page, &row, data);
        let seeds = samples.iter().map(Sample::seeds).filter(|&seeds| seeds > 0).min().unwrap_or(0);
        if seeds == 0 && !is_the_papers && is_page && !rows::QUICK.contains(&row.name) {
            continue;
        }
        let seconds = page.measure(&row, data, Task::Classify).seconds().mean();
        let seconds = timed.then(|| seconds.map_or(String::new(), |seconds| format!("{seconds:.1}")).into());
        let matched = page.measure(&row, data, Task::LINKS).score(MATCHED_AUC);
        let entries = samples
            .iter()
            .zip(columns())
            .map(|(sample, column)| Entry::Score(sample.clone(), printed(row.name, column)))
            .chain([Entry::Score(matched, None)]);
        table.push(
            [row.label.clone().into(), seeds.to_string().into()].into_iter().chain(entries).chain(seconds),
        );
        measured.push((row, samples));
    }
    page.table(file, &table)?;
    if let Some(sentence) = losses(&measured) {
        page.say(&sentence);
    }
    Ok(())
}

/// What guessing the commonest class scores in each F1 column, and ranking at random in both of AUC.
fn chance(page: &mut Page, data: &Data) -> impl Iterator<Item = String> + use<> {
    let counts = page.counts(data);
    let of_classes = F1_SCORES.map(|column| counts.score(&column[.."Micro-F1".len()]).text(false));
    of_classes.into_iter().chain(["0.500", "0.500"].map(String::from))
}

/// Names the columns in which another method beats the default by a visible amount, on the seeds that both ran.
fn losses(measured: &[(Row, Vec<Sample>)]) -> Option<String> {
    let (_, ours) = measured.iter().find(|(row, _)| row.name == "nettention")?;
    let mut lost = Vec::new();
    for (at, column) in columns().enumerate() {
        let leads =
            measured.iter().filter_map(|(row, samples)| Some((row, samples[at].minus(&ours[at]).mean()?)));
        if let Some((row, lead)) =
            leads.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, lead)| *lead >= 0.0005)
        {
            lost.push(format!(
                "{column} to {} by {lead:.3}",
                escaped(&row.label.replace("Ours, untrained", "its untrained start"))
            ));
        }
    }
    (!lost.is_empty()).then(|| format!("On the seeds that both ran, ours loses {}.", lost.join("; ")))
}
