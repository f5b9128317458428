//! From the labels that were read to a column that can be learned, and from probabilities back to labels.

use std::collections::HashMap;

use ndarray::{ArrayView1, ArrayViewMut1};
use nettention_encoding::{DecimalMark, Number, fold, is_missing};
use nettention_io::Labels;
use nettention_predict::{Target, TargetKind};

use crate::{Error, LabelError};

/// A column with more different values than this, nearly all of them numbers, is one of numbers with some slips.
const FEW_VALUES: usize = 20;

/// What the column holds: tags if a node has several labels, else what its values look like.
pub(crate) fn kind_of(labels: &Labels) -> TargetKind {
    if labels.several.is_some() {
        return TargetKind::Tags;
    }
    let number = |name: &String| {
        // A code such as 007 is no amount.
        let is_padded =
            name.len() > 1 && name.starts_with('0') && name.bytes().all(|byte| byte.is_ascii_digit());
        let number = Number::parse(name).filter(|_| !is_padded)?;
        number.value(number.mark().or(Some(DecimalMark::Point)))
    };
    let numbers: Vec<Option<f64>> = labels.names.iter().map(number).collect();
    let others = numbers.iter().filter(|number| number.is_none()).count();
    if others > 0 && (numbers.len() <= FEW_VALUES || 10 * others > numbers.len()) {
        return TargetKind::Class;
    }
    let known = labels.classes.iter().flatten().filter_map(|&class| numbers[class as usize]);
    TargetKind::of_numbers(&known.collect::<Vec<_>>())
}

/// The column as `kind`. Its names are `learned`, then the others that a node has.
pub(crate) fn target_of(
    labels: &Labels,
    kind: TargetKind,
    learned: &[String],
    decimal: Option<DecimalMark>,
) -> Result<Target, Error> {
    let nodes = 0..labels.classes.len();
    if kind == TargetKind::Number {
        let numbers = numbers(labels, decimal)?;
        return Ok(Target::numbers(labels.classes.iter().map(|class| numbers[(*class)? as usize]))?);
    }
    // A class is a node's whole set of labels, and a tag is one of them.
    let parts =
        |node: usize| labels.of(node as u32).chunks(if kind == TargetKind::Tags { 1 } else { usize::MAX });
    let mut used: Vec<&[u32]> = nodes.clone().flat_map(parts).collect();
    used.sort_unstable();
    used.dedup();
    let mut names = learned.to_vec();
    let known: HashMap<_, u32> = learned.iter().map(|name| fold(name)).zip(0..).collect();
    let position = |part: &&[u32]| {
        let name = joined(&labels.names, part.iter().map(|&label| label as usize));
        known.get(&*fold(&name)).copied().unwrap_or_else(|| {
            names.push(name);
            names.len() as u32 - 1
        })
    };
    let positions: Vec<u32> = used.iter().map(position).collect();
    let cell =
        |node| Vec::from_iter(parts(node).map(|part| positions[used.partition_point(|&other| other < part)]));
    Ok(match kind {
        TargetKind::Tags => {
            Target::tags(names, nodes.map(|node| Some(cell(node)).filter(|tags| !tags.is_empty())))
        }
        _ => Target::classes(names, nodes.map(|node| cell(node).first().copied())),
    }?)
}

/// The value of each name.
fn numbers(labels: &Labels, decimal: Option<DecimalMark>) -> Result<Vec<Option<f64>>, LabelError> {
    let column = || labels.name.clone();
    if let Some(several) = labels.several.iter().flatten().find(|own| own.len() > 1) {
        let value = joined(&labels.names, several.iter().map(|&label| label as usize));
        return Err(LabelError::NotANumber { column: column(), value });
    }
    let mark = decimal.or_else(|| labels.names.iter().find_map(|name| Number::parse(name)?.mark()));
    let value = |name: &String| {
        let unreadable = || LabelError::NotANumber { column: column(), value: name.clone() };
        let Some(number) = Number::parse(name) else {
            return if is_missing(name) { Ok(None) } else { Err(unreadable()) };
        };
        match number.value(mark.or(number.usual_mark(None))) {
            Some(value) if value.is_finite() => Ok(Some(value)),
            Some(_) => Err(unreadable()),
            None => Err(LabelError::DecimalMark { column: column(), value: name.clone() }),
        }
    };
    labels.names.iter().map(value).collect()
}

/// Labels as one cell.
pub(crate) fn joined(names: &[String], labels: impl IntoIterator<Item = usize>) -> String {
    labels.into_iter().map(|label| &names[label][..]).collect::<Vec<_>>().join("|")
}

/// A node's labels: the known ones, which then get the probability 1 and the others 0, or else the guess.
pub(crate) fn settle(target: &Target, node: usize, mut probabilities: ArrayViewMut1<f32>) -> Vec<usize> {
    let Some(known) = target.labels_of(node) else { return target.kind().chosen(probabilities.view()) };
    probabilities.fill(0.0);
    known.iter().for_each(|&label| probabilities[label as usize] = 1.0);
    known.iter().map(|&label| label as usize).collect()
}

/// The probability that a cell of `labels` is right: for tags, that all are there and no other, if each is
/// independent of the rest.
pub(crate) fn certainty(kind: TargetKind, labels: &[usize], probabilities: ArrayView1<f32>) -> f32 {
    let factor = |(label, &probability): (usize, &f32)| match labels.contains(&label) {
        true => probability,
        false if kind == TargetKind::Tags => 1.0 - probability,
        false => 1.0,
    };
    probabilities.iter().enumerate().map(factor).product()
}
