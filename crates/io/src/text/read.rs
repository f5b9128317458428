//! Reading all rows of delimited text, as edges or as a table.

use nettention_encoding::{Cells, Column, Number, Table};
use nettention_graph::Ids;

use super::layout::{Role, Shape};
use super::records::{Record, Records, SPACES};
use crate::draft::Draft;
use crate::edges::EdgeReader;
use crate::error::{counted, refuse, shown};
use crate::join::is_total;
use crate::sheet::Sheet;
use crate::{EdgeColumns, Error, ReadOptions, Result, limits};

/// How far from the end of a file its footer may start.
const FOOT_BYTES: usize = 4096;

/// The rows of data, without repeated headers and a footer.
struct Rows<'a, 'b> {
    shape: &'b Shape<'a>,
    records: Records<'a>,
    /// The header, if it has words. One such as `0,1` comes again as data.
    header: Option<&'b Record<'a>>,
    headers: usize,
    notes: Vec<String>,
}

impl<'a, 'b> Rows<'a, 'b> {
    fn of(shape: &'b Shape<'a>) -> Self {
        let has_words = |header: &&Record| header.cells.iter().any(|cell| cell.contains(char::is_alphabetic));
        let header = shape.header.as_ref().filter(has_words);
        Self { shape, records: shape.body.clone(), header, headers: 0, notes: Vec::new() }
    }

    /// Reads the next row; false at the end.
    #[inline]
    fn read(&mut self, row: &mut Record<'a>) -> Result<bool> {
        let shape = self.shape;
        while self.records.read(row, |line| shape.is_comment(line))? {
            if self.header.is_some_and(|header| header.cells == row.cells) {
                self.headers += 1;
            } else if self.records.rest().len() < FOOT_BYTES && shape.is_foot(row, self.records.clone()) {
                self.notes.push(format!("line {} is skipped as a footer", row.line));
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
    fn finish(mut self) -> Vec<String> {
        if self.headers > 0 {
            self.notes.push(format!("skipped {}", counted(self.headers, "repeated header")));
        }
        self.notes
    }
}

impl<'a> Shape<'a> {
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

    /// Whether it is a square table whose rows and columns name the same nodes.
    fn is_adjacency_matrix(&self) -> bool {
        let mut rows = self.header.iter().chain(&self.sample);
        let Some(top) = rows.next() else { return false };
        let holds_numbers =
            |row: &Record| row.cells[1..].iter().all(|cell| cell.is_empty() || Number::parse(cell).is_some());
        top.cells.len() > 3
            && rows.clone().count() >= 3
            && rows.zip(1..).all(|(row, at)| row.cell(0) == top.cell(at) && holds_numbers(row))
    }
}

fn too_many_cells(row: &Record, expected: usize) -> Error {
    let (found, last) = (row.used(), shown(row.cell(row.used() - 1)));
    Error::new(format_args!(
        "{found} cells where {expected} are expected, ending in {last}; a cell that holds the separator needs quotes"
    ))
}

pub(crate) fn edges(text: &str, options: &ReadOptions, draft: &mut Draft) -> Result<()> {
    Shape::of(text, Role::Edges, options)?.edges(options, draft)
}

pub(crate) fn sheet(name: &str, text: &str, ids: &Ids, options: &ReadOptions) -> Result<Sheet> {
    Shape::of(text, Role::Nodes(ids), options)?.sheet(name)
}

impl Shape<'_> {
    pub(super) fn edges(&self, options: &ReadOptions, draft: &mut Draft) -> Result<()> {
        self.notes.iter().for_each(|note| draft.note(note));
        if self.sample.is_empty() {
            return Ok(());
        }
        let is_number = |cell: &str| Number::parse(cell).is_some();
        let is_square = self.names.len() > 4 && self.names.len() == self.sample.len() && !self.has_header;
        if options.source.is_none()
            && (self.is_adjacency_matrix()
                || is_square && self.sample[0].cells.iter().all(|cell| is_number(cell)))
        {
            refuse!(
                "this looks like an adjacency matrix; save it as an edge list, or name the two ends with --source and --target"
            );
        }
        let (sample, mut notes) = (self.sample_table()?, Vec::new());
        let columns = EdgeColumns::choose(&sample, self.has_header, options, &mut notes)?;
        let mut reader = EdgeReader::new(&sample, columns, Some(self.separator), options);
        let declares = |word: &str| {
            self.comments
                .first()
                .is_some_and(|line| line.split([' ', '%', '#']).any(|found| found.eq_ignore_ascii_case(word)))
        };
        draft.is_undirected = declares("sym") || declares("undirected") || declares("bip");
        if declares("bip") {
            reader.prefixes = Some(["left:", "right:"]);
            notes.push("its two sides are numbered apart, so their ids start with left: and right:".into());
        }
        // Without a header, a rare third cell that is no weight is a piece of an id.
        let is_rare =
            |at: usize| self.sample.iter().filter(|row| row.used() > at).count() * 2 <= self.sample.len();
        let is_pairs = !self.has_header
            && self.names.len() == 3
            && columns.weight.is_none()
            && !options.unweighted
            && is_rare(2);
        let EdgeColumns { source, target, weight } = columns;
        let is_plain = (self.names.len(), source, target) == (2, 0, 1) && reader.prefixes.is_none();
        let (mut rows, mut row) = (Rows::of(self), Record::default());
        loop {
            while is_plain && let Some(pair) = rows.records.read_numbers() {
                reader.add_numbers(&mut draft.builder, pair)?;
            }
            if !rows.read(&mut row)? {
                break;
            }
            if is_pairs && row.used() > 2 {
                return Err(too_many_cells(&row, 2).at(row.line));
            }
            let weight = weight.map(|at| row.cell(at));
            let added = reader.add(&mut draft.builder, row.cell(source), row.cell(target), weight);
            added.map_err(|error| error.at(row.line))?;
        }
        notes.extend(rows.finish());
        notes.iter().for_each(|note| draft.note(note));
        reader.finish(draft)
    }

    pub(super) fn sheet(&self, name: &str) -> Result<Sheet> {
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
            notes.push(format!(
                "{} with too few cells, first in line {line}; the last cells count as blank",
                counted(short.len(), "row")
            ));
        }
        let columns =
            self.names.iter().zip(columns).map(|(name, cells)| Column::cells(name, cells)).collect();
        let table = Table::new(columns)?.separated_by(self.separator);
        Ok(Sheet { lines, notes: [self.notes.clone(), notes].concat(), ..Sheet::new(name, table) })
    }
}
