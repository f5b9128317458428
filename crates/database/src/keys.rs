//! Ids, and the rows that they stand for.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::FixedState;
use hashbrown::HashMap;
use nettention_table::{Column, is_missing};

use crate::values::{Categories, NONE};

/// Whole numbers get an array in place of a hash table if their range is at most this many times their rows.
const DENSE: u64 = 4;
const EXACT_IN_FLOAT: f64 = (1_u64 << 53) as f64;
/// Stands for a blank among whole numbers. It has more digits than any that is read.
const BLANK: i64 = i64::MIN;

/// The form in which ids are compared: `17850.0` is `17850`. A blank is no id.
pub fn canonical_id(cell: &str) -> Option<&str> {
    let cell = cell.trim();
    let is_whole = |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    if let Some(whole) = [".0", ",0", ".00", ",00"].iter().find_map(|zeros| cell.strip_suffix(zeros))
        && is_whole(whole.strip_prefix('-').unwrap_or(whole))
    {
        return Some(whole);
    }
    // `NA` may be Namibia; the other words for no value are nobody's id.
    let may_be_blank = cell.len() <= 8 && !cell.contains(|c: char| ('1'..='9').contains(&c));
    (!may_be_blank || cell == "NA" || !is_missing(cell)).then_some(cell)
}

/// An id as a number, also with zeros in front or grouped in thousands, and its count of digits.
fn whole(id: &str) -> Option<(i64, u8)> {
    let digits = id.strip_prefix('-').unwrap_or(id).as_bytes();
    let (mut number, mut count) = (0, 0);
    for (at, &byte) in digits.iter().enumerate() {
        match byte {
            b'0'..=b'9' if count < 18 => (number, count) = (number * 10 + i64::from(byte - b'0'), count + 1),
            b',' if at > 0 && (digits.len() - at).is_multiple_of(4) => {}
            _ => return None,
        }
    }
    (count > 0).then_some((if digits.len() < id.len() { -number } else { number }, count))
}

/// A hash in which all spellings of one id agree, with or without its zeros. `None` for an empty cell.
pub fn id_hash(cell: &str) -> Option<u64> {
    let id = Some(canonical_id(cell).unwrap_or(cell.trim())).filter(|id| !id.is_empty())?;
    let state = foldhash::quality::FixedState::default();
    Some(whole(id).map_or_else(|| state.hash_one(id), |(number, _)| state.hash_one(number)))
}

/// The ids of one column as codes, which count up in the order in which the ids first occur.
#[derive(Clone, Debug)]
pub(crate) struct Ids {
    /// One for each row, or [`NONE`].
    pub codes: Vec<u32>,
    /// The first row of each code.
    pub firsts: Vec<u32>,
    /// The number of each code, if all ids are whole numbers.
    numbers: Vec<i64>,
    lookup: Lookup,
}

#[derive(Clone, Debug)]
enum Lookup {
    Dense { least: i64, codes: Vec<u32> },
    Sparse(HashMap<i64, u32, FixedState>),
    Text(Categories),
}

impl Ids {
    /// `texts` are the column's categories, if they are known already.
    pub fn of(column: &Column, texts: Option<&Categories>) -> Self {
        Self::of_numbers(column)
            .unwrap_or_else(|| Self::of_texts(texts.cloned().unwrap_or_else(|| Categories::of(column))))
    }

    /// `None` if an id is no whole number, or if `07` and `7` both occur, which makes them two ids.
    fn of_numbers(column: &Column) -> Option<Self> {
        let (mut by_row, mut widths) = (Vec::with_capacity(column.rows()), Vec::new());
        if let Some(numbers) = column.as_numbers() {
            for &number in numbers {
                let is_whole = number as i64 as f64 == number && number.abs() <= EXACT_IN_FLOAT;
                by_row.push(if number.is_nan() { BLANK } else { is_whole.then_some(number as i64)? });
            }
        } else {
            for row in 0..column.rows() {
                let cell = column.cell(row);
                let odd = || canonical_id(&cell).filter(|id| *id != "NA").map_or(Some((BLANK, 0)), whole);
                let (number, width) = whole(&cell).or_else(odd)?;
                by_row.push(number);
                widths.push(width);
            }
        }
        let filled = by_row.iter().copied().filter(|&number| number != BLANK);
        let (least, most) = filled.fold((i64::MAX, BLANK), |(least, most), at| (least.min(at), most.max(at)));
        let mut lookup = match most.abs_diff(least) {
            range if range <= DENSE * by_row.len() as u64 && least <= most => {
                Lookup::Dense { least, codes: vec![NONE; range as usize + 1] }
            }
            _ => Lookup::Sparse(HashMap::default()),
        };
        let (mut codes, mut firsts, mut numbers) = (Vec::with_capacity(by_row.len()), Vec::new(), Vec::new());
        let mut first_widths = Vec::new();
        for (row, &number) in by_row.iter().enumerate() {
            let code = match &mut lookup {
                Lookup::Dense { least, codes } if number != BLANK => &mut codes[(number - *least) as usize],
                Lookup::Sparse(codes) if number != BLANK => codes.entry(number).or_insert(NONE),
                _ => {
                    codes.push(NONE);
                    continue;
                }
            };
            if *code == NONE {
                *code = firsts.len() as u32;
                firsts.push(row as u32);
                numbers.push(number);
                first_widths.extend(widths.get(row).copied());
            } else if first_widths.get(*code as usize) != widths.get(row) {
                return None;
            }
            codes.push(*code);
        }
        Some(Self { codes, firsts, numbers, lookup })
    }

    fn of_texts(mut texts: Categories) -> Self {
        let names = || (0..texts.names.len()).map(|code| texts.names.get(code));
        let is_code = names().filter(|name| name.len() <= 2).count() * 2 > texts.names.len();
        let id = |name| canonical_id(name).filter(|id| is_code || *id != "NA");
        if names().any(|name| id(name) != Some(name)) {
            let mut merged = Categories::default();
            let new = Vec::from_iter(names().map(|name| id(name).map_or(NONE, |id| merged.insert(id))));
            merged.codes = translated(&texts.codes, &new);
            texts = merged;
        }
        let codes = std::mem::take(&mut texts.codes);
        Self { firsts: firsts(&codes), codes, numbers: Vec::new(), lookup: Lookup::Text(texts) }
    }

    /// The number of different ids.
    pub fn distinct(&self) -> usize {
        self.firsts.len()
    }

    /// The number of each code, if all ids are whole numbers.
    pub fn numbers(&self) -> Option<&[i64]> {
        (!matches!(self.lookup, Lookup::Text(_))).then_some(&self.numbers)
    }

    /// The code of a whole number, among ids that all are.
    pub fn find_number(&self, number: i64) -> Option<u32> {
        match &self.lookup {
            Lookup::Dense { least, codes } => codes
                .get(usize::try_from(number.checked_sub(*least)?).ok()?)
                .copied()
                .filter(|&code| code != NONE),
            Lookup::Sparse(codes) => codes.get(&number).copied(),
            Lookup::Text(_) => None,
        }
    }

    /// The code of the id in a cell.
    pub fn find(&self, cell: &str) -> Option<u32> {
        match &self.lookup {
            Lookup::Text(texts) => texts.find(canonical_id(cell)?),
            _ => self.find_number(whole(canonical_id(cell)?)?.0),
        }
    }

    /// The code here of the id that has `code` in another column.
    pub fn find_from(&self, column: &Column, ids: &Self, code: usize) -> Option<u32> {
        match (self.numbers(), ids.numbers()) {
            (Some(_), Some(numbers)) => self.find_number(numbers[code]),
            _ => self.find(&column.cell(ids.firsts[code] as usize)),
        }
    }
}

/// Each code's entry in `new`. Blanks stay blank.
fn translated(codes: &[u32], new: &[u32]) -> Vec<u32> {
    codes.iter().map(|&code| new.get(code as usize).copied().unwrap_or(NONE)).collect()
}

/// The first row of each of some codes that count up as they occur.
fn firsts(codes: &[u32]) -> Vec<u32> {
    let mut firsts = Vec::new();
    for (row, &code) in codes.iter().enumerate() {
        if code as usize == firsts.len() {
            firsts.push(row as u32);
        }
    }
    firsts
}

/// Finds a table's rows by their ids in some columns. Of rows that repeat a key, the first stands for it.
#[derive(Clone, Debug, Default)]
pub(crate) struct KeyIndex {
    parts: Vec<Arc<Ids>>,
    /// For each part after the first, the code of the parts before it together with its own.
    pairs: Vec<HashMap<(u32, u32), u32, FixedState>>,
    /// The first row of each key, in order.
    pub firsts: Vec<u32>,
    /// The rows whose key has no blank part.
    pub filled: usize,
}

impl KeyIndex {
    pub fn of(columns: &[&Column]) -> Self {
        Self::new(columns.iter().map(|column| Ids::of(column, None).into()).collect())
    }

    pub fn new(parts: Vec<Arc<Ids>>) -> Self {
        let Some(first) = parts.first() else { return Self::default() };
        let (mut codes, mut pairs) = (std::borrow::Cow::from(&first.codes), Vec::new());
        for part in &parts[1..] {
            let mut known = HashMap::default();
            for (code, &own) in codes.to_mut().iter_mut().zip(&part.codes) {
                let next = known.len() as u32;
                *code = if *code == NONE || own == NONE {
                    NONE
                } else {
                    *known.entry((*code, own)).or_insert(next)
                };
            }
            pairs.push(known);
        }
        let (firsts, filled) = (firsts(&codes), codes.iter().filter(|&&code| code != NONE).count());
        Self { parts, pairs, firsts, filled }
    }

    /// The row whose key of one column is `id`.
    pub fn find(&self, id: &str) -> Option<usize> {
        let [part] = &self.parts[..] else { return None };
        Some(self.firsts[part.find(id)? as usize] as usize)
    }

    /// For each row of some columns, one for each part, the row here that has its ids, or [`NONE`].
    pub fn follow(&self, columns: &[(&Column, &Ids)]) -> Vec<u32> {
        let own_codes = |at: usize| {
            let (column, ids) = columns[at];
            let find = |code| self.parts[at].find_from(column, ids, code).unwrap_or(NONE);
            Vec::from_iter((0..ids.distinct()).map(find))
        };
        if self.pairs.is_empty() {
            return translated(&columns[0].1.codes, &translated(&own_codes(0), &self.firsts));
        }
        let mut codes = translated(&columns[0].1.codes, &own_codes(0));
        for (known, at) in self.pairs.iter().zip(1..) {
            for (code, own) in codes.iter_mut().zip(translated(&columns[at].1.codes, &own_codes(at))) {
                *code = known.get(&(*code, own)).copied().unwrap_or(NONE);
            }
        }
        translated(&codes, &self.firsts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn codes(cells: &[&str]) -> Vec<u32> {
        Ids::of(&Column::text("id", cells), None).codes
    }

    #[test]
    fn spellings_of_one_id() {
        assert_eq!(
            codes(&["17850", "17850.0", " 17850,0", "17,850", "", "NA", "9"]),
            [0, 0, 0, 0, NONE, NONE, 1]
        );
        assert_eq!(codes(&["7", "07", "7.0"]), [0, 1, 0]);
        assert_eq!(codes(&["9007199254740993", "9007199254740992"]), [0, 1]);
        assert_eq!(codes(&["DE", "NA", "null"]), [0, 1, NONE]);
        assert_eq!(codes(&["N10156", "NA", "N102UW"]), [0, NONE, 1]);
    }

    #[test]
    fn an_id_that_lost_its_zeros_is_found() {
        let index = KeyIndex::of(&[&Column::text("id", ["0042", "0007"])]);
        let column = Column::numbers("id", vec![7.0, f64::NAN, 42.0, 5.0]);
        assert_eq!(index.follow(&[(&column, &Ids::of(&column, None))]), [1, NONE, 0, NONE]);
    }
}
