//! A label column on the page: as colours, as guesses and as doubts.

use nettention_io::Labels;
use nettention_predict::{Prediction, TargetKind, joined};
use nettention_table::{DecimalMark, Number};

use super::CONTENTS;
use crate::words::{counted, grouped, plural};
use crate::{List, Map, Report};

/// From here on, a known label looks wrong.
const DOUBTFUL: f32 = 0.9;
const MOST_DOUBTS: usize = 100;

impl Map {
    /// Adds a column of `labels` that hold this `kind` of value.
    pub fn add_labels(&mut self, labels: &Labels, kind: TargetKind) {
        let Labels { name, names, .. } = labels;
        let cell = |node| joined(names, labels.of(node).iter().map(|&label| label as usize));
        match kind {
            TargetKind::Number => {
                let mark =
                    names.iter().find_map(|name| Number::parse(name)?.mark()).or(Some(DecimalMark::Point));
                self.add_scale(name, cell, |node| Number::parse(&cell(node))?.value(mark));
            }
            TargetKind::Tags => self.add_tags(name, cell),
            _ => self.add_categories(name, cell),
        }
    }
}

impl Report {
    /// Lists the guesses, after the columns that `identify` adds. Tells their score, unless it does not hold for them.
    pub fn describe_prediction(&mut self, found: &Prediction, identify: impl FnOnce(&mut List)) {
        let (name, guessed) = (&found.label, found.summary().guessed);
        if let Some(list) = guesses(found, identify) {
            self.add_fact(format!("{} guessed", plural(guessed, "blank")), grouped(guessed));
            let rows = counted(found.nodes.len(), "row");
            self.add_finding(
                CONTENTS,
                format!(
                    "“{name}” was blank in {} of {rows}. The list below has the guesses.",
                    grouped(guessed)
                ),
            );
            self.set_list(list);
        }
        match &found.outdated {
            Some(reason) => self.describe_unscored(name, reason),
            None => self.describe_label(name, &found.assessment),
        }
    }

    /// Lists the nodes of [`doubted`] that are on the map, each with its given and a likelier value.
    pub fn describe_doubts(&mut self, found: &Prediction) {
        let (name, mut nodes) = (&found.label, doubts(found));
        if !nodes.is_empty() {
            let listed = if nodes.len() > MOST_DOUBTS { "the clearest cases are" } else { "they are" };
            self.add_check(format!(
                "“{name}” looks wrong on {}; {listed} listed below.",
                counted(nodes.len(), "node")
            ));
            nodes.truncate(MOST_DOUBTS);
            let note = "Each value was guessed while it was hidden. A rare case looks wrong too, so check before you change it.";
            self.set_doubts(name, nodes, note);
        }
    }
}

/// The 100 nodes whose label looks most wrong, which a sampled map should hold.
pub fn doubted(found: &Prediction) -> Vec<u32> {
    doubts(found).into_iter().take(MOST_DOUBTS).map(|doubt| doubt.0).collect()
}

/// The nodes whose label looks wrong, worst first, each with its label and a likelier one.
fn doubts(found: &Prediction) -> Vec<(u32, String, String)> {
    let mut rows = Vec::from_iter((0..found.nodes.len()).filter(|&row| found.doubts[row] >= Some(DOUBTFUL)));
    rows.sort_by(|&a, &b| found.doubts[b].unwrap_or(0.0).total_cmp(&found.doubts[a].unwrap_or(0.0)));
    rows.into_iter()
        .filter_map(|row| Some((found.nodes[row], found.cell(row), found.likelier(row)?)))
        .collect()
}

/// The rows whose label was blank: by the chance of the rarer of two classes, or else by the number or the certainty.
fn guesses(found: &Prediction, identify: impl FnOnce(&mut List)) -> Option<List> {
    let rows = Vec::from_iter((0..found.nodes.len()).filter(|&row| found.guessed[row]));
    rows.first()?;
    let rare = found
        .assessment
        .score
        .rare
        .as_ref()
        .and_then(|rare| found.names.iter().position(|name| *name == rare.label));
    let value = |row: usize| match (rare, found.probability(row)) {
        (Some(class), _) => found.probabilities[[row, class]].into(),
        (None, Some(probability)) => probability.into(),
        (None, None) => found.numbers[row].value,
    };
    let mut list = List::ranked(format!("Guesses of {}", found.label), rows, value);
    identify(&mut list);
    if found.kind == TargetKind::Number {
        let Prediction { numbers, .. } = found;
        list.add_scale(&found.label, |row| found.cell(row), |row| Some(value(row)));
        list.add_scale("low", |row| found.spelled(row, numbers[row].low), |row| Some(numbers[row].low));
        list.add_scale("high", |row| found.spelled(row, numbers[row].high), |row| Some(numbers[row].high));
        list.set_note("Four true values in five lie between low and high.");
    } else {
        list.add_categories(&found.label, |row| found.cell(row));
        let name = rare
            .map_or("chance that it is right".into(), |class| format!("chance of {}", found.names[class]));
        list.set_note("The highest chance first.");
        list.add_chances(&name, |row| Some(value(row)));
    }
    if !found.reasons.is_empty() {
        list.add_reasons("why", |row| &found.reasons[row]);
    }
    Some(list)
}
