//! Categories and words: counting them, bounding them and encoding by them.

use std::borrow::Cow;

use foldhash::HashMap;
use nettention_graph::{Ids, Sparse};
use nettention_table::SparseRows;

use crate::words::for_each_word;
use crate::{Column, fold};

/// The most categories or words that one column keeps.
pub(crate) const LARGEST: usize = 10_000;

/// A column's distinct cells, so that each is folded and split once.
pub(crate) struct Distinct {
    cells: Ids,
    /// Each row's index in `cells`.
    codes: Vec<u32>,
}

impl Distinct {
    pub fn of(column: &Column) -> Self {
        let mut cells = Ids::new();
        let codes = (0..column.rows()).map(|row| cells.insert(&column.cell(row))).collect();
        Self { cells, codes }
    }

    fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.cells.len()];
        self.codes.iter().for_each(|&code| counts[code as usize] += 1);
        counts
    }

    /// The rows per category, without the blank ones.
    pub fn categories(&self) -> Tally {
        let mut tally = Tally::default();
        for (cell, count) in self.cells.iter().zip(self.counts()) {
            let category = category(cell);
            if !category.is_empty() {
                let term = tally.term(&category);
                tally.counts[term] += count;
            }
        }
        tally
    }

    /// One-hot rows, and the number of rows with an unknown category.
    pub fn one_hot(&self, categories: &[String]) -> (Sparse, usize) {
        let known = positions(categories);
        self.encode(categories.len(), |cell, rows| match (category(cell), &known) {
            (category, _) if category.is_empty() => 0,
            (category, known) => known.get(&*category).map(|&column| rows.push(column, 1.0)).is_none().into(),
        })
    }

    /// TF-IDF rows of unit length, and the number of unknown words.
    pub fn tf_idf(&self, words: &[String], idf: &[f32]) -> (Sparse, usize) {
        let known = positions(words);
        let mut found = Vec::new();
        self.encode(words.len(), |cell, rows| {
            let mut unknown = 0;
            found.clear();
            for_each_word(&fold(cell), |word| match known.get(word) {
                Some(&column) => found.push(column),
                None => unknown += 1,
            });
            found.sort_unstable();
            let weight = |run: &[usize]| (run[0], (1.0 + (run.len() as f32).ln()) * idf[run[0]]);
            let weights = || found.chunk_by(|a, b| a == b).map(weight);
            let length = weights().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
            weights().for_each(|(column, weight)| rows.push(column, weight / length));
            unknown
        })
    }

    fn encode(&self, width: usize, mut fill: impl FnMut(&str, &mut SparseRows) -> usize) -> (Sparse, usize) {
        let mut rows = SparseRows::with_capacity(self.cells.len(), self.cells.len());
        let mut unknown = 0;
        for (cell, count) in self.cells.iter().zip(self.counts()) {
            unknown += count * fill(cell, &mut rows);
            rows.end_row();
        }
        (SparseRows::select(&rows.finish(width), self.codes.iter().map(|&code| code as usize)), unknown)
    }
}

/// A cell as a category. pandas writes the code `3` as `3.0` once its column has a blank.
fn category(cell: &str) -> Cow<'_, str> {
    fold(cell.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(cell))
}

pub(crate) fn positions(terms: &[String]) -> HashMap<&str, usize> {
    terms.iter().enumerate().map(|(position, term)| (term.as_str(), position)).collect()
}

/// The number of rows that hold each term.
#[derive(Default)]
pub(crate) struct Tally {
    pub terms: Ids,
    pub counts: Vec<usize>,
}

impl Tally {
    fn term(&mut self, text: &str) -> usize {
        let term = self.terms.insert(text) as usize;
        self.counts.resize(self.terms.len(), 0);
        term
    }

    /// From the rows per category, the rows per word and the mean number of words in a category.
    pub fn words(&self) -> (Self, f64) {
        let (mut words, mut found, mut total) = (Self::default(), Vec::new(), 0);
        for (category, count) in self.terms.iter().zip(&self.counts) {
            found.clear();
            for_each_word(category, |word| found.push(words.term(word)));
            total += found.len();
            found.sort_unstable();
            found.dedup();
            found.iter().for_each(|&word| words.counts[word] += count);
        }
        (words, total as f64 / self.terms.len().max(1) as f64)
    }

    /// The commonest terms held by at least `fewest` rows, in alphabetical order.
    pub fn commonest(&self, fewest: usize) -> Vec<(&str, usize)> {
        let mut kept: Vec<_> = self.terms.iter().zip(self.counts.iter().copied()).collect();
        kept.retain(|&(_, count)| count >= fewest);
        kept.sort_unstable_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(b.0)));
        kept.truncate(LARGEST);
        kept.sort_unstable();
        kept
    }
}
