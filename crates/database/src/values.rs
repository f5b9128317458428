//! The cells of a column, parsed once.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use nettention_encoding::{Cells, Column, Date, DateOrder, DecimalMark, Number, is_missing};

use crate::time::{Time, seconds};

/// The code of a blank cell, and the row that a blank or dangling reference leads to.
pub const NONE: u32 = u32::MAX;
/// A column stays one of numbers or dates with up to this share of other words, which are then blank.
const STRAY_SHARE: f64 = 0.01;

/// What a column holds.
#[derive(Clone, Debug)]
pub enum Values {
    /// NaN is blank.
    Numbers(Vec<f64>),
    /// NaN is blank.
    Dates(Vec<Time>),
    /// Any other text.
    Categories(Categories),
}

/// Text as codes, which count up in the order in which the texts first occur.
#[derive(Clone, Debug, Default)]
pub struct Categories {
    /// One for each row, or [`NONE`].
    pub codes: Vec<u32>,
    /// The text of each code.
    pub names: Cells,
    index: HashTable<u32>,
}

impl Categories {
    /// Appends a row.
    pub fn push(&mut self, text: Option<&str>) {
        let code = text.map_or(NONE, |text| self.insert(text));
        self.codes.push(code);
    }

    /// The code of a text, which becomes a name if it is new.
    pub fn insert(&mut self, text: &str) -> u32 {
        let Self { names, index, .. } = self;
        let name = |&code: &u32| names.get(code as usize);
        let entry = index.entry(hash(text), |code| name(code) == text, |code| hash(name(code)));
        let code = *entry.or_insert(names.len() as u32).get();
        if code as usize == names.len() {
            names.push(text);
        }
        code
    }

    /// The code of a text that occurs.
    pub fn find(&self, text: &str) -> Option<u32> {
        self.index.find(hash(text), |&code| self.names.get(code as usize) == text).copied()
    }

    /// The text in a row.
    pub fn get(&self, row: usize) -> Option<&str> {
        (self.codes[row] != NONE).then(|| self.names.get(self.codes[row] as usize))
    }

    /// The cells of a column as they are written, less the space around them.
    pub fn of(column: &Column) -> Self {
        let mut categories = Self::default();
        for row in 0..column.rows() {
            let cell = column.cell(row);
            categories.push(Some(cell.trim()).filter(|cell| !matches!(*cell, "" | "\\N" | "NULL")));
        }
        categories
    }
}

fn hash(text: &str) -> u64 {
    FixedState::default().hash_one(text)
}

/// How a table spells what has two readings.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spelling {
    pub order: Option<DateOrder>,
    pub mark: Option<DecimalMark>,
}

/// A cell that has two readings, and nothing that decides between them.
pub(crate) struct Doubt {
    pub row: usize,
    pub problem: String,
}

impl Values {
    /// Also returns the spelling that the cells prove, which wins over `usual`.
    pub(crate) fn of(column: &Column, usual: Spelling) -> Result<(Self, Spelling), Doubt> {
        if let Some(numbers) = column.as_numbers() {
            let finite = numbers.iter().map(|&number| if number.is_finite() { number } else { f64::NAN });
            return Ok((Self::Numbers(finite.collect()), Spelling::default()));
        }
        // Cells repeat, so each different one is parsed once.
        let texts = Categories::of(column);
        let row_of = |code: usize| texts.codes.iter().position(|&other| other as usize == code).unwrap_or(0);
        let by_row = |values: Vec<f64>| {
            texts.codes.iter().map(|&code| values.get(code as usize).copied().unwrap_or(f64::NAN)).collect()
        };
        if let Some(numbers) = parsed(&texts, Number::parse) {
            let mark = numbers.iter().flatten().find_map(|number| number.mark());
            let value = |(code, number): (usize, &Option<Number>)| match number {
                Some(number) => (number.value(mark.or(usual.mark).or_else(|| number.usual_mark(None))))
                    .map(|value| if value.is_finite() { value } else { f64::NAN })
                    .ok_or_else(|| Doubt { row: row_of(code), problem: number.doubt() }),
                None => Ok(f64::NAN),
            };
            let values = numbers.iter().enumerate().map(value).collect::<Result<_, _>>()?;
            return Ok((Self::Numbers(by_row(values)), Spelling { mark, order: None }));
        }
        if let Some(dates) = parsed(&texts, Date::parse) {
            let order = dates.iter().flatten().find_map(|date| date.order());
            let value = |(code, date): (usize, &Option<Date>)| match date {
                Some(date) => date.value(order.or(usual.order)).map(seconds).ok_or_else(|| Doubt {
                    row: row_of(code),
                    problem: "could have the day or the month first".into(),
                }),
                None => Ok(f64::NAN),
            };
            let values = dates.iter().enumerate().map(value).collect::<Result<_, _>>()?;
            return Ok((Self::Dates(by_row(values)), Spelling { order, mark: None }));
        }
        Ok((Self::Categories(texts), Spelling::default()))
    }

    /// The numbers, or the dates in seconds.
    pub fn as_numbers(&self) -> Option<&[f64]> {
        match self {
            Self::Numbers(numbers) | Self::Dates(numbers) => Some(numbers),
            Self::Categories(_) => None,
        }
    }

    /// Whether a row has no value.
    pub fn is_blank(&self, row: usize) -> bool {
        match self {
            Self::Numbers(numbers) | Self::Dates(numbers) => numbers[row].is_nan(),
            Self::Categories(texts) => texts.codes[row] == NONE,
        }
    }
}

/// Each different text as a `T`, if nearly all rows that hold anything hold one.
fn parsed<T>(texts: &Categories, parse: fn(&str) -> Option<T>) -> Option<Vec<Option<T>>> {
    let mut counts = vec![0_usize; texts.names.len()];
    texts.codes.iter().filter(|&&code| code != NONE).for_each(|&code| counts[code as usize] += 1);
    let (most_strays, mut strays, mut found) = (STRAY_SHARE * texts.codes.len() as f64, 0, 0);
    let mut values = Vec::with_capacity(counts.len());
    for (code, count) in counts.into_iter().enumerate() {
        let value = parse(texts.names.get(code));
        if value.is_some() {
            found += count;
        } else if !is_missing(texts.names.get(code)) {
            strays += count;
            if strays as f64 > most_strays {
                return None;
            }
        }
        values.push(value);
    }
    (strays as f64 <= STRAY_SHARE * found as f64).then_some(values)
}
