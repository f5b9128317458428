//! Telling which columns of an edge list hold the two ends and the weight.

use std::collections::HashSet;

use nettention_encoding::notes::{Choice, Note};
use nettention_encoding::{Column, Number, Table, is_date, is_key_name, is_missing};
use serde::Serialize;

use crate::error::{listed, refusal, shown};
use crate::named_table::{SAMPLE, find_column, names};
use crate::names::{WEIGHT_NAMES, bare, is_index_name, named_ends, without_unit};
use crate::node_finder::whole_number;
use crate::{ReadOptions, Result};

const ENDS: [Choice; 2] = [Choice::Any("source"), Choice::Any("target")];

/// The positions, from 0, of the columns of an edge list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct EdgeColumns {
    /// The first nodes.
    pub source: usize,
    /// The second nodes.
    pub target: usize,
    /// The weights, if there are any.
    pub weight: Option<usize>,
}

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

impl EdgeColumns {
    /// The columns of `table` that the options name, or else those that its names and first rows point to.
    pub fn of(table: &Table, options: &ReadOptions) -> Result<Self> {
        Self::choose(table, true, options, &mut Vec::new())
    }

    pub(crate) fn choose(
        table: &Table,
        has_header: bool,
        options: &ReadOptions,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let columns = table.columns();
        let asked = |option, wanted: &Option<String>| match wanted
            .as_ref()
            .map(|name| (name, find_column(table, name)))
        {
            Some((name, None)) => {
                Err(refusal!("there is no column {}; the columns are {}", shown(name), listed(names(table)))
                    .advise([Choice::Any(option)], "names one of them"))
            }
            found => Ok(found.and_then(|found| found.1)),
        };
        let weight = asked("weight", &options.weight)?;
        let (source, target) = match (asked("source", &options.source)?, asked("target", &options.target)?) {
            (Some(source), Some(target)) => (source, target),
            (None, None) => guess_ends(table, has_header, weight, notes)?,
            (source, target) => {
                let (given, guessed) =
                    (source.or(target), guess_ends(table, has_header, weight, &mut Vec::new()));
                let other = match guessed {
                    Ok((first, other) | (other, first)) if Some(first) == given => other,
                    _ => {
                        return Err(refusal!("one end is unclear; the columns are {}", listed(names(table)))
                            .advise(ENDS, "name both"));
                    }
                };
                (source.unwrap_or(other), target.unwrap_or(other))
            }
        };
        if source == target || weight == Some(source) || weight == Some(target) {
            return Err(refusal!("one column has two roles")
                .advise(["source", "target", "weight"].map(Choice::Any), "must name different columns"));
        }
        let others = || (0..columns.len()).filter(|&at| at != source && at != target);
        let named = || {
            WEIGHT_NAMES
                .iter()
                .find_map(|name| others().find(|&at| bare(without_unit(&columns[at].name)) == *name))
        };
        let third = || others().find(|&at| at > target).filter(|&at| holds_weights(&columns[at]));
        let weight = match weight {
            _ if options.unweighted => None,
            Some(weight) => Some(weight),
            None if has_header => named()
                .filter(|&at| bare(&columns[at].name).contains("weight") || holds_weights(&columns[at]))
                .or_else(|| third().filter(|&at| is_third_by_default(&columns[at].name))),
            None => third(),
        };
        if let Some(at) =
            weight.filter(|&at| options.weight.is_none() && has_header && bare(&columns[at].name) != "weight")
        {
            notes.push(
                Note::statement(format_args!("the weights are the column {}", shown(&columns[at].name)))
                    .advise([Choice::Switch("unweighted", true)], "leaves them out"),
            );
        }
        let is_unused = |&at: &usize| Some(at) != weight && !is_index_name(&columns[at].name);
        let unused: Vec<&str> = others().filter(is_unused).map(|at| columns[at].name.as_str()).collect();
        if !unused.is_empty() && !options.unweighted {
            let note = Note::statement(format_args!("not used: {}", listed(unused)));
            notes.push(if weight.is_none() {
                note.advise([Choice::Any("weight")], "names a column of weights")
            } else {
                note
            });
        }
        Ok(Self { source, target, weight })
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

fn guess_ends(
    table: &Table,
    has_header: bool,
    weight: Option<usize>,
    notes: &mut Vec<Note>,
) -> Result<(usize, usize)> {
    let columns = table.columns();
    if let Some(ends) = named_ends(names(table)).filter(|_| has_header) {
        return Ok(ends);
    }

    let usable = (0..columns.len().min(64)).filter(|&at| Some(at) != weight && columns[at].is_scalar());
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
    if columns.len() > 2 && (has_header || ends != (0, 1)) {
        let (source, target) = (shown(&columns[ends.0].name), shown(&columns[ends.1].name));
        notes.push(
            Note::statement(format_args!("edges join {source} and {target}"))
                .advise(ENDS, "name other columns"),
        );
    }
    Ok(ends)
}
