//! The first usable columns as the ends, and a named or third one as the weight.
//!
//! That is all that release 0.1 did, and its models still get their graphs from here, so these rules never change. Newer
//! evidence goes before them.

use std::collections::HashSet;

use nettention_encoding::notes::Choice;
use nettention_encoding::{Column, Number, Table, is_date, is_key_name, is_missing};

use crate::Result;
use crate::error::{listed, refusal};
use crate::named_table::{SAMPLE, names};
use crate::names::{WEIGHT_NAMES, bare, is_index_name, named_ends, without_unit};
use crate::node_finder::whole_number;

pub(super) const ENDS: [Choice; 2] = [Choice::Any("source"), Choice::Any("target")];

/// The filled cells among the first rows of a column.
struct Sample(Vec<String>);

impl Sample {
    fn of(column: &Column) -> Self {
        let cells = (0..column.rows().min(SAMPLE)).map(|row| whole_number(&column.cell(row)).into_owned());
        Self(cells.filter(|cell| !cell.is_empty()).collect())
    }

    fn all(&self, test: impl Fn(&str) -> bool) -> bool {
        !self.0.is_empty() && self.0.iter().all(|cell| test(cell))
    }

    fn counts_rows(&self) -> bool {
        (0..2)
            .any(|start| self.0.iter().zip(start..).all(|(cell, number)| cell.parse() == Ok(number as usize)))
    }

    fn holds_measures(&self) -> bool {
        let are_numbers = self.all(|cell| Number::parse(cell).is_some());
        self.all(is_date) || are_numbers && self.0.iter().any(|cell| cell.contains(['.', ',']))
    }

    /// The number of distinct values that both have.
    fn shared_with(&self, other: &Self) -> usize {
        let mut mine: HashSet<&String> = self.0.iter().collect();
        other.0.iter().filter(|cell| mine.remove(cell)).count()
    }
}

/// The name that pandas or R gives a third column that had none.
fn is_third_by_default(name: &str) -> bool {
    ["2", "V3", "X3"].contains(&name)
}

/// Numbers that are not Unix times, or the attribute dictionaries of NetworkX.
fn holds_weights(column: &Column) -> bool {
    let Sample(mut cells) = Sample::of(column);
    cells.retain(|cell| !is_missing(cell));
    let weights = cells.iter().filter(|cell| cell.starts_with('{') || Number::parse(cell).is_some()).count();
    weights * 2 > cells.len()
        && !cells.iter().all(|cell| cell.parse::<u64>().is_ok_and(|time| time >= 500_000_000))
}

/// `taken` are columns that have another role.
pub(super) fn ends(table: &Table, has_header: bool, taken: &[usize]) -> Result<[usize; 2]> {
    let columns = table.columns();
    if let Some(ends) = named_ends(names(table)).filter(|_| has_header) {
        return Ok(ends.into());
    }

    let usable = (0..columns.len().min(64)).filter(|&at| !taken.contains(&at) && columns[at].is_scalar());
    let mut usable: Vec<(usize, Sample)> = usable.map(|at| (at, Sample::of(&columns[at]))).collect();
    let numbers_rows = |(at, sample): &(usize, Sample)| {
        let name = &columns[*at].name;
        has_header && (is_index_name(name) || *at == 0 && is_key_name(name) && sample.counts_rows())
    };
    let is_weight = |(at, _): &(usize, Sample)| has_header && bare(&columns[*at].name) == "weight";
    type Reason<'a> = &'a dyn Fn(&(usize, Sample)) -> bool;
    let reasons: [Reason; 4] =
        [&|column| column.1.0.is_empty(), &is_weight, &numbers_rows, &|column| column.1.holds_measures()];
    for reason in reasons {
        if usable.iter().filter(|column| !reason(column)).count() >= 2 {
            usable.retain(|column| !reason(column));
        }
    }
    let [first, second, rest @ ..] = &usable[..] else {
        return Err(refusal!("an edge list needs two columns, and this has one")
            .advise([Choice::Any("separator")], "names another character between them"));
    };
    if !rest.is_empty()
        && first.1.0.len() >= 20
        && first.1.counts_rows()
        && rest[0].1.shared_with(&second.1) * 3 > first.1.0.len().min(60)
    {
        return Err(refusal!(
            "the first column may only number the rows; the columns are {}",
            listed(names(table))
        )
        .advise(ENDS, "name the two ends"));
    }
    let mut ends = (first.0, second.0);
    // The two ends hold the same kind of ids, unless the graph is bipartite.
    if first.1.shared_with(&second.1) == 0 {
        let pairs =
            usable.iter().enumerate().flat_map(|(at, a)| usable[at + 1..].iter().map(move |b| (a, b)));
        let is_text = |sample: &Sample| !sample.all(|cell| Number::parse(cell).is_some());
        let of_text = pairs.filter(|(a, b)| is_text(&a.1) && is_text(&b.1));
        let shared = of_text.map(|(a, b)| (a.1.shared_with(&b.1), std::cmp::Reverse((a.0, b.0))));
        ends = shared.max().filter(|best| best.0 > 0).map_or(ends, |best| best.1.0);
    }
    Ok(ends.into())
}

/// The column of weights. `taken` holds the ends, and the columns that options gave other roles.
pub(super) fn weight(table: &Table, has_header: bool, target: usize, taken: &[usize]) -> Option<usize> {
    let columns = table.columns();
    let others = || (0..columns.len()).filter(|at| !taken.contains(at));
    let third = others().find(|&at| at > target).filter(|&at| holds_weights(&columns[at]));
    if !has_header {
        return third;
    }
    let named = WEIGHT_NAMES
        .iter()
        .find_map(|name| others().find(|&at| bare(without_unit(&columns[at].name)) == *name));
    named
        .filter(|&at| bare(&columns[at].name).contains("weight") || holds_weights(&columns[at]))
        .or(third.filter(|&at| is_third_by_default(&columns[at].name)))
}
