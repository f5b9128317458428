//! The cells of a column, parsed once.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use nettention_table::{Cells, Column, Date, DateOrder, DecimalMark, Number, is_missing};

use crate::ColumnKind;
use crate::time::{Time, iso, seconds};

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

    /// The ids in a column, of which `17850.0` and `17850` are one.
    pub fn ids(column: &Column) -> Self {
        let ids = crate::keys::Ids::of(column, None);
        let mut categories = Self::default();
        for &row in &ids.firsts {
            categories.insert(crate::canonical_id(&column.cell(row as usize)).unwrap_or_default());
        }
        Self { codes: ids.codes, ..categories }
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

impl Spelling {
    pub fn or(self, other: Self) -> Self {
        Self { order: self.order.or(other.order), mark: self.mark.or(other.mark) }
    }
}

/// A cell that has two readings, and nothing that decides between them.
pub(crate) struct Doubt {
    pub row: usize,
    pub problem: String,
    pub is_date: bool,
}

/// Whether a cell of a column of numbers or dates holds none.
pub(crate) fn is_void(cell: &str) -> bool {
    matches!(cell, "" | "NA" | "\\N" | "NULL") || is_missing(cell) || cell.starts_with("0000-00-00")
}

impl Values {
    /// Also returns the spelling that was used: the one that the cells prove, or else `usual`. As a last resort, the
    /// `separator` of the column's file decides the decimal mark.
    pub(crate) fn of(
        column: &Column,
        usual: Spelling,
        separator: Option<Option<u8>>,
    ) -> Result<(Self, Spelling), Doubt> {
        let Some(cells) = column.as_cells() else {
            let numbers = column.as_numbers().map_or_else(
                || vec![f64::NAN; column.rows()],
                |all| all.iter().copied().map(finite).collect(),
            );
            return Ok((Self::Numbers(numbers), Spelling::default()));
        };
        if let Some((numbers, mark)) = plain_numbers(cells, usual.mark) {
            return Ok((Self::Numbers(numbers), Spelling { mark, order: None }));
        }
        let date = |row| iso(cells.get(row)).or_else(|| is_void(cells.get(row)).then_some(f64::NAN));
        if let Some(dates) = (0..cells.len()).map(date).collect() {
            return Ok((Self::Dates(dates), Spelling::default()));
        }
        // Cells repeat, so each different one is parsed once.
        let texts = Categories::of(column);
        let doubt = |code: usize, problem: String, is_date| Doubt {
            row: texts.codes.iter().position(|&other| other as usize == code).unwrap_or(0),
            problem,
            is_date,
        };
        let by_row = |values: Vec<f64>| {
            texts.codes.iter().map(|&code| values.get(code as usize).copied().unwrap_or(f64::NAN)).collect()
        };
        if let Some(numbers) = parsed(&texts, Number::parse) {
            let mark = numbers.iter().flatten().find_map(|number| number.mark()).or(usual.mark);
            let value = |(code, number): (usize, &Option<Number>)| match number {
                Some(number) => (number.value(mark.or_else(|| number.usual_mark(separator?))))
                    .map(finite)
                    .ok_or_else(|| doubt(code, number.doubt(), false)),
                None => Ok(f64::NAN),
            };
            let values = numbers.iter().enumerate().map(value).collect::<Result<_, _>>()?;
            return Ok((Self::Numbers(by_row(values)), Spelling { mark, order: None }));
        }
        if let Some(dates) = parsed(&texts, any_date) {
            let order = dates.iter().flatten().find_map(|date| date.order()).or(usual.order);
            let last_year = Date::last_year(&column.name, dates.iter().flatten().copied());
            let value = |(code, date): (usize, &Option<Date>)| match date {
                Some(date) => (date.until(last_year).value(order).map(seconds))
                    .ok_or_else(|| doubt(code, "could have the day or the month first".into(), true)),
                None => Ok(f64::NAN),
            };
            let values = dates.iter().enumerate().map(value).collect::<Result<_, _>>()?;
            return Ok((Self::Dates(by_row(values)), Spelling { order, mark: None }));
        }
        Ok((Self::Categories(texts), Spelling::default()))
    }

    /// What kind of values they are.
    pub fn kind(&self) -> ColumnKind {
        match self {
            Self::Numbers(numbers) if numbers.iter().all(|number| number.is_nan()) => ColumnKind::Blank,
            Self::Numbers(_) => ColumnKind::Numbers,
            Self::Dates(_) => ColumnKind::Dates,
            Self::Categories(_) => ColumnKind::Text,
        }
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

fn finite(number: f64) -> f64 {
    if number.is_finite() { number } else { f64::NAN }
}

/// The numbers of a column that a program wrote, and the mark that it used. `None` if a cell needs a closer look.
fn plain_numbers(cells: &Cells, usual: Option<DecimalMark>) -> Option<(Vec<f64>, Option<DecimalMark>)> {
    let (mut numbers, mut proves_point, mut may_be_grouped) = (Vec::new(), false, false);
    for cell in (0..cells.len()).map(|row| cells.get(row)) {
        if let Ok(whole) = cell.parse::<i64>() {
            numbers.push(whole as f64);
        } else if let Ok(number) = cell.parse::<f64>() {
            let digits = cell.trim_start_matches(['-', '+']).as_bytes();
            let is_like_thousands =
                (5..=7).contains(&digits.len()) && digits[digits.len() - 4] == b'.' && digits[0] != b'0';
            may_be_grouped |= is_like_thousands;
            proves_point = proves_point || !is_like_thousands && digits.contains(&b'.');
            numbers.push(finite(number));
        } else {
            numbers.push(is_void(cell).then_some(f64::NAN)?);
        }
    }
    let mark = proves_point.then_some(DecimalMark::Point);
    (!may_be_grouped || mark.or(usual) == Some(DecimalMark::Point)).then_some((numbers, mark))
}

/// Also `19931107 00:00:00` and `931107 00:00:00`, which the time shows to be no numbers.
fn any_date(cell: &str) -> Option<Date> {
    Date::parse(cell).or_else(|| {
        let (day, time) =
            cell.split_once([' ', 'T']).filter(|(day, time)| day.is_ascii() && time.contains(':'))?;
        let (year, rest) = day.split_at(day.len().checked_sub(4).filter(|digits| [2, 4].contains(digits))?);
        Date::parse(&format!("{}.{}.{year} {time}", &rest[2..], &rest[..2]))
    })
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
        } else if !is_void(texts.names.get(code)) {
            strays += count;
            if strays as f64 > most_strays {
                return None;
            }
        }
        values.push(value);
    }
    (strays as f64 <= STRAY_SHARE * found as f64).then_some(values)
}
