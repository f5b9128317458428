//! SQL's expressions over one row, with its three truth values.

use std::borrow::Cow;
use std::cmp::Ordering;

use nettention_database::{Link, Values};

use super::Comparison;

pub(super) enum Expression<'a> {
    Number(f64),
    Text(String),
    /// The references that lead to its table, and its values.
    Column(Vec<&'a Link>, Cow<'a, Values>),
    /// The same for a reference itself, whose value is the row that it leads to.
    Parent(Vec<&'a Link>),
    Unary(fn(f64) -> f64, Box<Self>),
    Arithmetic(fn(f64, f64) -> f64, Box<[Self; 2]>),
    Compare(Comparison, Box<[Self; 2]>),
    All(Vec<Self>),
    Any(Vec<Self>),
    Not(Box<Self>),
    IsNull(Box<Self>),
    /// The parts of a pattern between its `%`s, in lower case.
    Like(Box<Self>, Vec<String>),
    /// Conditions with their values; the first that holds decides.
    Case(Vec<[Self; 2]>),
}

/// The value of an expression.
#[derive(Clone, Copy)]
pub(super) enum Cell<'a> {
    Null,
    Number(f64),
    /// With its code in its column.
    Text(&'a str, u32),
}

/// Exports spell truth in many ways.
pub(super) fn truth_of(text: &str) -> Option<bool> {
    let is_among = |words: [&str; 4]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    if is_among(["true", "t", "yes", "y"]) {
        Some(true)
    } else {
        is_among(["false", "f", "no", "n"]).then_some(false)
    }
}

impl Cell<'_> {
    fn of(number: Option<impl Into<f64>>) -> Self {
        number.map(Into::into).filter(|number| number.is_finite()).map_or(Self::Null, Self::Number)
    }

    pub fn number(self) -> Option<f64> {
        match self {
            Self::Null => None,
            Self::Number(number) => Some(number),
            Self::Text(text, _) => truth_of(text).map(f64::from),
        }
    }

    pub fn truth(self) -> Option<bool> {
        self.number().map(|number| number != 0.0)
    }

    fn order(self, other: Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Text(first, _), Self::Text(second, _)) => Some(first.cmp(second)),
            _ => self.number()?.partial_cmp(&other.number()?),
        }
    }
}

impl Expression<'_> {
    pub fn at(&self, row: usize) -> Cell<'_> {
        let follow = |links: &[&Link]| links.iter().try_fold(row, |row, link| link.parent(row));
        match self {
            Self::Number(number) => Cell::of(Some(*number)),
            Self::Text(text) => Cell::Text(text, 0),
            Self::Column(links, values) => match (follow(links), &**values) {
                (None, _) => Cell::Null,
                (Some(row), Values::Categories(texts)) => {
                    texts.get(row).map_or(Cell::Null, |text| Cell::Text(text, texts.codes[row]))
                }
                (Some(row), values) => Cell::of(values.as_numbers().map(|numbers| numbers[row])),
            },
            Self::Parent(links) => Cell::of(follow(links).map(|row| row as f64)),
            Self::Unary(function, inner) => Cell::of(inner.at(row).number().map(function)),
            Self::Arithmetic(function, sides) => Cell::of(
                sides[0].at(row).number().zip(sides[1].at(row).number()).map(|(a, b)| function(a, b)),
            ),
            Self::Compare(comparison, sides) => {
                Cell::of(sides[0].at(row).order(sides[1].at(row)).map(|order| comparison.holds(order)))
            }
            Self::All(parts) | Self::Any(parts) => {
                let (decisive, mut is_known) = (matches!(self, Self::Any(_)), true);
                for truth in parts.iter().map(|part| part.at(row).truth()) {
                    if truth == Some(decisive) {
                        return Cell::of(truth);
                    }
                    is_known &= truth.is_some();
                }
                Cell::of(is_known.then_some(!decisive))
            }
            Self::Not(inner) => Cell::of(inner.at(row).truth().map(|truth| !truth)),
            Self::IsNull(inner) => Cell::of(Some(matches!(inner.at(row), Cell::Null))),
            Self::Like(inner, parts) => Cell::of(match inner.at(row) {
                Cell::Null => None,
                Cell::Number(number) => Some(is_like(&number.to_string(), parts)),
                Cell::Text(text, _) => Some(is_like(&text.to_lowercase(), parts)),
            }),
            Self::Case(arms) => arms
                .iter()
                .find(|arm| arm[0].at(row).truth() == Some(true))
                .map_or(Cell::Null, |arm| arm[1].at(row)),
        }
    }
}

/// `_` in a part stands for any one character.
fn is_like(text: &str, parts: &[String]) -> bool {
    let text = Vec::from_iter(text.chars());
    let mut from = 0;
    for (at, part) in parts.iter().enumerate() {
        let length = part.chars().count();
        let Some(latest) = text.len().checked_sub(length) else { return false };
        let fits = |&start: &usize| {
            (at > 0 || start == 0)
                && (at + 1 < parts.len() || start == latest)
                && part.chars().zip(&text[start..]).all(|(wanted, &found)| wanted == '_' || wanted == found)
        };
        match (from..=latest).find(fits) {
            Some(start) => from = start + length,
            None => return false,
        }
    }
    true
}
