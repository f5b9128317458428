//! Telling title rows, the header and data apart.

use std::collections::{HashMap, HashSet};

use nettention_table::{Number, is_date, is_key_name, is_missing};

use super::records::{Record, SPACES};
use super::separator::mode;
use crate::Clues;

const MOST_TITLES: usize = 30;

/// Whether a row is a header, and whether its file proves it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Sure(bool),
    Likely(bool),
}

fn is_value(cell: &str) -> bool {
    Number::parse(cell).is_some_and(|_| !cell.starts_with(char::is_alphabetic)) || is_date(cell)
}

pub(super) fn names_ends(row: &Record, clues: &dyn Clues) -> bool {
    clues.named_pair(&mut row.cells.iter().map(|cell| &**cell)).is_some()
}

fn column_holds_values(body: &[Record], column: usize) -> bool {
    let cells = || body.iter().take(200).map(|row| row.cell(column)).filter(|cell| !is_missing(cell));
    cells().next().is_some() && cells().filter(|cell| !is_value(cell)).count() * 10 <= cells().count()
}

/// Whether `row` has a word above a column of numbers or dates.
fn has_word_over_values(row: &Record, body: &[Record]) -> bool {
    let is_word = |column: usize| !is_missing(row.cell(column)) && !is_value(row.cell(column));
    (0..row.cells.len().min(256)).any(|column| is_word(column) && column_holds_values(body, column))
}

fn recurs(cell: &str, body: &[Record]) -> bool {
    !cell.is_empty() && body.iter().any(|row| row.cells.iter().take(8).any(|other| other == cell))
}

/// The number of rows above the header, or above the data where there is none.
pub(super) fn titles(rows: &[Record], separator: u8, clues: &dyn Clues) -> usize {
    let is_edge_list = clues.holds_pairs();
    if is_edge_list
        && let Some(at) = rows.iter().take(MOST_TITLES).position(|row| names_ends(row, clues))
        && (at == 0 || !rows[at].cells.iter().any(|cell| recurs(cell, &rows[at + 1..])))
    {
        return at;
    }
    let later = || rows[rows.len() / 2..].iter();
    let (width, filled) = (mode(later().map(|row| row.cells.len())).0, mode(later().map(Record::filled)).0);
    let is_lone = |row: &Record| filled >= 2 && row.filled() == 1 && !(width == 2 && row.cell(0).is_empty());
    let is_odd = |row: &Record| is_lone(row) || row.cells.len() != width || row.filled() * 2 <= filled;
    let lone = rows.iter().take(MOST_TITLES).take_while(|row| is_lone(row)).count();
    let odd = rows.iter().take(MOST_TITLES).take_while(|row| is_odd(row)).count();
    if odd == lone || odd + 1 >= rows.len() {
        return lone.min(rows.len().saturating_sub(1));
    }
    let (last, next, body) = (&rows[odd - 1], &rows[odd], &rows[odd + 1..]);
    let follows_gap = next.line > last.line + 1 && body[0].line == next.line + 1;
    let is_words = !next.cells.iter().any(|cell| is_value(cell));
    let is_sentence = |row: &Record| is_lone(row) || row.cells.len() > width && !is_value(row.cell(width));
    let is_header = has_word_over_values(next, body)
        || is_words && (follows_gap || !is_edge_list && is_key_name(next.cell(0)));
    if is_header || is_edge_list && separator == SPACES && rows[..odd].iter().all(is_sentence) {
        odd
    } else {
        lone
    }
}

/// Whether the row under a header only gives units, as in `-,-,kg`, `,,$` or `[id],[years]`.
pub(super) fn holds_units(row: &Record, body: &[Record]) -> bool {
    let is_unit = |cell: &str| {
        matches!(cell.as_bytes(), [b'[', .., b']'] | [b'(', .., b')']) || ["-", "–", "—"].contains(&cell)
    };
    let fits = |column: usize| match row.cell(column) {
        cell if cell.is_empty() || is_unit(cell) => true,
        cell => !is_value(cell) && column_holds_values(body, column),
    };
    let starts_blank = row.cell(0).is_empty()
        && row.cells.iter().any(|cell| !is_missing(cell))
        && !body.iter().any(|other| other.cell(0).is_empty());
    (is_unit(row.cell(0)) || starts_blank)
        && !body.is_empty()
        && !body.iter().any(|other| is_unit(other.cell(0)) || is_unit(other.cell(1)))
        && (1..row.cells.len().min(256)).all(fits)
}

/// `in_file` tells whether a cell occurs again beyond `body`.
pub(super) fn of_pairs(
    first: &Record,
    body: &[Record],
    clues: &dyn Clues,
    in_file: impl Fn(&str) -> bool,
) -> Verdict {
    let ends = [first.cell(0), first.cell(1)];
    let comes_again = || ends.iter().any(|end| recurs(end, body) || !end.is_empty() && in_file(end));
    let is_repeated = body.iter().any(|row| row.cells == first.cells);
    if names_ends(first, clues)
        && (is_repeated || !looks_like_the_rest(first, body) || !comes_again() && !has_siblings(first, body))
    {
        return Verdict::Sure(true);
    }
    // A node may be called "source", but hardly beside "target" in the first row.
    if let Some((source, _)) = clues.named_pair(&mut first.cells.iter().map(|cell| &**cell))
        && clues.is_heading(first.cell(source))
        && !first.cells.iter().any(|cell| is_value(cell))
    {
        return Verdict::Likely(true);
    }
    if first.counts_columns()
        && !body.is_empty()
        && (first.cell(0).is_empty() || !column_holds_values(body, 0))
    {
        return Verdict::Sure(true);
    }
    if ends.iter().all(|end| is_value(end)) {
        return Verdict::Sure(false);
    }
    if has_word_over_values(first, body)
        && !first.cells.iter().any(|cell| is_value(cell))
        && (is_repeated || !comes_again())
    {
        return Verdict::Sure(true);
    }
    if comes_again() || first.cells.iter().any(|cell| is_value(cell)) {
        return Verdict::Sure(false);
    }
    if first.cells.iter().any(|cell| clues.is_heading(cell)) || first.cell(0).is_empty() {
        return Verdict::Sure(true);
    }
    if body.is_empty() {
        return Verdict::Sure(false);
    }
    let mut degrees = HashMap::new();
    body.iter()
        .flat_map(|row| [row.cell(0), row.cell(1)])
        .for_each(|id| *degrees.entry(id).or_insert(0) += 1);
    let has_lone_pairs = body.iter().any(|row| degrees[row.cell(0)] == 1 && degrees[row.cell(1)] == 1);
    let is_letters = matches!(
        ends,
        ["u", "v"] | ["i", "j"] | ["x", "y"] | ["a", "b"] | ["A", "B"] | ["V1", "V2"] | ["X1", "X2"]
    );
    let is_apart =
        body.len() >= 3 && !looks_like_the_rest(first, body) || body.len() >= 50 && !has_lone_pairs;
    Verdict::Likely(
        !has_siblings(first, body)
            && (is_apart || is_letters && body.iter().any(|row| row.cell(0).len() > 1)),
    )
}

/// Whether later ids differ from the first only in their digits, as `user7` does from `user1`.
fn has_siblings(first: &Record, body: &[Record]) -> bool {
    let stem = |cell: &str| cell.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
    let wanted = stem(first.cell(0));
    wanted != first.cell(0) && body.iter().take(200).any(|row| stem(row.cell(0)) == wanted)
}

/// Whether the first two cells are made of the same kinds of characters as some ids below them.
fn looks_like_the_rest(first: &Record, body: &[Record]) -> bool {
    let kinds = |cell: &str| {
        let tests: [fn(char) -> bool; 4] =
            [char::is_uppercase, char::is_lowercase, char::is_numeric, |c| !c.is_alphanumeric()];
        tests.map(|test| cell.contains(test))
    };
    let known: HashSet<_> = body.iter().flat_map(|row| [kinds(row.cell(0)), kinds(row.cell(1))]).collect();
    (0..2).any(|column| known.contains(&kinds(first.cell(column))))
}

pub(super) fn of_table(first: &Record, body: &[Record], clues: &dyn Clues) -> Verdict {
    let columns = 0..first.cells.len().min(256);
    let in_column = |column: usize| body.iter().any(|row| row.cell(column) == first.cell(column));
    let is_id = |cell: &str| clues.is_id(cell);
    let is_key = |column: usize| {
        let found: HashSet<&str> =
            body.iter().map(|row| row.cell(column)).filter(|cell| is_id(cell)).collect();
        found.len() * 2 >= body.len()
    };
    let names_key = first
        .cells
        .iter()
        .any(|cell| is_key_name(cell) && !cell.is_empty() && !is_id(cell) && !recurs(cell, body));
    if first.counts_columns() && (first.cells.len() > 3 || in_column(0) || !is_id(first.cell(0))) || names_key
    {
        return Verdict::Sure(true);
    }
    if is_id(first.cell(0)) && !in_column(0) && is_key(0) {
        return Verdict::Sure(false);
    }
    if has_word_over_values(first, body) || first.cell(0).is_empty() || clues.is_heading(first.cell(0)) {
        return Verdict::Sure(true);
    }
    if columns.clone().any(|column| is_id(first.cell(column)) && !in_column(column) && is_key(column)) {
        return Verdict::Sure(false);
    }
    let is_data = |column: usize| match first.cell(column) {
        "" => false,
        cell if is_value(cell) => column == 0 || cell.len() != 4 && cell != (column - 1).to_string(),
        _ => in_column(column),
    };
    if columns.into_iter().any(is_data) { Verdict::Likely(false) } else { Verdict::Likely(true) }
}

/// A row of vectors has one cell at most that is no number, and its numbers do not count up.
pub(super) fn of_vectors(first: &Record) -> bool {
    let words = first.cells[..first.used()].iter().filter(|cell| Number::parse(cell).is_none()).count();
    let counts_from = |start: usize| {
        first.cells[1..first.used()].iter().zip(start..).all(|(cell, number)| cell.parse() == Ok(number))
    };
    words > 1 || first.counts_columns() || words == 1 && (0..2).any(counts_from)
}
