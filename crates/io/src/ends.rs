//! Telling which columns of an edge list hold the two ends and the weight.

use std::collections::HashSet;

use nettention_encoding::{Column, Number, Table, fold, is_date, is_key_name, is_missing};
use serde::Serialize;

use crate::error::{listed, refuse, shown};
use crate::join::{is_index_name, whole_number};
use crate::sheet::{find_column, names};
use crate::{ReadOptions, Result};

/// The rows that guesses are made on.
pub(crate) const SAMPLE: usize = 2000;

const END_NAMES: [(&str, &str); 24] = [
    ("source", "target"),
    ("source", "destination"),
    ("source", "dest"),
    ("src", "dst"),
    ("src", "dest"),
    ("src", "tgt"),
    ("src", "trg"),
    ("src", "target"),
    ("from", "to"),
    ("origin", "destination"),
    ("origin", "dest"),
    ("sender", "receiver"),
    ("sender", "recipient"),
    ("citing", "cited"),
    ("follower", "followee"),
    ("follower", "followed"),
    ("parent", "child"),
    ("head", "tail"),
    ("subject", "object"),
    ("ego", "alter"),
    ("start", "end"),
    ("von", "nach"),
    ("quelle", "ziel"),
    ("origen", "destino"),
];
const WEIGHT_NAMES: [&str; 10] =
    ["weight", "weights", "edgeweight", "w", "wt", "value", "count", "strength", "gewicht", "poids"];
const NODE_WORDS: [&str; 12] = [
    "id", "node", "vertex", "user", "person", "name", "account", "protein", "gene", "author", "actor",
    "paper",
];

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

/// A name without case and punctuation.
fn bare(name: &str) -> String {
    fold(name).chars().filter(|c| c.is_alphanumeric()).collect()
}

/// `weight` for `weight (kg)` or Neo4j's `weight:float`.
fn without_unit(name: &str) -> &str {
    name.split(['(', '[', ':']).next().unwrap_or(name)
}

/// The columns whose names say that they are the two ends: `source` and `target`, `FromNodeId` and `ToNodeId`,
/// `user_1` and `user_2`.
pub(crate) fn named_ends<'a>(names: impl Iterator<Item = &'a str>) -> Option<(usize, usize)> {
    let names: Vec<String> = names.take(64).map(bare).collect();
    let is_about_nodes =
        |rest: &str| NODE_WORDS.iter().fold(rest.to_owned(), |rest, word| rest.replace(word, "")).is_empty();
    let pair = |first: &str, second: &str, allows: &dyn Fn(&str) -> bool| {
        names.iter().enumerate().find_map(|(source, name)| {
            let after =
                name.strip_prefix(first).filter(|rest| allows(rest)).map(|rest| format!("{second}{rest}"));
            let before =
                || name.strip_suffix(first).filter(|rest| allows(rest)).map(|rest| format!("{rest}{second}"));
            let other = after.or_else(before)?;
            Some((source, names.iter().position(|name| *name == other)?))
        })
    };
    let words = |allows: &dyn Fn(&str) -> bool| {
        END_NAMES.iter().find_map(|(first, second)| pair(first, second, allows))
    };
    let numbered = [("1", "2"), ("a", "b"), ("0", "1"), ("x", "y"), ("i", "j"), ("u", "v")];
    // "start" and "end" are more often times, so the other names of an edge list come first.
    let plain = END_NAMES
        .iter()
        .filter(|pair| pair.0 != "start")
        .find_map(|(first, second)| pair(first, second, &str::is_empty));
    plain
        .or_else(|| words(&|rest| !rest.is_empty() && is_about_nodes(rest)))
        .or_else(|| {
            numbered.iter().find_map(|(first, second)| {
                pair(first, second, &|rest| !rest.is_empty() && is_about_nodes(rest))
            })
        })
        .or_else(|| pair("start", "end", &str::is_empty).filter(|&ends| ends == (0, 1)))
}

/// Whether a word often heads a column of an edge list.
pub(crate) fn is_column_word(name: &str) -> bool {
    let name = bare(name);
    let stem = name.strip_suffix("id").filter(|stem| !stem.is_empty()).unwrap_or(&name);
    NODE_WORDS.contains(&stem)
        || ["friend", "item", "product", "customer", "employee", "manager", "neighbor", "neighbour", "type"]
            .contains(&stem)
        || name.len() > 2 && WEIGHT_NAMES.contains(&stem)
        || END_NAMES.iter().any(|&(first, second)| stem == first || stem == second)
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
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let columns = table.columns();
        let asked = |flag: &str, wanted: &Option<String>| match wanted
            .as_ref()
            .map(|name| (name, find_column(table, name)))
        {
            Some((name, None)) => refuse!(
                "--{flag}: there is no column {}; the columns are {}",
                shown(name),
                listed(names(table))
            ),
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
                    _ => refuse!(
                        "name both ends, with --source and --target; the columns are {}",
                        listed(names(table))
                    ),
                };
                (source.unwrap_or(other), target.unwrap_or(other))
            }
        };
        if source == target || weight == Some(source) || weight == Some(target) {
            refuse!("--source, --target and --weight must name different columns");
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
            notes.push(format!(
                "the weights are the column {}; --unweighted leaves them out",
                shown(&columns[at].name)
            ));
        }
        let is_unused = |&at: &usize| Some(at) != weight && !is_index_name(&columns[at].name);
        let unused: Vec<&str> = others().filter(is_unused).map(|at| columns[at].name.as_str()).collect();
        if !unused.is_empty() && !options.unweighted {
            let advice = if weight.is_none() { "; --weight names a column of weights" } else { "" };
            notes.push(format!("not used: {}{advice}", listed(unused)));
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
    notes: &mut Vec<String>,
) -> Result<(usize, usize)> {
    let columns = table.columns();
    if let Some(ends) = named_ends(names(table)).filter(|_| has_header) {
        return Ok(ends);
    }
    let ask =
        format!("name the two ends with --source and --target; the columns are {}", listed(names(table)));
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
        refuse!(
            "an edge list needs two columns, and this has one; if another character separates them, pass --separator"
        )
    };
    if !rest.is_empty()
        && first.1.0.len() >= 20
        && first.1.counts_rows()
        && rest[0].1.shared_with(&second.1) * 3 > first.1.0.len().min(60)
    {
        refuse!("the first column may only number the rows; {ask}");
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
        notes.push(format!("edges join {source} and {target}; --source and --target name other columns"));
    }
    Ok(ends)
}
