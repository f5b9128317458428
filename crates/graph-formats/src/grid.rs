//! A matrix in delimited text, with or without labels for its rows and columns.

use nettention_events::{refusal, shown};
use nettention_graph::Ids;
use nettention_table::{DecimalMark, Number, is_missing};
use nettention_table_formats::is_total;
use nettention_table_formats::text::{Record, TextTable, too_many_cells};

use crate::content::{Naming, StatedGraph};
use crate::{Options, Result};

/// Delimited text, seen as a matrix.
pub struct Grid<'a> {
    text: &'a TextTable<'a>,
    /// The first row, if it holds no values.
    pub column_labels: Option<Vec<&'a str>>,
    /// Whether the first column holds no values.
    pub has_row_labels: bool,
    /// Whether the cell above the labels of the rows is blank.
    pub has_corner: bool,
    /// The number of columns of values.
    pub width: usize,
    /// The first rows of values.
    pub rows: Vec<&'a Record<'a>>,
}

impl<'a> Grid<'a> {
    /// Tells labels from values.
    pub fn of(text: &'a TextTable<'a>) -> Self {
        let mut rows: Vec<&Record> = text.header.iter().chain(&text.sample).collect();
        let is_word = |cell: &str| !is_missing(cell) && Number::parse(cell).is_none();
        let holds_labels = |top: &Record| {
            let later = || top.cells.iter().skip(1);
            let are_distinct = Ids::from_distinct(later()).is_ok() && top.cells.len() > 3;
            later().any(|cell| is_word(cell))
                || are_distinct
                    && (top.cell(0).is_empty()
                        || is_word(top.cell(0))
                        || top.counts_columns() && rows.len() > top.cells.len())
        };
        let top = rows
            .first()
            .is_some_and(|top| text.header.is_some() || holds_labels(top))
            .then(|| rows.remove(0));
        let widest = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let has_corner = top.is_some_and(|top| top.cell(0).is_empty() || top.cells.len() + 1 == widest);
        let has_row_labels = has_corner
            || rows.first().is_some_and(|row| is_word(row.cell(0)))
            || top.is_some_and(|top| {
                top.used() != rows.len() && Ids::from_distinct(rows.iter().map(|row| row.cell(0))).is_ok()
            });
        let column_labels = top.map(|top| {
            let corner = usize::from(has_row_labels && top.cells.len() + 1 != widest);
            Vec::from_iter(top.cells[..top.used()].iter().skip(corner).map(|cell| &**cell))
        });
        let width =
            column_labels.as_ref().map_or(widest.saturating_sub(usize::from(has_row_labels)), Vec::len);
        Self { text, column_labels, has_row_labels, has_corner, width, rows }
    }

    /// The cells after the label.
    pub fn values<'r>(&self, row: &'r Record) -> impl Iterator<Item = &'r str> + use<'r> {
        let cells: &'r [std::borrow::Cow<'r, str>] = &row.cells;
        cells.iter().skip(usize::from(self.has_row_labels)).map(|cell| &**cell)
    }

    /// The number of rows of values in the whole text.
    pub fn row_count(&self) -> usize {
        self.rows.first().map_or(0, |first| self.text.rows_from(first))
    }

    /// Rows and columns are the same nodes if most of their labels agree, or if a square has labels on one side at most.
    pub fn graph(&self, options: &Options) -> Result<StatedGraph> {
        let (labels, mut entries) = self.entries(options)?;
        let numbered = |count: usize| {
            Vec::from_iter((0..count).map(|at| (at + options.count_from.unwrap_or(0)).to_string()))
        };
        let row_count = labels.len();
        let of_rows = self.has_row_labels.then_some(labels);
        let of_columns = self
            .column_labels
            .as_ref()
            .map(|labels| Vec::from_iter(labels.iter().map(|&label| label.to_owned())));
        let are_same = match (&of_rows, &of_columns) {
            (Some(rows), Some(columns)) => {
                let (known, is_named) =
                    (Ids::from_distinct(columns)?, rows.iter().any(|label| Number::parse(label).is_none()));
                let shared = rows.iter().filter(|label| known.index(label).is_some()).count();
                shared == row_count.max(self.width) || is_named && shared * 2 >= row_count.min(self.width)
            }
            _ => row_count == self.width,
        };
        let two_mode = options.two_mode.unwrap_or(!are_same);
        let mut graph = StatedGraph::default();
        let is_bare = !two_mode && of_rows.is_none() && of_columns.is_none();
        if is_bare {
            (graph.nodes, graph.naming) = (Ids::numbered(row_count.max(self.width)), Naming::Positions);
        } else {
            let borrowed =
                |other: &Option<Vec<String>>| other.clone().filter(|_| !two_mode && row_count == self.width);
            let rows =
                of_rows.clone().or_else(|| borrowed(&of_columns)).unwrap_or_else(|| numbered(row_count));
            let columns = of_columns.or_else(|| borrowed(&of_rows)).unwrap_or_else(|| numbered(self.width));
            let mut nodes = |kind: &str, ids: Vec<String>| -> Result<Vec<u32>> {
                ids.iter()
                    .map(
                        |id| if two_mode { graph.node_of_kind(kind, id) } else { Ok(graph.nodes.insert(id)) },
                    )
                    .collect()
            };
            let (rows, columns) = (nodes("row", rows)?, nodes("column", columns)?);
            entries
                .iter_mut()
                .for_each(|entry| *entry = (rows[entry.0 as usize], columns[entry.1 as usize], entry.2));
        }
        let mut turned = Vec::from_iter(entries.iter().map(|&(row, column, value)| (column, row, value)));
        [&mut entries, &mut turned]
            .into_iter()
            .for_each(|entries| entries.sort_by_key(|entry| (entry.0, entry.1)));
        if entries == turned {
            entries.retain(|entry| entry.0 <= entry.1);
            graph.directed = Some(false);
        }
        graph.edges = entries;
        Ok(graph)
    }

    /// The first cell of each row, and the values other than zero.
    #[expect(clippy::type_complexity)]
    fn entries(&self, options: &Options) -> Result<(Vec<String>, Vec<(u32, u32, f32)>)> {
        let (mut labels, mut entries, mut row) = (Vec::new(), Vec::new(), Record::default());
        let Some(first) = self.rows.first() else { return Ok((labels, entries)) };
        let mut records = self.text.body.clone().starting_at(first.start, first.line);
        let is_sum =
            |column: usize| self.column_labels.as_ref().is_some_and(|labels| is_total(labels[column]));
        if (0..self.width).any(is_sum) {
            return Err(refusal!("a column of totals is no node; leave it out of the matrix"));
        }
        while records.read(&mut row, |line| line.starts_with('#'))? {
            let expected = self.width + usize::from(self.has_row_labels);
            if row.used() > expected {
                return Err(too_many_cells(&row, expected).at(row.line));
            }
            if self.has_row_labels && is_total(row.cell(0)) {
                continue;
            }
            for (cell, column) in
                self.values(&row).zip(0..).filter(|(cell, _)| *cell != "0" && !is_missing(cell))
            {
                let value = |number: Number| {
                    number.value(options.decimal.or(number.mark()).or(Some(DecimalMark::Point)))
                };
                match Number::parse(cell).and_then(value) {
                    Some(0.0) => {}
                    Some(value) => entries.push((labels.len() as u32, column, value as f32)),
                    None => return Err(refusal!("{} in a matrix is not a number", shown(cell)).at(row.line)),
                }
            }
            labels.push(row.cell(0).to_owned());
        }
        Ok((labels, entries))
    }
}
