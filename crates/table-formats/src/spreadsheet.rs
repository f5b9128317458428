//! Delimited text that a spreadsheet shows as it is, and does not run.

use std::io::{self, Write};
use std::path::Path;

use crate::{Result, write_whole};

/// Whether a spreadsheet would run the cell. Apostrophes are looked through, so that adding one can be undone.
pub fn is_formula(cell: &str) -> bool {
    let bare = cell.trim_start_matches('\'');
    let is_number = || bare.ends_with(|c: char| c.is_ascii_digit()) && bare.parse::<f64>().is_ok();
    bare.starts_with(['\t', '\r']) || bare.trim_start().starts_with(['=', '+', '-', '@']) && !is_number()
}

/// Whether a cell starts with the apostrophe that `push_cell` adds.
#[inline]
pub(crate) fn is_escaped(cell: &str) -> bool {
    cell.starts_with('\'') && is_formula(cell)
}

/// Spells one cell as [`write_rows`] does.
pub fn push_cell(line: &mut Vec<u8>, cell: &str, separator: u8) {
    let is_special =
        |byte: u8| byte == separator || matches!(byte, b'"' | b'\n' | b'\r' | b',' | b';' | b'\t');
    let is_quoted = cell.bytes().any(is_special)
        || cell.trim() != cell
        || cell.starts_with(['#', '%'])
        || cell.contains(['\u{feff}', '\u{1a}']);
    line.extend(is_quoted.then_some(b'"'));
    line.extend(is_formula(cell).then_some(b'\''));
    for byte in cell.bytes() {
        line.extend((byte == b'"').then_some(b'"'));
        line.push(byte);
    }
    line.extend(is_quoted.then_some(b'"'));
}

/// Writes a header and rows as delimited text. A cell that a spreadsheet would run as a formula gets an apostrophe
/// in front, which this crate's readers remove; plain numbers such as `-5` are left alone.
///
/// # Errors
/// Those of `out`.
pub fn write_rows(
    mut out: impl Write,
    separator: u8,
    header: &[&str],
    rows: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>,
) -> io::Result<()> {
    let mut line = Vec::new();
    out.write_all(spell_row(&mut line, header, separator))?;
    rows.into_iter().try_for_each(|row| out.write_all(spell_row(&mut line, row, separator)))
}

fn spell_row(line: &mut Vec<u8>, cells: impl IntoIterator<Item = impl AsRef<str>>, separator: u8) -> &[u8] {
    line.clear();
    for (position, cell) in cells.into_iter().enumerate() {
        line.extend((position > 0).then_some(separator));
        push_cell(line, cell.as_ref(), separator);
    }
    line.push(b'\n');
    line
}

/// [`write_rows`] into a file, whole or not at all: with tabs if its name ends in `.tsv`, and else with commas.
///
/// # Errors
/// If the file cannot be written; an earlier one then stays.
pub fn write_table(
    path: &Path,
    header: &[&str],
    rows: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>,
) -> Result<()> {
    let has_tabs = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tsv"));
    write_whole(path, |file| write_rows(file, if has_tabs { b'\t' } else { b',' }, header, rows))
}
