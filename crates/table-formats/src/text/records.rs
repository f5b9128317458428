//! Splitting delimited text into rows of cells.

use std::borrow::Cow;

use nettention_events::refuse;

use crate::limits::{COLUMNS, ROW_BYTES};
use crate::spreadsheet::is_escaped;
use crate::{Error, Result};

/// The separator that stands for any run of spaces and tabs.
pub const SPACES: u8 = b' ';

/// One row.
#[derive(Clone, Debug, Default)]
pub struct Record<'a> {
    pub cells: Vec<Cow<'a, str>>,
    /// Its first line, from 1.
    pub line: usize,
    /// The position of its first byte.
    pub start: usize,
    /// Whether it starts with `#` or `%`, outside quotes.
    pub is_marked: bool,
}

impl Record<'_> {
    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// `0,1,2`, as pandas names the columns of an array.
    pub fn counts_columns(&self) -> bool {
        let cells = self.cells.iter().skip(usize::from(self.cell(0).is_empty()));
        self.filled() >= 2 && cells.zip(0..).all(|(cell, number)| cell.parse() == Ok(number as usize))
    }

    /// The number of cells up to the last filled one.
    #[inline]
    pub fn used(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}

/// The number of up to eight digits that `bytes` start with, and the rest. None if it has a leading zero.
#[inline(always)]
pub fn leading_number(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (mut value, mut digits) = (0, 0);
    for digit in bytes.iter().take(8).map(|byte| byte.wrapping_sub(b'0')).take_while(|&digit| digit < 10) {
        (value, digits) = (10 * value + usize::from(digit), digits + 1);
    }
    (digits == 1 || digits > 1 && bytes[0] != b'0').then(|| (value, &bytes[digits..]))
}

/// Unlike a plain CSV parser, it splits at runs of spaces, finds quotes after a space, keeps a stray quote as text
/// and refuses one that never closes. Cells lose the spaces around them unless they are quoted.
#[derive(Clone)]
pub struct Records<'a> {
    text: &'a str,
    at: usize,
    line: usize,
    separator: u8,
    /// Another byte that ends a cell: the tab if spaces separate, and else the separator again.
    twin: u8,
    pub dialect: Dialect,
}

#[derive(Clone, Copy, Default)]
pub struct Dialect {
    /// If so, a third cell in braces or a comment after spaces runs to the end of its line, as in NetworkX.
    pub is_edge_list: bool,
    /// Whether a cell in parentheses may hold the separator.
    pub has_tuples: bool,
    /// Whether a backslash escapes the next character of a quoted cell.
    pub has_escapes: bool,
}

impl<'a> Records<'a> {
    /// `separator` is ASCII.
    pub fn new(text: &'a str, separator: u8) -> Self {
        let twin = if separator == SPACES { b'\t' } else { separator };
        Self { text, at: 0, line: 1, separator, twin, dialect: Dialect::default() }
    }

    /// Splits another text alike, which starts in `line`.
    pub fn over(&self, text: &'a str, line: usize) -> Self {
        Self { text, at: 0, line, ..*self }
    }

    pub fn starting_at(self, at: usize, line: usize) -> Self {
        Self { at, line, ..self }
    }

    /// The position and the line of what comes next.
    pub fn position(&self) -> (usize, usize) {
        (self.at, self.line)
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The rest of the line, unsplit.
    pub fn next_line(&mut self) -> Option<&'a str> {
        let (start, end) = (self.at, self.line_end());
        self.at = end;
        self.end_line();
        (start < self.text.len()).then(|| &self.text[start..end])
    }

    /// Reads the next row that is not blank; false at the end. Rules, and lines that `is_comment` accepts,
    /// are passed over.
    #[inline]
    pub fn read(&mut self, record: &mut Record<'a>, is_comment: impl Fn(&str) -> bool) -> Result<bool> {
        while self.at < self.text.len() {
            (record.start, record.line) = (self.at, self.line);
            self.skip_padding();
            record.is_marked = matches!(self.peek(), Some(b'#' | b'%'));
            if record.is_marked && is_comment(&self.text[self.at..self.line_end()]) || self.is_at_rule() {
                self.next_line();
                continue;
            }
            self.split(&mut record.cells).map_err(|error| error.at(record.line))?;
            if self.at - record.start > ROW_BYTES {
                let problem = format!("the row is longer than the limit of {} MiB", ROW_BYTES >> 20);
                return Err(Error::new(problem).at(record.line));
            }
            if record.cells.iter().any(|cell| !cell.is_empty()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Hands over the next rows that are two plain numbers and nothing else, as in most large edge lists. Another
    /// thread reads on meanwhile.
    pub fn read_pairs(&mut self, mut take: impl FnMut(&[[usize; 2]]) -> Result<()>) -> Result<()> {
        const BATCH: usize = 1 << 15;
        let mut fill = |pairs: &mut Vec<_>| {
            pairs.clear();
            pairs.extend(std::iter::from_fn(|| self.read_numbers()).take(BATCH));
        };
        let (mut pairs, mut next) = (Vec::new(), Vec::new());
        fill(&mut pairs);
        while pairs.len() == BATCH {
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| fill(&mut next));
                take(&pairs)
            })?;
            std::mem::swap(&mut pairs, &mut next);
        }
        take(&pairs)
    }

    #[inline]
    fn read_numbers(&mut self) -> Option<[usize; 2]> {
        let (first, rest) = leading_number(&self.text.as_bytes()[self.at..])?;
        let (_, rest) = rest.split_first().filter(|found| [self.separator, self.twin].contains(found.0))?;
        let (second, [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..]) = leading_number(rest)? else {
            return None;
        };
        (self.at, self.line) = (self.text.len() - rest.len(), self.line + 1);
        Some([first, second])
    }

    #[inline]
    fn split(&mut self, cells: &mut Vec<Cow<'a, str>>) -> Result<()> {
        cells.clear();
        loop {
            let cell = match self.peek() {
                Some(b'"') if self.dialect.has_escapes => self.escaped()?,
                Some(b'"') => self.quoted()?,
                Some(b'(') if self.dialect.has_tuples => self.tuple().into(),
                Some(b'{') if self.dialect.is_edge_list && cells.len() == 2 => self.dictionary().into(),
                _ => self.plain().into(),
            };
            cells.push(if is_escaped(&cell) { cell[1..].to_owned().into() } else { cell });
            if cells.len() > COLUMNS {
                refuse!("the row has more columns than the limit of {COLUMNS}");
            }
            if self.separator == SPACES {
                self.skip_padding();
                if self.dialect.is_edge_list && cells.len() >= 2 && self.peek() == Some(b'#') {
                    self.at = self.line_end();
                }
            }
            if self.is_at_line_end() {
                self.end_line();
                return Ok(());
            }
            if self.separator != SPACES {
                self.at += 1;
                self.skip_padding();
            }
        }
    }

    /// Whether the line is only drawn, as database shells and Markdown do around a table.
    #[inline]
    fn is_at_rule(&self) -> bool {
        if !matches!(self.peek(), Some(b'-' | b'+' | b'=' | b'|' | b'`')) {
            return false;
        }
        let line = &self.text[self.at..self.line_end()];
        match line.strip_prefix("```") {
            Some(language) => language.trim_end().bytes().all(|byte| byte.is_ascii_alphabetic()),
            None => {
                line.bytes().all(|byte| byte == self.separator || b"-+=|: \t".contains(&byte))
                    && (line.contains("--") || line.contains("=="))
            }
        }
    }

    #[inline]
    fn plain(&mut self) -> &'a str {
        let rest = &self.text[self.at..];
        let ends = |byte| byte == self.separator || byte == self.twin || byte == b'\n' || byte == b'\r';
        let cell = &rest[..rest.bytes().position(ends).unwrap_or(rest.len())];
        self.at += cell.len();
        match cell.as_bytes() {
            [b'!'..=b'~', .., b'!'..=b'~'] | [b'!'..=b'~'] => cell,
            // Files that were joined carry their byte-order marks along.
            _ => cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == '\u{1a}'),
        }
    }

    fn tuple(&mut self) -> &'a str {
        let (start, line) = (self.at, &self.text[self.at..self.line_end()]);
        let mut depth = 0;
        let closes = |byte| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            depth == 0
        };
        self.at += line.bytes().position(closes).unwrap_or(0);
        self.plain();
        self.text[start..self.at].trim_end()
    }

    /// A quoted cell with `\"` for a quote. One without is read as usual.
    fn escaped(&mut self) -> Result<Cow<'a, str>> {
        let (mut cell, rest) = (String::new(), &self.text[self.at + 1..]);
        let mut characters = rest.char_indices().peekable();
        while let Some((at, character)) = characters.next() {
            match character {
                '"' if cell.contains('"') => {
                    let after = rest[at + 1..].trim_start_matches(' ');
                    if after
                        .bytes()
                        .next()
                        .is_some_and(|next| ![self.separator, b'\r', b'\n'].contains(&next))
                    {
                        break;
                    }
                    (self.at, self.line) =
                        (self.text.len() - after.len(), self.line + cell.matches('\n').count());
                    return Ok(cell.into());
                }
                '"' => break,
                '\\' => cell.push(
                    characters.next_if(|next| matches!(next.1, '"' | '\\')).map_or(character, |next| next.1),
                ),
                _ => cell.push(character),
            }
        }
        self.quoted()
    }

    fn dictionary(&mut self) -> &'a str {
        let rest = &self.text[self.at..self.line_end()];
        if !rest.trim_end().ends_with('}') {
            return self.plain();
        }
        self.at += rest.len();
        rest.trim_end()
    }

    fn quoted(&mut self) -> Result<Cow<'a, str>> {
        let (open, bytes) = (self.at, self.text.as_bytes());
        let (mut close, mut has_doubled) = (open + 1, false);
        loop {
            match memchr::memchr(b'"', &bytes[close..]) {
                Some(distance) => close += distance,
                None if self.separator == b'\t' => return Ok(self.plain().into()),
                None => refuse!("a quote opens here and never closes"),
            }
            if bytes.get(close + 1) != Some(&b'"') {
                break;
            }
            (close, has_doubled) = (close + 2, true);
        }
        let inner = &self.text[open + 1..close];
        let lines = inner.bytes().filter(|&byte| byte == b'\n').count();
        self.at = close + 1;
        if self.separator != SPACES {
            self.skip_padding();
        }
        if !self.is_at_line_end() && self.peek() != Some(self.separator) && self.peek() != Some(self.twin) {
            if lines > 0 && self.separator != b'\t' {
                refuse!("a quote opens here and does not close at the end of a cell");
            }
            self.at = open;
            return Ok(self.plain().into());
        }
        self.line += lines;
        Ok(if has_doubled { inner.replace("\"\"", "\"").into() } else { inner.into() })
    }

    #[inline]
    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline]
    fn skip_padding(&mut self) {
        while self.peek().is_some_and(|byte| byte == b' ' || byte == b'\t' && self.separator != b'\t') {
            self.at += 1;
        }
    }

    #[inline]
    fn is_at_line_end(&self) -> bool {
        matches!(self.peek(), None | Some(b'\n' | b'\r'))
    }

    fn line_end(&self) -> usize {
        let rest = &self.text.as_bytes()[self.at..];
        self.at + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())
    }

    #[inline]
    fn end_line(&mut self) {
        self.at += usize::from(self.peek() == Some(b'\r'));
        self.at += usize::from(self.peek() == Some(b'\n'));
        self.line += 1;
    }
}

/// Whether a line that starts with `#` or `%` is a comment by its look alone. `#rust` may be an id.
pub fn is_plain_comment(line: &str) -> bool {
    matches!(line.as_bytes().get(1), None | Some(b' ' | b'#' | b'%' | b'!'))
}

/// The lines that are not blank, without the spaces around them, and their numbers.
pub fn lines(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let mut records = Records::new(text, b' ');
    std::iter::from_fn(move || records.next_line())
        .map(str::trim)
        .zip(1..)
        .filter(|(line, _)| !line.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_come_in_order_up_to_the_first_other_row() {
        for rows in [0, 5, 1 << 15, 70_000] {
            let text = String::from_iter((0..rows).map(|row| format!("{row},{}\n", row % 7))) + "07,1\n";
            let (mut records, mut found) = (Records::new(&text, b','), Vec::new());
            let take = |pairs: &[[usize; 2]]| {
                found.extend_from_slice(pairs);
                Ok(())
            };
            records.read_pairs(take).unwrap();
            assert!(found.into_iter().eq((0..rows).map(|row| [row, row % 7])));
            assert_eq!((records.rest(), records.position().1), ("07,1\n", rows + 1));
        }
    }
}
