//! The rows of a text that the roles of its columns are judged on.

use nettention_table::{Cells, Column, Table};

use super::layout::TextTable;
use super::records::Record;
use crate::{Result, SAMPLE};

impl TextTable<'_> {
    /// The first rows, and if there are more, as many from all over the text: the start of a sorted file misleads.
    pub fn sample_table(&self) -> Result<Table> {
        let first =
            &self.sample[..self.sample.len().min(SAMPLE).min(1 + (1 << 22) / self.names.len().max(1))];
        let later = if first.len() == SAMPLE { self.later_rows(&first[SAMPLE - 1]) } else { Vec::new() };
        let column = |(at, name)| {
            Column::cells(name, first.iter().chain(&later).map(|row| row.cell(at)).collect::<Cells>())
        };
        Ok(Table::new(self.names.iter().enumerate().map(column).collect())?)
    }

    /// Lines at even distances. One that does not split like a row may lie within a cell, and is passed over.
    fn later_rows(&self, last: &Record) -> Vec<Record<'_>> {
        let mut rest = self.top.clone().starting_at(last.start, last.line).rest();
        let (step, mut rows) = (rest.len() / SAMPLE, Vec::new());
        while let Some((_, next)) = rest[rest.floor_char_boundary(step)..].split_once('\n') {
            let (mut row, line) = (Record::default(), next.split_once('\n').map_or("", |parts| parts.0));
            let is_row = self.top.over(line, 1).read(&mut row, |_| true).unwrap_or(false)
                && row.cells.len() == self.names.len();
            rows.extend(
                (is_row && self.header.as_ref().is_none_or(|header| header.cells != row.cells))
                    .then_some(row),
            );
            rest = next;
        }
        rows.truncate(SAMPLE);
        rows
    }
}
