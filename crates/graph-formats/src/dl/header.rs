//! What a DL file says before `DATA:`.

use nettention_events::{refusal, refuse, shown};

use crate::{Result, words};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Layout {
    #[default]
    FullMatrix,
    UpperHalf,
    LowerHalf,
    EdgeList,
    NodeList,
}

/// The rows or the columns.
#[derive(Default)]
pub(super) struct Side<'a> {
    pub count: Option<usize>,
    pub labels: Vec<&'a str>,
    /// Whether the labels stand in the data.
    pub is_embedded: bool,
}

#[derive(Default)]
pub(super) struct Header<'a> {
    pub layout: Layout,
    pub sides: [Side<'a>; 2],
    pub is_two_mode: bool,
    pub lacks_diagonal: bool,
    pub matrices: Side<'a>,
}

pub(super) fn split(line: &str) -> impl Iterator<Item = &str> + Clone {
    words::words(line, |c| c.is_whitespace() || c == ',')
}

fn header_words(line: &str) -> impl Iterator<Item = &str> {
    words::words(line, |c| c.is_whitespace() || ",=:".contains(c))
}

pub(crate) fn starts(text: &str) -> bool {
    let start = Vec::from_iter(header_words(text).take(3).map(str::to_ascii_lowercase));
    let [first, key, value] = &start[..] else { return false };
    let is_size = ["n", "nr", "nc", "nm"].contains(&&**key) && value.parse::<usize>().is_ok();
    first == "dl" && (is_size || key == "format" && layout(value).is_some())
}

/// The layout, and whether its name says that there are two modes.
fn layout(name: &str) -> Option<(Layout, bool)> {
    let layout = match name.trim_end_matches(['1', '2']) {
        "fullmatrix" | "fm" => Layout::FullMatrix,
        "upperhalf" | "uh" => Layout::UpperHalf,
        "lowerhalf" | "lh" => Layout::LowerHalf,
        "edgelist" | "el" => Layout::EdgeList,
        "nodelist" | "nl" => Layout::NodeList,
        _ => return None,
    };
    Some((layout, name.ends_with('2')))
}

/// The text before and after `DATA:`.
pub(super) fn parts(text: &str) -> Result<(&str, &str)> {
    let found = text.match_indices(':').find_map(|(colon, _)| {
        let before = text[..colon].trim_end_matches([' ', '\t']);
        let (header, word) = before.split_at_checked(before.len().checked_sub(4)?)?;
        word.eq_ignore_ascii_case("data").then(|| (header, &text[colon + 1..]))
    });
    found.ok_or_else(|| refusal!("this UCINET DL file has no line DATA:"))
}

impl<'a> Header<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let mut header = Self::default();
        let words = Vec::from_iter(header_words(text).skip(1));
        let lower = Vec::from_iter(words.iter().map(|word| word.to_ascii_lowercase()));
        let lower = Vec::from_iter(lower.iter().map(String::as_str));
        let mut at = 0;
        while at < words.len() {
            at += header.statement(&lower[at..], &words[at..])?;
        }
        Ok(header)
    }

    /// Reads what `words` start with, and gives its number of words.
    fn statement(&mut self, lower: &[&str], words: &[&'a str]) -> Result<usize> {
        match *lower {
            [key @ ("n" | "nr" | "nc" | "nm"), value, ..] => {
                let count = Some(value.parse().map_err(|_| refusal!("{} is not a size", shown(value)))?);
                match key {
                    "n" => (self.sides[0].count, self.sides[1].count) = (count, count),
                    "nm" => self.matrices.count = count,
                    _ => (self.sides[usize::from(key == "nc")].count, self.is_two_mode) = (count, true),
                }
            }
            ["format", name, ..] => {
                let Some((layout, is_two_mode)) = layout(name) else {
                    refuse!("the UCINET format {} is not read", shown(name))
                };
                (self.layout, self.is_two_mode) = (layout, self.is_two_mode || is_two_mode);
            }
            ["diagonal", "present" | "absent", ..] => self.lacks_diagonal = lower[1] == "absent",
            ["diagonal", ..] => return Ok(1),
            ["labels", "embedded", ..] => self.sides.iter_mut().for_each(|side| side.is_embedded = true),
            ["labels", ..] => return Ok(1 + list_labels(&mut self.sides[0], &lower[1..], &words[1..])),
            [which, "labels", ..] if let Some(side) = self.side(which) => {
                side.is_embedded = lower.get(2) == Some(&"embedded");
                return Ok(2 + if side.is_embedded {
                    1
                } else {
                    list_labels(side, &lower[2..], &words[2..])
                });
            }
            _ => refuse!("{} is not understood in the header of a UCINET DL file", shown(words[0])),
        }
        Ok(2)
    }

    fn side(&mut self, word: &str) -> Option<&mut Side<'a>> {
        match word {
            "row" => Some(&mut self.sides[0]),
            "column" | "col" => Some(&mut self.sides[1]),
            "matrix" | "level" => Some(&mut self.matrices),
            _ => None,
        }
    }
}

/// Takes as many labels as the side has places, or those up to the next statement.
fn list_labels<'a>(side: &mut Side<'a>, lower: &[&str], words: &[&'a str]) -> usize {
    let is_statement = |&at: &usize| {
        matches!(lower[at..], ["labels", ..] | ["row" | "column" | "col" | "matrix" | "level", "labels", ..])
    };
    let most = side.count.unwrap_or(usize::MAX).min(words.len());
    side.labels = words[..(0..most).find(is_statement).unwrap_or(most)].to_vec();
    side.labels.len()
}
