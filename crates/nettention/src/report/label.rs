//! A label column on the page: as colours, as guesses and as doubts.

use nettention_encoding::{DecimalMark, Number};
use nettention_report::{List, Map};

use crate::target::{joined, kind_of};
use crate::{Labels, Network, NodeNames, Prediction, TargetKind};

/// From here on, a known label looks wrong.
const DOUBTFUL: f32 = 0.9;

pub fn colour(map: &mut Map, labels: &Labels) {
    let Labels { name, names, .. } = labels;
    let cell = |node| joined(names, labels.of(node).iter().map(|&label| label as usize));
    match kind_of(labels) {
        TargetKind::Number => {
            let mark = names.iter().find_map(|name| Number::parse(name)?.mark()).or(Some(DecimalMark::Point));
            map.add_scale(name, cell, |node| Number::parse(&cell(node))?.value(mark));
        }
        TargetKind::Tags => map.add_tags(name, cell),
        _ => map.add_categories(name, cell),
    }
}

/// The nodes whose label looks wrong, worst first, each with its label and a likelier one.
pub fn doubts(found: &Prediction) -> Vec<(u32, String, String)> {
    let mut rows = Vec::from_iter((0..found.nodes.len()).filter(|&row| found.doubts[row] >= Some(DOUBTFUL)));
    rows.sort_by(|&a, &b| found.doubts[b].unwrap_or(0.0).total_cmp(&found.doubts[a].unwrap_or(0.0)));
    rows.into_iter()
        .filter_map(|row| Some((found.nodes[row], found.cell(row), found.likelier(row)?)))
        .collect()
}

/// The rows whose label was blank: by the chance of the rarer of two classes, or else by the number or the certainty.
pub fn guesses(network: &Network, found: &Prediction, names: Option<&NodeNames>) -> Option<List> {
    guesses_by(found, |list| {
        list.add_names("id", |row| network.graph().given_id(found.nodes[row]));
        list.set_nodes(|row| found.nodes[row]);
        names.into_iter().for_each(|names| list.add_names(names.column(), |row| names.of(found.nodes[row])));
    })
}

/// The same with the columns that `identify` adds.
pub fn guesses_by(found: &Prediction, identify: impl FnOnce(&mut List)) -> Option<List> {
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
        list.add_chances(&name, |row| Some(value(row)));
    }
    Some(list)
}
