//! From the labels that were read to a column that can be learned.

use nettention_graph::FieldKind;
use nettention_io::Labels;
use nettention_predict::{LabelColumn, Target, TargetKind};
pub(crate) use nettention_predict::{certainty, joined, settle};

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
