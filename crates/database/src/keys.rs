//! Ids, and the rows that they stand for.

use nettention_encoding::{Column, is_missing};

use crate::values::{Categories, NONE};

/// Joins the parts of a key of several columns.
const JOINT: char = '\u{1f}';

/// The form in which ids are compared: `17850.0` is `17850`. A blank is no id.
pub fn canonical_id(cell: &str) -> Option<&str> {
    let cell = cell.trim();
    let is_whole = |digits: &&str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let whole = cell.strip_suffix(".0").filter(|whole| is_whole(&whole.trim_start_matches('-')));
    // `NA` may be Namibia or a surname; the other words for no value are nobody's id.
    let is_blank = !cell.starts_with(|c: char| c.is_ascii_digit()) && is_missing(cell) && cell != "NA";
    whole.or((!is_blank).then_some(cell))
}

/// Visits each row's id in some columns. A row with a blank part has none.
pub(crate) fn for_each_id(columns: &[&Column], mut visit: impl FnMut(Option<&str>)) {
    let mut joined = String::new();
    for row in 0..columns.first().map_or(0, |column| column.rows()) {
        if let [column] = columns {
            visit(canonical_id(&column.cell(row)));
            continue;
        }
        joined.clear();
        let mut append = |column: &&Column| {
            canonical_id(&column.cell(row)).map(|part| joined.extend(part.chars().chain([JOINT]))).is_some()
        };
        let is_whole = columns.iter().all(&mut append);
        visit(is_whole.then_some(&joined));
    }
}

/// Finds a table's rows by their key. Of rows that repeat a key, the first stands for it.
#[derive(Clone, Debug, Default)]
pub(crate) struct KeyIndex {
    ids: Categories,
    rows: Vec<u32>,
}

impl KeyIndex {
    pub fn of(columns: &[&Column]) -> Self {
        let (mut index, mut row) = (Self::default(), 0);
        for_each_id(columns, |id| {
            if let Some(id) = id {
                index.insert(id, row);
            }
            row += 1;
        });
        index
    }

    /// The row of `id`, which is `row` if the id is new.
    pub fn insert(&mut self, id: &str, row: u32) -> u32 {
        let code = self.ids.insert(id) as usize;
        if code == self.rows.len() {
            self.rows.push(row);
        }
        self.rows[code]
    }

    pub fn find(&self, id: Option<&str>) -> u32 {
        id.and_then(|id| self.ids.find(id)).map_or(NONE, |code| self.rows[code as usize])
    }
}
