//! How a text file is laid out, learned from its first rows.

use std::collections::HashSet;

use nettention_events::notes::{Choice, Note};
use nettention_events::{counted, listed, refuse};

use super::dialect;
use super::header::{self, Verdict};
use super::records::{Dialect, Record, Records, SPACES, is_plain_comment};
use super::separator;
use crate::{Clues, Error, Options, Result, SAMPLE, unused_name};

pub const SAMPLE_BYTES: usize = 1 << 20;

/// What the first rows show.
pub struct TextTable<'a> {
    pub separator: u8,
    pub has_header: bool,
    /// The cells of the header row, if one comes before the data.
    pub header: Option<Record<'a>>,
    pub names: Vec<String>,
    /// The comments above the table.
    pub comments: Vec<&'a str>,
    /// The rows above the table that seem to be titles.
    pub titles: Vec<Record<'a>>,
    /// The first rows of data.
    pub sample: Vec<Record<'a>>,
    /// All rows of data.
    pub body: Records<'a>,
    /// All rows, with titles and header.
    pub top: Records<'a>,
    /// Whether a row above the data gave their number.
    pub is_counted: bool,
    pub notes: Vec<Note>,
    pub is_edge_list: bool,
    has_numeric_ids: bool,
}

impl<'a> TextTable<'a> {
    pub fn of(text: &'a str, clues: &dyn Clues, options: &Options) -> Result<Self> {
        let skip = options.skip_rows.unwrap_or(0);
        // One flag serves all files, so a file whose header it would cut off is taken as it is.
        let serves_others = skip > 0 && (!clues.holds_pairs() || options.are_shared);
        match Self::after(text, skip, clues, options) {
            Ok(shape) if shape.has_header || !serves_others => Ok(shape),
            outcome if !serves_others => outcome,
            outcome => match Self::after(text, 0, clues, options) {
                Ok(whole)
                    if whole
                        .header
                        .as_ref()
                        .is_some_and(|row| !whole.is_edge_list || header::names_ends(row, clues)) =>
                {
                    Ok(whole)
                }
                _ => outcome,
            },
        }
    }

    fn after(text: &'a str, skip: usize, clues: &dyn Clues, options: &Options) -> Result<Self> {
        let is_edge_list = clues.holds_pairs();
        let mut lines = Records::new(text, b',');
        (0..skip).map_while(|_| lines.next_line()).for_each(drop);
        let declared = declared_separator(&mut lines);
        let (start, line) = lines.position();
        let tuples = dialect::between_tuples(&text[start..]).filter(|_| is_edge_list);
        let separator = match options.separator {
            Some(byte) if !byte.is_ascii() || b"\"\r\n".contains(&byte) => {
                refuse!("the separator must be ASCII, and no quote")
            }
            Some(byte) if is_edge_list && !options.are_shared || separator::splits(&text[start..], byte) => {
                byte
            }
            _ => declared.or(tuples).unwrap_or_else(|| separator::guess(&text[start..], is_edge_list)),
        };
        let mut body = Records::new(text, separator).starting_at(start, line);
        let has_escapes = dialect::has_escaped_quotes(
            &text[..if is_edge_list { text.floor_char_boundary(SAMPLE_BYTES) } else { text.len() }],
            separator,
        );
        body.dialect = Dialect { is_edge_list, has_tuples: tuples.is_some(), has_escapes };
        let (header, names, sample, notes) = Default::default();
        let comments =
            std::iter::from_fn(|| lines.next_line()).map(str::trim).filter(|line| !line.is_empty());
        let comments = comments.take_while(|line| line.starts_with(['#', '%'])).collect();
        let mut shape = Self {
            separator,
            has_header: false,
            header,
            names,
            comments,
            sample,
            titles: Vec::new(),
            top: body.clone(),
            is_counted: false,
            body,
            notes,
            is_edge_list,
            has_numeric_ids: false,
        };
        shape.take_sample()?;
        if options.skip_rows.is_none() {
            shape.skip_titles(clues);
        }
        shape.find_header(text, clues, options)?;
        let (at, line) = shape.sample.first().map_or((text.len(), line + 1), |row| (row.start, row.line));
        shape.body = shape.body.starting_at(at, line);
        Ok(shape)
    }

    fn take_sample(&mut self) -> Result<()> {
        let (mut records, mut record) = (self.body.clone(), Record::default());
        let is_enough = |rows: &[Record]| {
            rows.len() > SAMPLE
                || rows.len() > 40 && rows[rows.len() - 1].start - rows[0].start > SAMPLE_BYTES
        };
        while !is_enough(&self.sample) && records.read(&mut record, is_plain_comment)? {
            self.sample.push(record.clone());
        }
        let unmarked = || self.sample.iter().filter(|row| !row.is_marked);
        let width = separator::mode(unmarked().map(|row| row.cells.len())).0;
        let numeric = unmarked().filter(|row| row.cell(0).parse::<i64>().is_ok()).count();
        self.has_numeric_ids =
            numeric > 0 && numeric + 1 >= unmarked().count() && numeric * 2 > self.sample.len();
        let (has_numeric_ids, first) = (self.has_numeric_ids, self.sample.first().map(|row| row.line));
        let may_be_header =
            |row: &Record| Some(row.line) == first && row.cell(0)[1..].parse::<i64>().is_err();
        self.sample.retain(|row| {
            !row.is_marked
                || width == 0
                || row.cells.len() == width && (!has_numeric_ids || may_be_header(row))
        });
        Ok(())
    }

    /// Whether a line of the body that starts with `#` or `%` is a comment.
    pub fn is_comment(&self, line: &str) -> bool {
        let (mut records, mut record) = (self.body.over(line, 1), Record::default());
        let fits = records.read(&mut record, |_| false).is_err() || record.cells.len() == self.names.len();
        self.has_numeric_ids
            || !fits
            || is_plain_comment(line) && (self.is_edge_list || self.separator == SPACES)
    }

    fn skip_titles(&mut self, clues: &dyn Clues) {
        let titles = header::titles(&self.sample, self.separator, clues);
        if titles > 0 {
            let line = self.sample[titles].line;
            self.notes.push(
                Note::statement(format_args!("skipped {} above line {line}", counted(titles, "title row")))
                    .advise([Choice::Any("skip_rows")], "sets their number"),
            );
            self.titles = self.sample.drain(..titles).collect();
        }
    }

    fn find_header(&mut self, text: &str, clues: &dyn Clues, options: &Options) -> Result<()> {
        let Some((first, body)) = self.sample.split_first() else { return Ok(()) };
        let unseen = body.last().filter(|_| self.sample.len() > 40).map_or("", |row| &text[row.start..]);
        let verdict = match (self.is_edge_list, options.header) {
            (true, Some(given)) if !options.are_shared || given || !header::names_ends(first, clues) => {
                Verdict::Sure(given)
            }
            (true, _) => {
                match header::of_pairs(first, body, clues, |cell| holds_cell(unseen, cell, self.separator)) {
                    Verdict::Sure(false) if self.separator == b',' && first.counts_columns() => {
                        Verdict::Likely(false)
                    }
                    Verdict::Likely(false)
                        if first.cells.iter().take(2).all(|cell| clues.names_things(cell)) =>
                    {
                        Verdict::Likely(true)
                    }
                    verdict => verdict,
                }
            }
            (false, given) => match (header::of_table(first, body, clues), given) {
                (Verdict::Likely(_), Some(given)) => Verdict::Sure(given),
                (verdict, _) => verdict,
            },
        };
        let cells = listed(&first.cells);
        match verdict {
            Verdict::Likely(true) if self.is_edge_list => {
                self.notes.push(
                    Note::warning(format_args!("the first row ({cells}) is read as a header"))
                        .advise([Choice::Switch("header", false)], "makes it an edge"),
                );
            }
            Verdict::Likely(false) => self.notes.push(
                Note::warning(format_args!("the first row ({cells}) is read as data"))
                    .advise([Choice::Switch("header", true)], "makes it a header"),
            ),
            _ => {}
        }
        if matches!(verdict, Verdict::Sure(true) | Verdict::Likely(true)) {
            self.header = Some(self.sample.remove(0));
            if self.sample.split_first().is_some_and(|(row, body)| header::holds_units(row, body)) {
                self.notes.push(Note::statement(format_args!(
                    "line {} is skipped as a row of units",
                    self.sample.remove(0).line
                )));
            }
        }
        let given = self.header.clone().or_else(|| self.header_in_comment(clues));
        self.has_header = given.is_some();
        self.name_columns(given)
    }

    /// NumPy and SNAP write the names of the columns as the last comment.
    fn header_in_comment(&self, clues: &dyn Clues) -> Option<Record<'a>> {
        let line = self.comments.last()?.trim_start_matches(['#', '%', ' ']);
        let mut record = Record::default();
        Records::new(line, self.separator).read(&mut record, |_| false).ok()?;
        let fits = record.cells.len() == self.sample.first()?.cells.len();
        (fits && (!self.is_edge_list || header::names_ends(&record, clues))).then_some(record)
    }

    pub(super) fn name_by_position(&mut self) {
        let widest = self.sample.iter().map(Record::used).max().unwrap_or(0);
        let (usual, _) = separator::mode(self.sample.iter().map(Record::used));
        // An edge list may give a weight to some edges only; other extra cells mean that an id was split.
        let width = if self.is_edge_list { widest.min(usual.max(3)) } else { widest };
        self.names = (1..=width).map(|number| format!("column {number}")).collect();
    }

    fn name_columns(&mut self, given: Option<Record>) -> Result<()> {
        let widest = self.sample.iter().map(Record::used).max().unwrap_or(0);
        let Some(row) = given else {
            self.name_by_position();
            return Ok(());
        };
        let mut cells: Vec<&str> =
            row.cells[..row.used().max(widest.min(row.cells.len()))].iter().map(|cell| &**cell).collect();
        if row.is_marked && cells[0].len() > 1 {
            cells[0] = &cells[0][1..];
        }
        // R gives its row names no header.
        let has_row_names =
            !self.sample.is_empty() && self.sample.iter().all(|data| data.cells.len() == row.cells.len() + 1);
        if has_row_names && widest > cells.len() && matches!(self.separator, SPACES | b'\t') {
            let names: HashSet<&str> = self.sample.iter().map(|row| row.cell(0)).collect();
            let counts_up =
                self.sample.iter().zip(1..).all(|(row, number)| row.cell(0).parse() == Ok(number as usize));
            if counts_up || !self.is_edge_list && names.len() == self.sample.len() {
                cells.insert(0, "");
            }
        }
        if cells.is_empty() {
            return Err(Error::new("the header is blank").at(row.line));
        }
        let mut taken = HashSet::new();
        let name = |(position, cell): (usize, &&str)| match cell.trim() {
            "" => unused_name(&format!("Unnamed: {position}"), &mut taken),
            cell => unused_name(cell, &mut taken),
        };
        self.names = cells.iter().enumerate().map(name).collect();
        Ok(())
    }
}

/// The header, if any, and the rows of a table of vectors.
pub fn vector_rows(text: &str) -> Result<(Option<Record<'_>>, Records<'_>)> {
    let mut lines = Records::new(text, b',');
    let declared = declared_separator(&mut lines);
    let (start, line) = lines.position();
    let separator = declared.unwrap_or_else(|| separator::guess(&text[start..], false));
    let (mut records, mut rows, mut row) =
        (Records::new(text, separator).starting_at(start, line), Vec::new(), Record::default());
    while rows.len() < 60 && records.read(&mut row, is_plain_comment)? {
        rows.push(row.clone());
    }
    rows.drain(..header::titles(&rows, separator, &()));
    let header = rows.first().is_some_and(header::of_vectors).then(|| rows.remove(0));
    let (at, line) = rows.first().map_or((text.len(), line), |row| (row.start, row.line));
    Ok((header, records.starting_at(at, line)))
}

/// Passes Excel's line `sep=;`.
fn declared_separator(lines: &mut Records) -> Option<u8> {
    let mut ahead = lines.clone();
    let &[separator] = ahead.next_line()?.trim_matches('"').strip_prefix("sep=")?.as_bytes() else {
        return None;
    };
    *lines = ahead;
    Some(separator)
}

fn holds_cell(text: &str, cell: &str, separator: u8) -> bool {
    let is_edge =
        |byte: Option<&u8>| byte.is_none_or(|byte| *byte == separator || b" \t\r\n\"".contains(byte));
    let bytes = text.as_bytes();
    memchr::memmem::find_iter(bytes, cell)
        .any(|at| is_edge(bytes[..at].last()) && is_edge(bytes.get(at + cell.len())))
}
