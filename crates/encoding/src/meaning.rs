//! What each attribute column stands for, in the table's own terms.

use std::borrow::Cow;

use chrono::DateTime;

use crate::Encoding;
use crate::encoding::{Part, Rule};

/// What a value in one attribute column says of a node's cell.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Meaning<'a> {
    /// It is this category, in lower case.
    Category(&'a str),
    /// It holds this word, in lower case.
    Word(&'a str),
    /// It has this much of a feature, which is known by its name or else by its position from 0.
    Feature(Cow<'a, str>),
    /// It lies near this number or date. A column's knots ascend, and a cell has values on the two around it.
    Knot(String),
    /// It is a coordinate of a text encoder's vector, which says nothing alone.
    Coordinate,
}

impl Meaning<'_> {
    /// The category, word, feature, number or date.
    pub fn text(&self) -> &str {
        match self {
            Self::Category(text) | Self::Word(text) => text,
            Self::Feature(text) => text,
            Self::Knot(text) => text,
            Self::Coordinate => "",
        }
    }
}

impl Encoding {
    /// For each attribute column, the name of what it was made from, and what it stands for.
    pub fn meanings(&self) -> Vec<(&str, Meaning<'_>)> {
        let parts = self.parts.iter();
        parts
            .flat_map(|part| meanings(part).into_iter().map(|meaning| (part.name.as_str(), meaning)))
            .collect()
    }
}

fn meanings(part: &Part) -> Vec<Meaning<'_>> {
    match &part.rule {
        Rule::Numeric { knots, .. } => knots.iter().map(|knot| Meaning::Knot(knot.to_string())).collect(),
        Rule::Date { knots, .. } => knots.iter().map(|&days| Meaning::Knot(date(days))).collect(),
        Rule::Categorical { categories } => categories.iter().map(|name| Meaning::Category(name)).collect(),
        Rule::Text { words, .. } => {
            let coordinates =
                part.encoder.iter().flat_map(|encoder| vec![Meaning::Coordinate; encoder.width]);
            words.iter().map(|word| Meaning::Word(word)).chain(coordinates).collect()
        }
        Rule::Wide { columns: names, .. } | Rule::Features { names } => {
            names.iter().map(|name| Meaning::Feature(name.into())).collect()
        }
        Rule::Matrix { width } => (0..*width).map(|at| Meaning::Feature(at.to_string().into())).collect(),
    }
}

fn date(days: f64) -> String {
    match DateTime::from_timestamp((days * 86_400.0).round() as i64, 0) {
        Some(time) if days.fract() == 0.0 => time.date_naive().to_string(),
        Some(time) => time.naive_utc().to_string(),
        None => days.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_has_a_time_only_if_it_needs_one() {
        assert_eq!([date(19753.0), date(0.5)], ["2024-01-31", "1970-01-01 12:00:00"]);
    }
}
