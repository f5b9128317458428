//! Finding a node by an id that may be spelled another way.

use std::collections::HashMap;

use nettention_encoding::Column;
use nettention_graph::Ids;
pub(crate) use nettention_table_formats::whole_number;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// The nodes of a graph, found by id.
pub(crate) struct NodeFinder<'a> {
    pub ids: &'a Ids,
    /// The ids as whole numbers, if all of them are written as floats.
    pub whole: Option<Ids>,
    /// The ids whose accents are separate characters, as macOS stores them, by their composed form.
    composed: HashMap<String, u32>,
}

impl<'a> NodeFinder<'a> {
    pub fn new(ids: &'a Ids) -> Self {
        let are_floats = ids.iter().all(|id| whole_number(id) != id);
        let whole = are_floats.then(|| Ids::from_distinct(ids.iter().map(whole_number)).ok()).flatten();
        let decomposed = ids.iter().zip(0..).filter(|(id, _)| !id.is_ascii() && !is_nfc(id));
        Self { ids, whole, composed: decomposed.map(|(id, node)| (id.nfc().collect(), node)).collect() }
    }

    pub fn contains(&self, cell: &str) -> bool {
        self.find(cell, true).is_some()
    }

    pub fn find(&self, cell: &str, is_float: bool) -> Option<u32> {
        self.ids.index(cell).or_else(|| match &self.whole {
            _ if !cell.is_ascii() => {
                let cell: String = cell.nfc().collect();
                self.ids.index(&cell).or_else(|| self.composed.get(&cell).copied())
            }
            Some(whole) => whole.index(&whole_number(cell)),
            None if is_float => self.ids.index(&whole_number(cell)),
            None => None,
        })
    }

    pub fn of_rows(&self, column: &Column) -> Vec<Option<u32>> {
        let is_float = are_floats(column);
        let cells = || (0..column.rows()).map(|row| column.cell(row));
        let mut found = Vec::from_iter(cells().map(|cell| self.find(&cell, is_float)));
        if !found.contains(&None) {
            return found;
        }
        // A spreadsheet takes the zeros off `03076`. Where one side has them and the other has none, it is 3076.
        let ids = self.whole.as_ref().unwrap_or(self.ids);
        let cells =
            || cells().map(|cell| if is_float { whole_number(&cell).into_owned().into() } else { cell });
        let other_spelling: &dyn Fn(&str) -> String = match (Digits::of(ids.iter()), Digits::of(cells())) {
            (Some(Digits::Padded(width)), Some(Digits::Bare)) => &move |cell| format!("{cell:0>width$}"),
            (Some(Digits::Bare), Some(Digits::Padded(_))) => &|cell| without_zeros(cell).into(),
            _ => return found,
        };
        for (node, cell) in
            found.iter_mut().zip(cells()).filter(|(node, cell)| node.is_none() && !cell.is_empty())
        {
            *node = ids.index(&other_spelling(&cell));
        }
        found
    }

    /// The number of distinct nodes that a column names.
    pub fn matches(&self, column: &Column) -> usize {
        let mut seen = vec![false; self.ids.len()];
        let nodes = self.of_rows(column).into_iter().flatten();
        nodes.filter(|&node| !std::mem::replace(&mut seen[node as usize], true)).count()
    }
}

/// How ids that are all digits are written.
enum Digits {
    /// In one width, some with leading zeros.
    Padded(usize),
    Bare,
}

impl Digits {
    fn of(ids: impl Iterator<Item = impl AsRef<str>>) -> Option<Self> {
        let (mut width, mut is_even, mut has_zeros) = (None, true, false);
        for id in ids.filter(|id| !id.as_ref().is_empty()) {
            let id = id.as_ref();
            id.bytes().all(|byte| byte.is_ascii_digit()).then_some(())?;
            is_even &= *width.get_or_insert(id.len()) == id.len();
            has_zeros |= without_zeros(id) != id;
        }
        if has_zeros { width.filter(|_| is_even).map(Self::Padded) } else { Some(Self::Bare) }
    }
}

/// `3076` for `03076`.
pub(crate) fn without_zeros(id: &str) -> &str {
    let zeros = id.bytes().take_while(|&byte| byte == b'0').count();
    &id[zeros.min(id.len().saturating_sub(1))..]
}

/// Whether `id` is `cell` without its leading zeros.
pub(crate) fn has_lost_zeros(id: &str, cell: &str) -> bool {
    id != cell && without_zeros(cell) == id
}

pub(crate) fn are_floats(column: &Column) -> bool {
    (0..column.rows()).map(|row| column.cell(row)).all(|cell| cell.is_empty() || whole_number(&cell) != cell)
}
