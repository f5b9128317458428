//! From the labels that were read to a column that can be learned, and from probabilities back to labels.

use ndarray::{ArrayView1, ArrayViewMut1};
use nettention_graph::FieldKind;
use nettention_io::Labels;
pub(crate) use nettention_predict::joined;
use nettention_predict::{LabelColumn, Target, TargetKind};

use crate::Error;

fn column(labels: &Labels) -> LabelColumn<'_> {
    let rows = (0..labels.classes.len() as u32).map(|node| labels.of(node)).collect();
    LabelColumn { name: &labels.name, names: &labels.names, numbers: labels.numbers(), rows }
}

/// What the column holds, by its stated type or else by its values.
pub(crate) fn kind_of(labels: &Labels) -> TargetKind {
    match labels.stated {
        Some(FieldKind::Categorical) if labels.several.is_none() => TargetKind::Class,
        Some(FieldKind::Numeric) => TargetKind::Number,
        _ => column(labels).kind(),
    }
}

/// The column as `kind`. Its names are `learned`, then the others that a node has.
pub(crate) fn target_of(labels: &Labels, kind: TargetKind, learned: &[String]) -> Result<Target, Error> {
    Ok(column(labels).target(kind, learned)?)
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
