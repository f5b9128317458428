//! The edges of delimited text, which go into the graph row by row.

use nettention_encoding::notes::Note;
use nettention_table_formats::text::{Record, Rows, TextTable, too_many_cells};

use super::assembly::Assembly;
use super::edges::EdgeReader;
use crate::roles::{Circumstances, EndKinds};
use crate::{ReadOptions, Result};

pub(crate) fn add_text(
    assembly: &mut Assembly,
    text: &TextTable,
    circumstances: Circumstances,
    options: &ReadOptions,
) -> Result<()> {
    assembly.note_all(text.notes.iter().cloned());
    if text.sample.is_empty() {
        return Ok(());
    }
    // KONECT and SNAP describe the graph in their first comment.
    let words = text.comments.first().into_iter().flat_map(|line| line.split([' ', '\t', '%', '#']));
    let declares = |wanted: &[&str]| {
        words.clone().any(|word| wanted.iter().any(|wanted| word.eq_ignore_ascii_case(wanted)))
    };
    let directed = if declares(&["sym", "undirected", "bip"]) {
        Some(false)
    } else {
        declares(&["asym", "directed"]).then_some(true)
    };
    let circumstances = Circumstances {
        has_header: text.has_header,
        is_counted: text.is_counted,
        is_signed: declares(&["signed", "multisigned"]),
        two_mode: declares(&["bip", "sym", "asym"]).then(|| declares(&["bip"])),
        ..circumstances
    };
    let sample = text.sample_table()?;
    let mut columns = assembly.roles(&sample, circumstances, options)?;
    if declares(&["bip"]) && options.two_mode != Some(false) {
        (columns.kinds, assembly.kinds.keeps_prefixes) =
            (EndKinds::Two(["left", "right"].map(String::from)), true);
        assembly.note(Note::statement(
            "its two sides are numbered apart, so their ids start with left: and right:",
        ));
    }
    assembly.state_direction(directed);
    // Without a header, a rare third cell that has no role is a piece of an id.
    let is_rare = text.sample.iter().filter(|row| row.used() > 2).count() * 2 <= text.sample.len();
    let is_pairs = !text.has_header
        && text.names.len() == 3
        && columns.values.columns().is_empty()
        && !options.unweighted
        && options.layout.is_none()
        && is_rare;
    let mut reader =
        EdgeReader::new(assembly, &sample, columns, (text.has_header, Some(text.separator)), options)?;
    let are_bare_pairs = text.names.len() == 2 && reader.takes_numbers();
    let (mut rows, mut row) = (Rows::of(text), Record::default());
    loop {
        if are_bare_pairs {
            rows.records.read_pairs(|pairs| reader.add_numbers(assembly, pairs))?;
        }
        if !rows.read(&mut row)? {
            break;
        }
        if is_pairs && row.used() > 2 {
            return Err(too_many_cells(&row, 2).at(row.line));
        }
        reader.add(assembly, |at| row.cell(at).into()).map_err(|error| error.at(row.line))?;
    }
    assembly.note_all(rows.finish());
    reader.finish(assembly)
}
