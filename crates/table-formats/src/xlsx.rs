//! Excel workbooks. A sheet is spelled out as CSV, so that its titles and header are found as in any text file.

use std::fmt::Write;
use std::io::{Cursor, Read};
use std::ops::Range;
use std::path::Path;

use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx};
use nettention_events::notes::{Choice, Note};
use nettention_events::{listed, refusal, refuse, shown};
use nettention_table::{find_name, fold};

use super::guard::guarded;
use crate::{Clues, Error, Input, Options, Result, StatedTable, limits, text};

const EDGE_SHEETS: [&str; 5] = ["edges", "edge list", "links", "connections", "relations"];
const NODE_SHEETS: [&str; 5] = ["nodes", "node list", "vertices", "elements", "attributes"];

/// A sheet with pairs of ids as CSV, and a note if there was a choice.
pub fn pairs(input: &Input, options: &Options) -> Result<(String, Option<Note>)> {
    guarded(|| spell(&input.bytes, true, options))
}

pub(crate) fn table(input: &Input, clues: &dyn Clues, options: &Options) -> Result<StatedTable> {
    let (csv, note) = guarded(|| spell(&input.bytes, false, options))?;
    let mut sheet = text::table(&csv, clues, &Options { separator: Some(b','), ..options.clone() })?;
    sheet.notes.extend(note);
    Ok(sheet)
}

/// The visible sheets of a workbook that are not empty.
///
/// # Errors
/// If it is damaged or past the limits.
pub fn sheet_names(path: &Path) -> Result<Vec<String>> {
    let input = Input::open(path)?;
    let read = || {
        survey(&input.bytes)?;
        let (mut workbook, mut names) =
            (Xlsx::new(Cursor::new(&*input.bytes)).map_err(Error::damaged)?, Vec::new());
        for sheet in workbook.sheets_metadata().to_vec() {
            if sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible {
                let mut reader = workbook.worksheet_cells_reader(&sheet.name).map_err(Error::damaged)?;
                let mut cells = std::iter::from_fn(|| reader.next_cell().transpose());
                let first =
                    cells.find(|cell| !cell.as_ref().is_ok_and(|cell| *cell.get_value() == DataRef::Empty));
                names.extend(first.transpose().map_err(Error::damaged)?.map(|_| sheet.name));
            }
        }
        Ok(names)
    };
    guarded(read).map_err(|error| error.within(&input.name))
}

/// Checks the sizes that members declare, which the workbook reader trusts. Tells whether any cells are merged, as
/// finding them takes a second reading of the sheet.
fn survey(bytes: &[u8]) -> Result<bool> {
    let (mut archive, mut content, mut has_merges) = (limits::open_zip(bytes)?, Vec::new(), false);
    for index in 0..archive.len() {
        let member = archive.by_index(index).map_err(Error::damaged)?;
        let size = member.size();
        content.clear();
        if member.take(size + 1).read_to_end(&mut content).map_err(Error::damaged)? as u64 > size {
            return Err(Error::damaged("a member is larger than it declares"));
        }
        has_merges |= memchr::memmem::find(&content, b"mergeCell").is_some();
    }
    Ok(has_merges)
}

/// One sheet as CSV, and a note if there was a choice.
fn spell(bytes: &[u8], is_edge_list: bool, options: &Options) -> Result<(String, Option<Note>)> {
    let has_merges = survey(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(Error::damaged)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let (own, other) = if is_edge_list { (EDGE_SHEETS, NODE_SHEETS) } else { (NODE_SHEETS, EDGE_SHEETS) };
    let is_among = |names: [&str; 5], name: &str| names.contains(&&*fold(name));
    sheets.sort_by_key(|sheet| {
        (sheet.visible != SheetVisible::Visible, !is_among(own, &sheet.name), is_among(other, &sheet.name))
    });
    let names = || sheets.iter().map(|sheet| sheet.name.as_str());
    // One flag serves both files, so an edge list that comes with tables may pass it by.
    let may_pass = is_edge_list && options.are_shared;
    let asked = match options.sheet.as_ref().map(|wanted| (wanted, find_name(names(), wanted))) {
        Some((wanted, None)) if !may_pass => {
            return Err(refusal!("there is no sheet {}; the sheets are {}", shown(wanted), listed(names()))
                .advise([Choice::Any("sheet")], "names one of them"));
        }
        Some((_, Some(at)))
            if may_pass && (is_among(other, &sheets[at].name) || names().any(|name| is_among(own, name))) =>
        {
            None
        }
        found => found.and_then(|found| found.1),
    };
    let mut chosen = None;
    for name in names().skip(asked.unwrap_or(0)).take(if asked.is_some() { 1 } else { sheets.len() }) {
        let merges = has_merges
            .then(|| workbook.merge_cells_by_sheet_name(name))
            .transpose()
            .map_err(Error::damaged)?;
        match spell_sheet(&mut workbook, name, &merges.unwrap_or_default(), bytes.len())? {
            (_, 0) => {}
            // One column is more often a page of notes than a table.
            (csv, 1) => chosen = chosen.or(Some((name, csv))),
            (csv, _) => {
                chosen = Some((name, csv));
                break;
            }
        }
    }
    let Some((name, csv)) = chosen else { refuse!("the sheet is empty") };
    let note = Note::statement(format_args!("read the sheet {} of {}", shown(name), listed(names())))
        .advise([Choice::Any("sheet")], "names another");
    Ok((csv, (asked.is_none() && sheets.len() > 1).then_some(note)))
}

/// The CSV, and its number of columns.
fn spell_sheet(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    name: &str,
    merges: &[Dimensions],
    packed: usize,
) -> Result<(String, usize)> {
    let mut reader = workbook.worksheet_cells_reader(name).map_err(Error::damaged)?;
    let (mut cells, mut text) = (Vec::new(), String::new());
    while let Some(cell) = reader.next_cell().map_err(Error::damaged)? {
        let start = text.len();
        spell_cell(cell.get_value(), &mut text).map_err(Error::damaged)?;
        cells.extend((text.len() > start).then(|| (cell.get_position(), start..text.len())));
        limits::check_growth(start, text.len(), packed)?;
    }
    cells.sort_by_key(|cell| cell.0);
    fill_down(&mut cells, merges, packed)?;
    cells.dedup_by_key(|cell| cell.0);
    let mut columns: Vec<u32> = cells.iter().map(|cell| cell.0.1).collect();
    columns.sort_unstable();
    columns.dedup();
    limits::check_cells(cells.last().map_or(0, |cell| cell.0.0 as usize + 1), columns.len(), packed)?;
    let (mut csv, mut line) = (String::new(), 0);
    for row in cells.chunk_by(|a, b| a.0.0 == b.0.0) {
        csv.extend(std::iter::repeat_n('\n', (row[0].0.0 - line) as usize));
        line = row[0].0.0;
        let mut row = row.iter().peekable();
        for (position, column) in columns.iter().enumerate() {
            csv.extend((position > 0).then_some(','));
            csv.push_str(row.next_if(|cell| cell.0.1 == *column).map_or("", |cell| &text[cell.1.clone()]));
        }
    }
    Ok((csv, columns.len()))
}

/// A cell that is merged down its column holds for each of its rows. One that spans columns is a title, and stays one.
/// `cells` are sorted, and have the place of their text.
fn fill_down(
    cells: &mut Vec<((u32, u32), Range<usize>)>,
    merges: &[Dimensions],
    packed: usize,
) -> Result<()> {
    let mut rows = Vec::from_iter(cells.iter().map(|cell| cell.0.0));
    rows.dedup();
    let (own, mut size) = (cells.len(), 0);
    for merge in merges.iter().filter(|merge| merge.start.1 == merge.end.1) {
        let Ok(top) = cells[..own].binary_search_by_key(&merge.start, |cell| cell.0) else { continue };
        let (text, before) = (cells[top].1.clone(), size);
        let below = &rows[rows.partition_point(|&row| row <= merge.start.0)..];
        let below = &below[..below.partition_point(|&row| row <= merge.end.0)];
        size += below.len() * (text.len() + size_of_val(&cells[top]));
        limits::check_growth(before, size, packed)?;
        cells.extend(below.iter().map(|&row| ((row, merge.start.1), text.clone())));
    }
    cells.sort_by_key(|cell| cell.0);
    Ok(())
}

fn spell_cell(value: &DataRef, out: &mut String) -> std::fmt::Result {
    let mut quoted = |text: &str| match text.trim() {
        "" => Ok(()),
        text => write!(out, "\"{}\"", text.replace('"', "\"\"")),
    };
    match value {
        DataRef::SharedString(text) => quoted(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => quoted(text),
        DataRef::Int(value) => write!(out, "{value}"),
        DataRef::Bool(value) => out.write_str(if *value { "True" } else { "False" }),
        DataRef::DateTime(time)
            if let Some(time) = time.as_datetime().filter(|_| time.is_datetime() && time.as_f64() >= 1.0) =>
        {
            out.write_str(time.to_string().trim_end_matches(" 00:00:00"))
        }
        DataRef::DateTime(time) => spell_number(time.as_f64(), out),
        DataRef::Float(value) => spell_number(*value, out),
        DataRef::Error(_) | DataRef::Empty => Ok(()),
    }
}

/// A fourth decimal keeps `1.234` from being read as thousands.
fn spell_number(value: f64, out: &mut String) -> std::fmt::Result {
    let text = value.to_string();
    write!(out, "{text}{}", if text.bytes().nth_back(3) == Some(b'.') { "0" } else { "" })
}
