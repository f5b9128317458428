//! A first row that gives the size of an edge list.

use nettention_events::notes::{Choice, Note};

use super::layout::TextTable;
use super::records::{Record, is_plain_comment};

impl TextTable<'_> {
    /// The number of lines from `row` on that are neither blank nor comments.
    pub fn rows_from(&self, row: &Record) -> usize {
        let mut records = self.body.clone().starting_at(row.start, row.line);
        let is_row =
            |line: &&str| !(line.trim().is_empty() || line.starts_with(['#', '%']) && is_plain_comment(line));
        std::iter::from_fn(|| records.next_line()).filter(is_row).count()
    }

    /// Passes a row such as `7 9`: the number of nodes, which no id exceeds, and that of the rows below.
    pub fn skip_counts(&mut self) {
        let mut first = Record::default();
        let has_row = self.top.clone().read(&mut first, is_plain_comment).unwrap_or(false);
        let below =
            &self.sample[usize::from(self.sample.first().is_some_and(|row| row.line == first.line))..];
        let numbers: Option<Vec<usize>> =
            first.cells[..first.used()].iter().map(|cell| cell.parse().ok()).collect();
        let Some(numbers) = numbers.filter(|_| has_row && self.header.is_none() && below.len() >= 4) else {
            return;
        };
        let (nodes, edges) = match numbers[..] {
            [edges] => (usize::MAX, edges),
            [a, b] if a.min(b) >= below.len() || b >= below.len() => (a, b),
            [edges, nodes] => (nodes, edges),
            [rows, columns, edges] if rows == columns => (rows, edges),
            _ => return,
        };
        let ids =
            || below.iter().flat_map(|row| [row.cell(0), row.cell(1)]).map(|id| id.parse::<usize>().ok());
        let is_plausible = edges >= below.len() && ids().all(|id| id.is_none_or(|id| id <= nodes));
        if !is_plausible || self.rows_from(&below[0]) != edges {
            return;
        }
        let (start, line) = (below[0].start, below[0].line);
        let is_like_a_row = first.used() > 1 && below.iter().all(|row| row.used() == first.used());
        if is_like_a_row && numbers.iter().all(|&number| ids().any(|id| id == Some(number))) {
            let note = Note::warning(
                "the first row is read as an edge, but could give the numbers of nodes and edges",
            );
            self.notes.push(note.advise([Choice::Number("skip_rows", line - 1)], "leaves it out"));
            return;
        }
        let note =
            Note::statement(format_args!("line {} gives the size of the graph, and is no edge", first.line));
        self.notes = vec![note.advise([Choice::Number("skip_rows", 0)], "keeps it")];
        self.sample.retain(|row| row.line >= line);
        self.body = self.body.clone().starting_at(start, line);
        self.is_counted = true;
        self.name_by_position();
    }
}
