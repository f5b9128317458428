//! Whether a cell holds several labels.

use std::collections::HashSet;

use nettention_encoding::{fold, is_missing};
use nettention_graph::FieldKind;

use super::{Context, SavedLabels, Tally};
use crate::roles::lists::Delimiter;

const DELIMITERS: [char; 3] = ['|', ';', ','];

/// What separates several labels in one cell.
pub(super) fn delimiter(cells: &Tally, context: Context, saved: Option<&SavedLabels>) -> Option<Delimiter> {
    let filled = Vec::from_iter(cells.cells.iter().filter(|cell| !is_missing(cell)));
    match (context.stated, saved) {
        (None | Some(FieldKind::Text), Some(saved)) => as_learned(&filled, saved),
        (Some(FieldKind::Text), None) => {
            let first = DELIMITERS.into_iter().find(|&c| filled.iter().any(|cell| cell.contains(c)));
            likely(&filled, cells).or(first.map(Delimiter))
        }
        (None, None) => likely(&filled, cells),
        _ => None,
    }
}

fn likely(filled: &[&str], cells: &Tally) -> Option<Delimiter> {
    let is_label = |item: &str| cells.cells.index(item).is_some() && item.parse::<u64>().is_err();
    let (delimiter, _) = Delimiter::of(filled, &DELIMITERS, is_label)?;
    let has_brackets = filled.iter().all(|cell| cell.starts_with(['[', '{']));
    (delimiter.0 != ',' || has_brackets || !are_qualified(filled)).then_some(delimiter)
}

/// What follows the comma in `Teacher, primary` never comes first, as a tag would.
fn are_qualified(filled: &[&str]) -> bool {
    let lists = || filled.iter().map(|cell| Delimiter(',').items(cell));
    let first: HashSet<&str> = lists().filter_map(|mut items| items.next()).collect();
    let later: HashSet<&str> = lists().flat_map(|items| items.skip(1)).collect();
    4 * later.intersection(&first).count() < later.len()
}

/// The delimiter that gives the most learned labels. A class may be a whole set of them.
fn as_learned(filled: &[&str], saved: &SavedLabels) -> Option<Delimiter> {
    if !saved.are_tags && !saved.names.iter().any(|name| name.contains('|')) {
        return None;
    }
    let learned: HashSet<_> = saved.names.iter().flat_map(|name| name.split('|')).map(fold).collect();
    let hits = |delimiter: &Delimiter| {
        let items = filled.iter().flat_map(|cell| delimiter.items(cell));
        items.filter(|item| learned.contains(&fold(item))).count()
    };
    let are_bracketed = filled.iter().all(|cell| cell.starts_with(['[', '{']));
    let candidates = DELIMITERS.into_iter().chain(are_bracketed.then_some(' '));
    candidates.map(Delimiter).rev().max_by_key(hits)
}
