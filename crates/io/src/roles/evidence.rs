//! What the names and a sample of the rows show about each column.

use std::collections::{HashMap, HashSet};

use nettention_encoding::{Column, Number, Table, is_date, is_key_name, is_missing};

use crate::named_table::{NamedTable, SAMPLE};
use crate::names::{bare, is_index_name};
use crate::node_finder::whole_number;
use crate::times::compact_date;
use crate::words::{self, DEEDS, KEYS, Sense};

/// Later columns get a role only from an option.
const MOST_COLUMNS: usize = 64;
const FEW_WORDS: usize = 20;
/// November 1985. Smaller numbers are hardly Unix times, and larger ones hardly weights.
const FIRST_UNIX_TIME: f64 = 5e8;

/// What is known about a table of edges beside its cells.
#[derive(Clone, Copy, Default)]
pub(crate) struct Circumstances<'a> {
    pub has_header: bool,
    /// Whether a line above it gave the number of rows.
    pub is_counted: bool,
    /// Whether its file says that weights may be negative.
    pub is_signed: bool,
    /// Whether its file says that sources and targets are different things.
    pub two_mode: Option<bool>,
    /// The tables of a database that its two ends refer to.
    pub kinds: Option<[&'a str; 2]>,
    /// Reads the node tables, which takes time.
    pub node_tables: Option<&'a dyn Fn() -> Vec<NamedTable>>,
}

pub(super) struct Evidence {
    pub columns: Vec<Profile>,
    /// Whether there is a header with more than the numbers that pandas and R make up.
    pub is_named: bool,
}

/// One column.
pub(super) struct Profile {
    pub name: String,
    /// Those of its name; none if that says nothing.
    pub words: Vec<String>,
    /// The first rows in their order, then some from all over the table.
    pub cells: Vec<String>,
    /// Without the words for a missing value.
    pub distinct: HashSet<String>,
    pub filled: usize,
    /// The filled cells in ascending order, if all are numbers.
    numbers: Vec<f64>,
}

impl Evidence {
    pub fn of(table: &Table, has_header: bool, at_least: usize) -> Self {
        let columns = table.columns().iter().take(MOST_COLUMNS.max(at_least));
        let is_made_up =
            |name: &str| name.trim_start_matches(['V', 'X']).parse::<u8>().is_ok() || is_index_name(name);
        let is_named = has_header && !columns.clone().all(|column| is_made_up(&column.name));
        Self { columns: columns.map(|column| Profile::of(column, is_named)).collect(), is_named }
    }
}

impl Profile {
    fn of(column: &Column, is_named: bool) -> Self {
        let rows = column.rows();
        let later = (SAMPLE..rows).step_by(rows.saturating_sub(SAMPLE).div_ceil(SAMPLE).max(1));
        let cells =
            (0..rows.min(SAMPLE)).chain(later).map(|row| whole_number(&column.cell(row)).into_owned());
        let cells: Vec<String> = cells.collect();
        let filled = || cells.iter().filter(|cell| !is_missing(cell));
        let value = |cell: &String| {
            Number::parse(cell)
                .and_then(|number| number.value(number.mark().or(number.usual_mark(Some(b',')))))
        };
        let mut numbers: Vec<f64> = filled().map(value).collect::<Option<_>>().unwrap_or_default();
        numbers.sort_by(f64::total_cmp);
        Self {
            name: column.name.clone(),
            words: if is_named { words::split(&column.name) } else { Vec::new() },
            distinct: filled().cloned().collect(),
            filled: filled().count(),
            numbers,
            cells,
        }
    }

    /// Its name without case and punctuation.
    pub fn word(&self) -> String {
        self.words.concat()
    }

    pub fn noun(&self) -> String {
        if self.words.is_empty() { String::new() } else { words::noun(&self.name) }
    }

    /// Whether its name says that it holds the ids of something.
    pub fn names_nodes(&self) -> bool {
        let has_key_word = self.words.last().is_some_and(|word| KEYS.has(word) || is_key_name(&self.name));
        has_key_word || Sense::of(&self.noun()) != Sense::Unknown
    }

    pub fn is_numeric(&self) -> bool {
        !self.numbers.is_empty()
    }

    pub fn is_whole(&self) -> bool {
        self.is_numeric() && self.numbers.iter().all(|number| number.fract() == 0.0)
    }

    /// Whether it holds words, and not numbers, dates or NetworkX's dictionaries.
    pub fn is_text(&self) -> bool {
        let is_word =
            |cell: &&String| Number::parse(cell).is_none() && !cell.starts_with('{') && !is_date(cell);
        self.distinct.iter().filter(is_word).count() * 2 > self.distinct.len()
    }

    /// NaN unless it is numeric, like [`Self::median`] and [`Self::largest`].
    pub fn least(&self) -> f64 {
        self.numbers.first().copied().unwrap_or(f64::NAN)
    }

    pub fn median(&self) -> f64 {
        self.numbers.get(self.numbers.len() / 2).copied().unwrap_or(f64::NAN)
    }

    pub fn largest(&self) -> f64 {
        self.numbers.last().copied().unwrap_or(f64::NAN)
    }

    /// Its distinct numbers in ascending order.
    pub fn levels(&self) -> Vec<f64> {
        let mut levels = self.numbers.clone();
        levels.dedup();
        levels
    }

    /// Whether it holds a handful of words that repeat, such as `view`, `cart` and `buy`.
    pub fn holds_few_words(&self) -> bool {
        self.is_text() && self.distinct.len() <= FEW_WORDS && self.distinct.len() * 3 <= self.filled
    }

    /// Whether those words say what was done.
    pub fn holds_deeds(&self) -> bool {
        self.holds_few_words()
            && self.distinct.iter().filter(|cell| DEEDS.has(&bare(cell))).count() * 2 > self.distinct.len()
    }

    /// Whether it holds large codes that never differ for one id of `end`, as the category of an item does.
    pub fn describes(&self, end: &Self) -> bool {
        let mut seen = HashMap::new();
        let agrees =
            end.cells.iter().zip(&self.cells).all(|(id, cell)| *seen.entry(id).or_insert(cell) == cell);
        agrees
            && self.is_whole()
            && self.median() > 100.0
            && self.distinct.len() > 2
            && seen.len() + 20 <= self.filled
    }

    pub fn zeros(&self) -> usize {
        self.numbers.iter().filter(|&&number| number == 0.0).count()
    }

    pub fn is_unique(&self) -> bool {
        self.filled > 1 && self.distinct.len() == self.filled
    }

    /// Whether it gives each row a number: in even steps, or all numbers of a range in any order. A few weights may
    /// do so by chance.
    pub fn numbers_rows(&self) -> bool {
        let first: Vec<f64> = self.cells.iter().take(SAMPLE).map_while(|cell| cell.parse().ok()).collect();
        let (rows, [a, b, ..]) = (first.len(), &first[..]) else { return false };
        let is_even = a < b && first.windows(2).all(|pair| pair[1] - pair[0] == b - a);
        let fills_range = self.largest() - self.least() + 1.0 == self.filled as f64;
        self.is_whole()
            && self.is_unique()
            && self.filled == self.cells.len()
            && (is_even && rows >= if *a == 0.0 { 4 } else { 6 } || fills_range && rows >= 8)
    }

    /// Whether its numbers identify rows without counting them: none repeats, and they ascend or are equally long.
    pub fn holds_keys(&self) -> bool {
        let are_long =
            self.least() >= 1e4 && self.distinct.iter().all(|cell| cell.len() == self.cells[0].len());
        self.is_whole()
            && self.is_unique()
            && self.filled >= 10
            && (self.ascends() || are_long && self.largest() < 2.0 * self.least())
    }

    pub fn ascends(&self) -> bool {
        self.is_numeric() && self.cells.iter().filter_map(|cell| cell.parse::<f64>().ok()).is_sorted()
    }

    pub fn holds_dates(&self) -> bool {
        self.filled > 0
            && self.distinct.iter().filter(|cell| !is_date(cell)).count() * 10 < self.distinct.len()
    }

    /// Dates, `20230105`, or Unix times in seconds or smaller units.
    pub fn holds_times(&self) -> bool {
        let is_unix = self.least() >= FIRST_UNIX_TIME && self.largest() <= 10.0 * self.least();
        let is_day = |cell: &String| compact_date(cell).is_some();
        is_unix || self.filled > 0 && self.distinct.iter().all(is_day) || self.holds_dates()
    }

    pub fn holds_unix_seconds(&self) -> bool {
        self.is_whole() && self.least() >= FIRST_UNIX_TIME
    }

    /// Dates, or numbers with a decimal mark.
    pub fn holds_measures(&self) -> bool {
        self.filled > 0 && self.distinct.iter().all(|cell| is_date(cell))
            || self.is_numeric() && self.distinct.iter().any(|cell| cell.contains(['.', ',']))
    }

    /// Whether its first cells are 0, 1, 2 or 1, 2, 3 and so on.
    pub fn counts_rows(&self) -> bool {
        let first = || self.cells.iter().take(SAMPLE).filter(|cell| !cell.is_empty());
        (0_usize..2).any(|start| first().zip(start..).all(|(cell, number)| cell.parse() == Ok(number)))
    }

    pub fn holds_years(&self) -> bool {
        self.is_whole() && self.filled >= 5 && self.least() >= 1900.0 && self.largest() <= 2050.0
    }

    /// Whether it could name edge types: a few words that repeat, or the numbers from 0 or 1 up to a small one.
    pub fn holds_codes(&self) -> bool {
        let count = self.distinct.len();
        let are_small = self.is_whole() && self.least() >= 0.0 && self.largest() < (3 * count + 2) as f64;
        self.is_text() && count < self.filled || are_small && count * 2 <= self.filled
    }

    /// Whether it holds marks on a scale such as 1 to 5. Counts differ: their smallest value is the commonest.
    pub fn holds_ratings(&self) -> bool {
        self.distinct.len() >= 3
            && self.least() > 0.0
            && self.largest() <= 10.0
            && self.median() * 2.0 > self.largest()
    }

    /// The number of distinct values that both have.
    pub fn shared_with(&self, other: &Self) -> usize {
        self.distinct.intersection(&other.distinct).count()
    }

    /// Whether both seem drawn from one set of ids. Samples of a large set hardly meet, but lie in one range.
    pub fn is_like(&self, other: &Self) -> bool {
        let (shared, fewer) = (self.shared_with(other), self.distinct.len().min(other.distinct.len()));
        let within = |factor: f64, a: f64, b: f64| a.max(b) <= factor * (a.min(b) + 2.0);
        if !self.is_whole() || !other.is_whole() {
            return self.is_text() && other.is_text() && shared > 0;
        }
        (shared * 3 >= fewer || fewer >= 100)
            && within(3.0, self.largest(), other.largest())
            && within(8.0, self.median(), other.median())
            && within(8.0, self.distinct.len() as f64, other.distinct.len() as f64)
    }

    /// The rows in which both hold the same id.
    pub fn loops_with(&self, other: &Self) -> usize {
        self.cells.iter().zip(&other.cells).filter(|(a, b)| a == b && !a.is_empty()).count()
    }

    /// How many such rows there would be if the two were numbered apart, and so met by chance alone.
    pub fn chance_loops_with(&self, other: &Self) -> f64 {
        let mut counts = HashMap::new();
        self.cells
            .iter()
            .filter(|cell| !cell.is_empty())
            .for_each(|cell| *counts.entry(cell).or_insert(0.0) += 1.0);
        other.cells.iter().filter_map(|cell| counts.get(cell)).sum::<f64>() / self.cells.len().max(1) as f64
    }

    /// The share of the pairs that also come reversed, as they do only among one kind of node. 0 among a few.
    pub fn mutual_share_with(&self, other: &Self) -> f64 {
        let pairs: HashSet<_> = self.cells.iter().zip(&other.cells).filter(|(a, b)| a != b).collect();
        let mutual = pairs.iter().filter(|&&(a, b)| pairs.contains(&(b, a))).count();
        if pairs.len() >= 10 { mutual as f64 / pairs.len() as f64 } else { 0.0 }
    }
}
