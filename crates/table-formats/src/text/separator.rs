//! Telling which character separates the cells.

use std::collections::{BTreeMap, HashSet};

use nettention_table::Number;

use super::records::{Record, Records, SPACES, is_plain_comment};
use crate::limits::COLUMNS;

const ROWS: usize = 200;
/// In the order in which they win a tie: the rarer inside a cell, the earlier.
const CANDIDATES: [u8; 5] = *b"\x1f\t;|,";

/// The commonest of `values` and its count; the largest among equals.
pub(super) fn mode(values: impl Iterator<Item = usize>) -> (usize, usize) {
    let mut counts = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_insert(0) += 1);
    counts.into_iter().max_by_key(|&(_, count)| count).unwrap_or((0, 0))
}

/// The first rows as one separator splits them.
struct Trial<'a> {
    separator: u8,
    rows: Vec<Record<'a>>,
    /// The rows that it splits at all.
    split: usize,
    /// The rows that it splits into the commonest number of cells.
    regular: usize,
}

impl<'a> Trial<'a> {
    fn new(text: &'a str, separator: u8, is_edge_list: bool) -> Self {
        let (mut records, mut record, mut rows) =
            (Records::new(text, separator), Record::default(), Vec::new());
        records.dialect.is_edge_list = is_edge_list;
        while rows.len() < ROWS && records.read(&mut record, is_plain_comment).unwrap_or(false) {
            rows.push(record.clone());
            if records.position().0 > 1 << 20 && rows.len() >= 5 {
                break;
            }
        }
        // A row that is refused for its width still shows its separator.
        rows.extend((record.cells.len() > COLUMNS).then_some(record));
        // A comma inside a NetworkX dictionary separates nothing.
        let is_split = |row: &&Record| row.used() >= 2 && !(is_edge_list && row.cell(0).contains(" {'"));
        let regular = mode(rows.iter().filter(is_split).map(|row| row.cells.len())).1;
        Self { separator, split: rows.iter().filter(is_split).count(), regular, rows }
    }

    /// Whether some id that passes `test` is both a first and a second node.
    fn has_shared_id(&self, test: impl Fn(&str) -> bool) -> bool {
        let firsts: HashSet<&str> = self.rows.iter().map(|row| row.cell(0)).collect();
        self.rows.iter().map(|row| row.cell(1)).any(|id| test(id) && firsts.contains(id))
    }

    /// Whether every comma in the later rows lies inside a number.
    fn has_decimal_commas(&self) -> bool {
        let later = &self.rows[self.rows.len() / 2..];
        let is_number = |cell: &str| !cell.ends_with(',') && Number::parse(cell).is_some();
        let explains = |row: &Record| row.cells.iter().all(|cell| !cell.contains(',') || is_number(cell));
        later.iter().all(|row| row.used() >= 2 && explains(row) && !row.cell(0).contains(','))
    }
}

/// Whether `separator` splits the first rows at all.
pub(super) fn splits(text: &str, separator: u8) -> bool {
    Trial::new(text, separator, false).split > 0
}

pub(super) fn guess(text: &str, is_edge_list: bool) -> u8 {
    let trials = CANDIDATES.map(|separator| Trial::new(text, separator, is_edge_list));
    let spaces = Trial::new(text, SPACES, is_edge_list);
    let rows = trials.iter().map(|trial| trial.rows.len()).max().unwrap_or(0);
    let best =
        trials.iter().rev().max_by_key(|trial| trial.split + trial.regular).expect("there are candidates");
    let is_better = |other: &&Trial| other.split > 0 && other.has_decimal_commas();
    // Ids such as addresses can all hold a separator, and they recur only if they are left whole.
    let keeps_ids_whole = |other: &&Trial| {
        other.regular >= best.regular && other.has_shared_id(|id| id.as_bytes().contains(&best.separator))
    };
    if is_edge_list
        && !best.has_shared_id(|_| true)
        && let Some(other) = trials.iter().chain([&spaces]).find(keeps_ids_whole)
    {
        return other.separator;
    }
    match best.separator {
        b',' if let Some(other) = trials[..4].iter().find(is_better) => other.separator,
        b',' if is_edge_list
            && is_better(&&spaces)
            && spaces.rows.iter().all(|row| !row.cell(1).contains(',')) =>
        {
            SPACES
        }
        // Typed by hand, with tabs and spaces mixed or repeated.
        b'\t' if is_edge_list && spaces.regular > best.regular && spaces.regular * 10 >= rows * 9 => SPACES,
        separator if best.split * 2 >= rows && best.split > 0 => separator,
        // Title rows can outnumber the rows of a small table.
        separator if best.rows.last().is_some_and(|row| row.used() >= 2) && best.regular >= 2 => separator,
        _ if is_edge_list || spaces.regular * 10 >= rows * 8 => SPACES,
        _ => b',',
    }
}
