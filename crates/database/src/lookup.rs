//! The tables and columns that a user means by some words.

use nettention_events::{listed, refusal, shown};
use nettention_table::{Table, find_name};

use crate::Error;

pub(crate) fn table<'a>(names: impl Iterator<Item = &'a str> + Clone, name: &str) -> Result<usize, Error> {
    find_name(names.clone(), name)
        .ok_or_else(|| Error::NoTable { name: name.into(), known: names.map(String::from).collect() })
}

/// The columns `TABLE.A[+B]`, or `A[+B]` in every table that has them.
pub(crate) fn columns(tables: &[(&str, &Table)], text: &str) -> Result<Vec<(usize, Vec<usize>)>, Error> {
    let within = |at: usize, text: &str| {
        let (name, table) = tables[at];
        let position =
            |wanted: &str| table.position(wanted).ok_or_else(|| Error::no_column(name, table, wanted));
        position(text)
            .map(|at| vec![at])
            .or_else(|_| text.split('+').map(position).collect())
            .map(|columns| (at, columns))
    };
    let bare = Vec::from_iter((0..tables.len()).filter_map(|at| within(at, text).ok()));
    if !bare.is_empty() {
        return Ok(bare);
    }
    let (names, mut refusal) = (tables.iter().map(|table| table.0), None);
    for (dot, _) in text.match_indices('.') {
        match table(names.clone(), &text[..dot]).map(|at| within(at, &text[dot + 1..])) {
            Ok(Ok(found)) => return Ok(vec![found]),
            Ok(Err(error)) => refusal = Some(error),
            Err(error) => refusal = refusal.or(Some(error)),
        }
    }
    Err(refusal.unwrap_or_else(|| match tables {
        [(name, table)] => Error::no_column(name, table, text),
        _ => refusal!("no table or column has the name {}; the tables are {}", shown(text), listed(names))
            .into(),
    }))
}
