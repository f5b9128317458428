//! One number from one row.

use std::borrow::Cow;

use nettention_database::{Database, Link, NONE, Rows, Time, Values};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::route::reference;

/// A column of a row, or of a row that it refers to, read as a number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cell {
    /// The reference to follow first.
    pub via: Option<String>,
    pub column: String,
    pub reading: Reading,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reading {
    Number,
    /// Multiplied by another column.
    Times(String),
    /// 1 for this text or code.
    Level(String),
    /// 1 for text that holds this word.
    Word(String),
    /// The time that has passed since a date. A date still to come is blank, unless it is known ahead.
    Age {
        is_known_ahead: bool,
    },
    /// 1 where the reference of this name leads to a row that the owner has not met before.
    Novelty,
    /// One output of the label.
    Label(usize),
}

/// The labels of the table that is predicted, as far as features may see them.
#[derive(Clone, Copy, Debug)]
pub struct Labels<'a> {
    /// `[rows, outputs]`.
    pub values: ndarray::ArrayView2<'a, f32>,
    /// From when on each is known; NaN for one that is blank or hidden.
    pub times: &'a [Time],
}

/// A [`Cell`] of one database.
pub(crate) struct Reader<'a> {
    /// The reference, the times of its rows and those of its parents.
    via: Option<(&'a Link, &'a [Time], &'a [Time])>,
    pub source: Source<'a>,
}

pub(crate) enum Source<'a> {
    Numbers(&'a [f64]),
    Product(&'a [f64], &'a [f64]),
    Equal(Cow<'a, [f64]>, f64),
    /// The code of each row, and whether each code counts.
    Codes(Cow<'a, [u32]>, Vec<bool>),
    Dates(&'a [Time], bool),
    Parents(&'a [u32]),
    Label(Labels<'a>, usize),
    Blank,
}

impl Cell {
    pub fn reader<'a>(
        &self,
        database: &'a Database,
        from: &'a Rows,
        labels: Option<Labels<'a>>,
    ) -> Result<Reader<'a>, Error> {
        let link = self.via.as_ref().map(|name| reference(from, name)).transpose()?;
        let rows = link.map_or(from, |link| &database.tables()[link.table]);
        let source = match &self.reading {
            Reading::Novelty => Source::Parents(&reference(rows, &self.column)?.parents),
            &Reading::Label(output) => Source::Label(
                labels
                    .filter(|labels| output < labels.values.ncols() && labels.times.len() == rows.rows())
                    .ok_or(Error::Damaged)?,
                output,
            ),
            _ => self.source(rows)?,
        };
        Ok(Reader { via: link.map(|link| (link, from.times(), rows.times())), source })
    }

    fn source<'a>(&self, rows: &'a Rows) -> Result<Source<'a>, Error> {
        let values = rows.values(rows.position(&self.column)?);
        let other_type =
            |wanted| Error::OtherType { table: rows.name().into(), column: self.column.clone(), wanted };
        Ok(match (&self.reading, values) {
            (Reading::Number, Cow::Borrowed(Values::Numbers(numbers))) => Source::Numbers(numbers),
            (Reading::Times(other), Cow::Borrowed(Values::Numbers(numbers))) => {
                match rows.values(rows.position(other)?) {
                    Cow::Borrowed(Values::Numbers(others)) => Source::Product(numbers, others),
                    _ => return Err(other_type("a factor of numbers")),
                }
            }
            (&Reading::Age { is_known_ahead }, Cow::Borrowed(Values::Dates(dates))) => {
                Source::Dates(dates, is_known_ahead)
            }
            (Reading::Level(_) | Reading::Word(_), values) => self.matches(values),
            // A column without any value has no type.
            (_, values) if (0..rows.rows()).all(|row| values.is_blank(row)) => Source::Blank,
            (Reading::Age { .. }, _) => return Err(other_type("dates")),
            _ => return Err(other_type("numbers")),
        })
    }

    fn matches<'a>(&self, values: Cow<'a, Values>) -> Source<'a> {
        let counts = |text: &str| match &self.reading {
            Reading::Word(word) => words(text).any(|other| other == *word),
            Reading::Level(level) => text.to_lowercase() == level.to_lowercase(),
            _ => false,
        };
        let counted = |texts: &nettention_database::Categories| {
            (0..texts.names.len()).map(|code| counts(texts.names.get(code))).collect()
        };
        let code = if let Reading::Level(level) = &self.reading { level.parse().ok() } else { None };
        let code = code.unwrap_or(f64::NAN);
        match values {
            Cow::Borrowed(Values::Categories(texts)) => Source::Codes(texts.codes[..].into(), counted(texts)),
            Cow::Borrowed(Values::Numbers(all) | Values::Dates(all)) => Source::Equal(all[..].into(), code),
            Cow::Owned(Values::Categories(texts)) => {
                let counted = counted(&texts);
                Source::Codes(texts.codes.into(), counted)
            }
            Cow::Owned(Values::Numbers(all) | Values::Dates(all)) => Source::Equal(all.into(), code),
        }
    }
}

/// The words of a text, in lower case.
pub(crate) fn words(text: &str) -> impl Iterator<Item = String> {
    let is_word = |word: &&str| (3..40).contains(&word.len()) && word.starts_with(char::is_alphabetic);
    text.split(|c: char| !c.is_alphanumeric()).filter(is_word).map(str::to_lowercase)
}

impl Reader<'_> {
    /// The value in `row` as it stood at `moment`, with ages in `unit`s. NaN is blank.
    #[inline]
    pub fn read(&self, row: usize, moment: Time, unit: f64) -> f64 {
        let row = match self.via {
            None => row,
            // A parent that came later than its row may lie beyond a cut-off that the row does not.
            Some((link, own, parents)) => {
                match link.parent(row).filter(|&parent| parents[parent] <= own[row]) {
                    Some(parent) => parent,
                    None => return f64::NAN,
                }
            }
        };
        match &self.source {
            Source::Numbers(numbers) => numbers[row],
            Source::Product(first, second) => first[row] * second[row],
            Source::Equal(numbers, code) if !numbers[row].is_nan() => f64::from(numbers[row] == *code),
            Source::Codes(codes, counted) if codes[row] != NONE => f64::from(counted[codes[row] as usize]),
            Source::Dates(dates, is_known_ahead) if *is_known_ahead || dates[row] < moment => {
                Some((moment - dates[row]) / unit).filter(|age| age.is_finite()).unwrap_or(f64::NAN)
            }
            Source::Label(labels, output) if labels.times[row] < moment => {
                labels.values[[row, *output]].into()
            }
            _ => f64::NAN,
        }
    }
}
