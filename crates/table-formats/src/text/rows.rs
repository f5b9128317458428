//! Reading all rows of delimited text.

use nettention_events::notes::Note;
use nettention_events::{counted, refuse, shown};
use nettention_table::{Cells, Column, Number, Table};

use super::dialect::{has_double_colons, without_double_colons};
use super::layout::TextTable;
use super::records::{Record, Records, SPACES};
use crate::{Clues, Error, Options, Result, StatedTable, is_total, limits};

/// How far from the end of a file its footer may start.
const FOOT_BYTES: usize = 4096;

/// The rows of data, without repeated headers and a footer.
pub struct Rows<'a, 'b> {
    shape: &'b TextTable<'a>,
    pub records: Records<'a>,
    /// The header, if it has words. One such as `0,1` comes again as data.
    header: Option<&'b Record<'a>>,
    headers: usize,
    notes: Vec<Note>,
}

impl<'a, 'b> Rows<'a, 'b> {
    pub fn of(shape: &'b TextTable<'a>) -> Self {
        let has_words = |header: &&Record| header.cells.iter().any(|cell| cell.contains(char::is_alphabetic));
        let header = shape.header.as_ref().filter(has_words);
        Self { shape, records: shape.body.clone(), header, headers: 0, notes: Vec::new() }
    }

    /// Reads the next row; false at the end.
    #[inline]
    pub fn read(&mut self, row: &mut Record<'a>) -> Result<bool> {
        let shape = self.shape;
        while self.records.read(row, |line| shape.is_comment(line))? {
            if self.header.is_some_and(|header| header.cells == row.cells) {
                self.headers += 1;
            } else if self.records.rest().len() < FOOT_BYTES && shape.is_foot(row, self.records.clone()) {
                self.notes.push(Note::statement(format_args!("line {} is skipped as a footer", row.line)));
            } else {
                if row.cells.len() != shape.names.len() {
                    shape.check_width(row).map_err(|error| error.at(row.line))?;
                }
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Notes on the rows left out.
    pub fn finish(mut self) -> Vec<Note> {
        if self.headers > 0 {
            self.notes
                .push(Note::statement(format_args!("skipped {}", counted(self.headers, "repeated header"))));
        }
        self.notes
    }
}

impl<'a> TextTable<'a> {
    /// Whether `row` and all rows `below` it are remarks or an edge list's totals.
    fn is_foot(&self, row: &Record<'a>, mut below: Records<'a>) -> bool {
        let is_sum = |cell: &str| cell.is_empty() || Number::parse(cell).is_some();
        let mut row = row.clone();
        while self.is_remark(&row) || self.is_edge_list && is_total(row.cell(0)) && is_sum(row.cell(1)) {
            match below.read(&mut row, |line| self.is_comment(line)) {
                Ok(true) => {}
                outcome => return outcome.is_ok(),
            }
        }
        false
    }

    /// A row such as `(12 rows)` or `Source: our survey`.
    fn is_remark(&self, row: &Record) -> bool {
        let has_spaced_ids =
            || self.sample.iter().any(|other| other.used() > 1 && other.cell(0).contains(' '));
        self.names.len() > 1
            && row.used() == 1
            && row.cell(0).contains(' ')
            && (!has_spaced_ids() || row.cell(0).contains(": ") || row.cell(0).starts_with('('))
            && row.cell(0).contains(char::is_alphabetic)
    }

    fn check_width(&self, row: &Record) -> Result<()> {
        let width = self.names.len();
        if row.used() > width {
            return Err(too_many_cells(row, width));
        }
        if width > 1 && row.cells.len() == 1 && row.cell(0).contains([',', ';', '\t', '|', ' ']) {
            let separator = if self.separator == SPACES {
                "spaces".into()
            } else {
                format!("{:?}", char::from(self.separator))
            };
            refuse!("{} is not separated by {separator} like the other rows", shown(row.cell(0)));
        }
        Ok(())
    }
}

pub fn too_many_cells(row: &Record, expected: usize) -> Error {
    let (found, last) = (row.used(), shown(row.cell(row.used() - 1)));
    Error::new(format_args!(
        "{found} cells where {expected} are expected, ending in {last}; a cell that holds the separator needs quotes"
    ))
}

pub fn table(text: &str, clues: &dyn Clues, options: &Options) -> Result<StatedTable> {
    let text = without_double_colons(text.into(), has_double_colons(text, false, options));
    TextTable::of(&text, clues, options)?.table()
}

impl TextTable<'_> {
    pub fn table(&self) -> Result<StatedTable> {
        let text = self.body.rest();
        if self.names.is_empty() {
            return Err(Error::new("the table is empty"));
        }
        let (mut columns, mut lines, mut short) =
            (vec![Cells::default(); self.names.len()], Vec::new(), Vec::new());
        limits::check_cells(
            memchr::memchr_iter(b'\n', text.as_bytes()).count().min(text.len() / 2),
            columns.len(),
            text.len(),
        )?;
        let (mut rows, mut row) = (Rows::of(self), Record::default());
        while rows.read(&mut row)? {
            columns.iter_mut().enumerate().for_each(|(at, cells)| cells.push(row.cell(at)));
            lines.push(row.line);
            short.extend((row.cells.len() < columns.len()).then_some(row.line));
        }
        let mut notes = rows.finish();
        if let Some(line) = short.first() {
            notes.push(Note::warning(format_args!(
                "{} with too few cells, first in line {line}; the last cells count as blank",
                counted(short.len(), "row")
            )));
        }
        let columns =
            self.names.iter().zip(columns).map(|(name, cells)| Column::cells(name, cells)).collect();
        let table = Table::new(columns)?.separated_by(self.separator);
        Ok(StatedTable { lines, notes: [self.notes.clone(), notes].concat(), ..StatedTable::new(table) })
    }
}
