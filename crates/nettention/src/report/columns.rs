//! The columns by which the map colours and finds nodes.

use nettention_report::Map;

use crate::{FieldKind, Network, NodeNames};

/// Bounds the size of the page, whatever the table's width.
const MOST_COLUMNS: usize = 24;

/// Adds the names, the table's fields, then its dropped columns. Returns a sentence if some did not fit.
pub fn add(map: &mut Map, network: &Network, names: Option<&NodeNames>) -> Option<String> {
    if let Some(names) = names {
        map.add_names(names.column(), |node| names.of(node));
    }
    let summary = network.summary();
    let kind = |name: &str| summary.fields.iter().find(|field| field.name == name).map(|field| field.kind);
    let mut columns: Vec<_> =
        network.loaded.table.columns().iter().filter(|column| column.is_scalar()).collect();
    columns.retain(|column| names.is_none_or(|names| names.column() != column.name));
    columns.sort_by_cached_key(|column| summary.dropped.iter().any(|dropped| dropped.name == column.name));
    for column in columns.iter().take(MOST_COLUMNS) {
        let (name, cell) = (column.name.as_str(), |node: u32| column.cell(node as usize));
        match kind(name) {
            Some(FieldKind::Categorical) => map.add_categories(name, cell),
            Some(FieldKind::Numeric | FieldKind::Date) => {
                map.add_scale(name, cell, |node| network.encoding().number(name, &cell(node)));
            }
            _ => map.add_text(name, cell),
        }
    }
    let count = columns.len();
    (count > MOST_COLUMNS).then(|| format!("The map shows the first {MOST_COLUMNS} of {count} columns."))
}
