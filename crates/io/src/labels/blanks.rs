//! Which cells stand for no label. `NA` may be North America, and `None` the mildest pain.

use nettention_encoding::{Number, is_missing};

use super::Context;
use super::spellings::truth;

const REGIONS: [&str; 12] =
    ["eu", "emea", "apac", "latam", "euw", "sa", "oce", "anz", "europe", "asia", "africa", "oceania"];
const GRADES: [&str; 16] = [
    "mild", "moderate", "severe", "low", "medium", "high", "some", "minor", "major", "partial", "full",
    "light", "heavy", "basic", "weak", "strong",
];

/// What the labels that are surely such say about those that may be marks for none.
pub(super) struct Blanks<'a> {
    context: Context<'a>,
    /// Numbers or truth values, among which a word is no class.
    pub are_coded: bool,
    /// Whole numbers from 1 up, which lack their nought.
    count_from_one: bool,
    has_regions: bool,
    has_capital_codes: bool,
    has_grades: bool,
    has_plus: bool,
}

impl<'a> Blanks<'a> {
    /// `labels` are the different labels, each with its key.
    pub fn among<'b>(labels: impl Iterator<Item = (&'b str, &'b str)>, context: Context<'a>) -> Self {
        let sure = Vec::from_iter(labels.filter(|(label, _)| !is_missing(label)));
        let has = |words: &[&str]| sure.iter().any(|(_, key)| words.contains(key));
        let is_word = |key: &str| key.len() > 1 && truth(key).is_some();
        let counts: Option<Vec<u64>> = sure.iter().map(|(_, key)| key.parse().ok()).collect();
        let is_code = |label: &str| label.len() > 1 && label.bytes().all(|byte| byte.is_ascii_uppercase());
        Self {
            context,
            are_coded: sure.iter().all(|(_, key)| is_word(key) || Number::parse(key).is_some())
                || sure.iter().all(|(_, key)| ["y", "n"].contains(key)),
            count_from_one: counts.is_some_and(|counts| counts.iter().min() == Some(&1)),
            has_regions: has(&REGIONS),
            has_capital_codes: sure.iter().any(|(label, _)| is_code(label)),
            has_grades: has(&GRADES),
            has_plus: has(&["+"]),
        }
    }

    pub fn is_blank(&self, label: &str, key: &str) -> bool {
        // A column has one mark for no value, so beside empty cells a word is likelier meant as a class.
        let Context { has_blanks, learned, .. } = self.context;
        let is_class = match key {
            _ if !is_missing(label) => true,
            "none" | "nil" if self.are_coded => has_blanks && self.count_from_one,
            _ if self.are_coded || !learned.is_empty() => false,
            "-" => self.has_plus,
            _ if !key.bytes().all(|byte| byte.is_ascii_alphabetic()) || key.is_empty() => false,
            _ if self.context.is_as_typed() => true,
            "na" => label == "Na" || self.has_regions || has_blanks && self.has_capital_codes,
            // Python writes `None`, and no program `none`.
            "none" | "nil" => has_blanks || self.has_grades || label != "None",
            "unknown" | "missing" => has_blanks,
            "nat" => label != "NaT",
            _ => false,
        };
        !is_class
    }
}
