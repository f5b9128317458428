//! The edges of delimited text, which go into the graph row by row.

use nettention_encoding::Number;
use nettention_encoding::notes::{Choice, Note};

use super::assembly::Assembly;
use super::edges::EdgeReader;
use crate::error::refusal;
use crate::formats::text::{Record, Rows, TextTable, too_many_cells};
use crate::roles::EdgeColumns;
use crate::{ReadOptions, Result};

pub(crate) fn add_text(assembly: &mut Assembly, text: &TextTable, options: &ReadOptions) -> Result<()> {
    text.notes.iter().for_each(|note| assembly.note(note.clone()));
    if text.sample.is_empty() {
        return Ok(());
    }
    let is_number = |cell: &str| Number::parse(cell).is_some();
    let is_square = text.names.len() > 4 && text.names.len() == text.sample.len() && !text.has_header;
    if options.source.is_none()
        && (is_adjacency_matrix(text) || is_square && text.sample[0].cells.iter().all(|cell| is_number(cell)))
    {
        return Err(refusal!("this looks like an adjacency matrix; save it as an edge list")
            .advise(["source", "target"].map(Choice::Any), "name the two ends of one"));
    }
    let (sample, mut notes) = (text.sample_table()?, Vec::new());
    let columns = EdgeColumns::choose(&sample, text.has_header, options, &mut notes)?;
    let mut reader = EdgeReader::new(&sample, columns, Some(text.separator), options);
    let declares = |word: &str| {
        text.comments
            .first()
            .is_some_and(|line| line.split([' ', '%', '#']).any(|found| found.eq_ignore_ascii_case(word)))
    };
    assembly.is_undirected = declares("sym") || declares("undirected") || declares("bip");
    if declares("bip") {
        reader.prefixes = Some(["left:", "right:"]);
        notes.push(Note::statement(
            "its two sides are numbered apart, so their ids start with left: and right:",
        ));
    }
    // Without a header, a rare third cell that is no weight is a piece of an id.
    let is_rare =
        |at: usize| text.sample.iter().filter(|row| row.used() > at).count() * 2 <= text.sample.len();
    let is_pairs = !text.has_header
        && text.names.len() == 3
        && columns.weight.is_none()
        && !options.unweighted
        && is_rare(2);
    let EdgeColumns { source, target, weight } = columns;
    let is_plain = (text.names.len(), source, target) == (2, 0, 1) && reader.prefixes.is_none();
    let (mut rows, mut row) = (Rows::of(text), Record::default());
    loop {
        while is_plain && let Some(pair) = rows.records.read_numbers() {
            reader.add_numbers(&mut assembly.builder, pair)?;
        }
        if !rows.read(&mut row)? {
            break;
        }
        if is_pairs && row.used() > 2 {
            return Err(too_many_cells(&row, 2).at(row.line));
        }
        let weight = weight.map(|at| row.cell(at));
        let added = reader.add(&mut assembly.builder, row.cell(source), row.cell(target), weight);
        added.map_err(|error| error.at(row.line))?;
    }
    notes.extend(rows.finish());
    notes.iter().for_each(|note| assembly.note(note.clone()));
    reader.finish(assembly)
}

/// Whether it is a square table whose rows and columns name the same nodes.
fn is_adjacency_matrix(text: &TextTable) -> bool {
    let mut rows = text.header.iter().chain(&text.sample);
    let Some(top) = rows.next() else { return false };
    let holds_numbers =
        |row: &Record| row.cells[1..].iter().all(|cell| cell.is_empty() || Number::parse(cell).is_some());
    top.cells.len() > 3
        && rows.clone().count() >= 3
        && rows.zip(1..).all(|(row, at)| row.cell(0) == top.cell(at) && holds_numbers(row))
}
