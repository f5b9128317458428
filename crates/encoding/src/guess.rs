//! Telling a column's type from its cells.

use crate::scan::truth;
use crate::vocabulary::Tally;
use crate::words::is_unspaced;
use crate::{Column, Number, is_date, is_key_name, is_missing};

const SAMPLE: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    Numbers,
    Truths,
    Dates,
    Other,
}

/// What most of the filled cells are, judged on an even sample of them.
pub(crate) fn content(column: &Column) -> Content {
    let Some(cells) = column.as_cells() else {
        return if column.is_scalar() { Content::Numbers } else { Content::Other };
    };
    let filled = (0..cells.len()).map(|row| cells.get(row)).filter(|cell| !cell.is_empty());
    let step = filled.clone().count().div_ceil(SAMPLE).max(1);
    let sample: Vec<&str> = filled.step_by(step).filter(|cell| !is_missing(cell)).collect();
    let mostly = |test: fn(&str) -> bool| {
        let misses = sample.iter().filter(|cell| !test(cell)).count();
        !sample.is_empty() && (misses * 10 <= sample.len() || misses == 1 && sample.len() >= 4)
    };
    // Postcodes and the like: arithmetic never writes a leading zero.
    let is_code =
        |cell: &&str| cell.len() > 2 && cell.starts_with('0') && cell.bytes().all(|b| b.is_ascii_digit());
    if mostly(|cell| Number::parse(cell).is_some()) && !sample.iter().any(is_code) {
        Content::Numbers
    } else if mostly(|cell| truth(cell).is_some()) {
        Content::Truths
    } else if mostly(is_date) {
        Content::Dates
    } else {
        Content::Other
    }
}

fn nearly_all_differ(distinct: usize, filled: usize) -> bool {
    distinct * 20 >= filled * 19
}

/// Whether ascending numbers identify rows: whole, distinct, and either named so or counting up.
pub(crate) fn numbers_are_keys(name: &str, sorted: &[f64]) -> bool {
    let distinct = sorted.chunk_by(|a, b| a == b).count();
    let counts_up =
        distinct >= 50 && sorted[0].abs() <= 1.0 && sorted[sorted.len() - 1] - sorted[0] < distinct as f64;
    (is_key_name(name) || counts_up)
        && nearly_all_differ(distinct, sorted.len())
        && sorted.iter().all(|value| value.fract() == 0.0)
}

pub(crate) enum Wording {
    Categories,
    Text,
    Keys,
}

/// Tells categories from free text and from identifiers.
pub(crate) fn wording(name: &str, categories: &Tally, words: &Tally, mean_words: f64) -> Wording {
    let (distinct, filled) = (categories.counts.len(), categories.counts.iter().sum::<usize>());
    let share = |test: fn(char) -> bool| {
        categories.terms.iter().filter(|cell| cell.contains(test)).count() as f64 / distinct as f64
    };
    let is_list = share(|c| matches!(c, ';' | '|')) > 0.3 || mean_words >= 1.5 && share(|c| c == '[') > 0.9;
    let is_prose = mean_words >= 1.5 && share(|c| c.is_whitespace() || c == ',' || is_unspaced(c)) > 0.3;
    if nearly_all_differ(distinct, filled) && (is_key_name(name) || !is_list && !is_prose && filled >= 8) {
        return Wording::Keys;
    }
    let repeats = distinct * 2 <= filled || distinct < filled && filled < 20;
    // Names such as "New York" bring their own words; text builds many values from few.
    let recombines = distinct > 20 && words.counts.len() * 10 < distinct * 7;
    let is_short = mean_words <= 5.0 || distinct <= 20 && share(is_unspaced) > 0.5 && mean_words <= 12.0;
    if is_list || is_prose && (!repeats || recombines || !is_short) {
        Wording::Text
    } else {
        Wording::Categories
    }
}
