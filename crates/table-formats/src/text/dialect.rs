//! Habits of some writers that change where a cell ends.

use std::borrow::Cow;

use super::records::SPACES;
use crate::Options;

/// The first lines that are no comments.
fn first_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let start = &text[..text.floor_char_boundary(1 << 20)];
    let whole =
        if start.len() < text.len() { start.rsplit_once('\n').map_or(start, |parts| parts.0) } else { start };
    whole.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['#', '%'])).take(200)
}

/// Whether `::` separates the cells. Ids such as `Gene::7` hold it too, but then something else splits every row.
pub fn has_double_colons(text: &str, is_edge_list: bool, options: &Options) -> bool {
    let lines = first_lines(text);
    let Some(count) = lines.clone().next().map(|line| line.matches("::").count()) else { return false };
    let splits_all = |separator: char| lines.clone().all(|line| line.contains(separator));
    let starts_with_number = |line: &str| line.split("::").next().is_some_and(|id| id.parse::<u64>().is_ok());
    let is_regular = count > 0 && lines.clone().all(|line| line.matches("::").count() == count);
    match options.separator {
        Some(Options::DOUBLE_COLON) => count > 0,
        Some(_) if is_edge_list => false,
        _ => {
            is_regular
                && (!"\t,;| ".chars().any(splits_all)
                    || !is_edge_list && lines.clone().skip(1).all(starts_with_number))
        }
    }
}

/// The text with one character in place of each `::`.
pub fn without_double_colons(text: Cow<'_, str>, has_them: bool) -> Cow<'_, str> {
    if has_them { text.replace("::", &char::from(Options::DOUBLE_COLON).to_string()).into() } else { text }
}

/// The separator, if rows start with two tuples such as `(0, 1) (0, 2)`, as NetworkX writes the nodes of a grid.
pub(super) fn between_tuples(text: &str) -> Option<u8> {
    let between = |line: &str| {
        let (tuple, rest) = line.strip_prefix('(')?.split_once(')')?;
        let (gap, _) = rest.split_once('(').filter(|_| tuple.contains(','))?;
        match gap.trim_matches(' ').as_bytes() {
            [] if !gap.is_empty() => Some(SPACES),
            &[separator @ (b',' | b';' | b'\t' | b'|')] => Some(separator),
            _ => None,
        }
    };
    let lines = first_lines(text);
    between(lines.clone().last()?).filter(|_| lines.skip(1).all(|line| between(line).is_some()))
}

/// Whether quotes within quoted cells are written `\"`, and not doubled. At the end of a cell that proves nothing.
pub(super) fn has_escaped_quotes(text: &str, separator: u8) -> bool {
    let goes_on = |at: usize| {
        text.as_bytes().get(at + 2).is_some_and(|next| *next != separator && !b"\"\r\n ".contains(next))
    };
    !matches!(separator, b'\t' | SPACES) && memchr::memmem::find_iter(text.as_bytes(), b"\\\"").any(goes_on)
}
