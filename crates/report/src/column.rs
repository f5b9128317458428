//! A column of the page, with each different value stored once.

use std::collections::HashMap;

use serde::Serialize;

/// A name or id is cut after this many characters.
pub const LONGEST_NAME: usize = 500;
/// A column's different values share this many characters, though each may have at least [`SHORTEST_CUT`].
const COLUMN_CHARACTERS: usize = 2_000_000;
const SHORTEST_CUT: usize = 80;
const LONGEST_PARAGRAPH: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Categories,
    /// Lists such as `Comedy|Drama`.
    Tags,
    Scale,
    Chances,
    /// One to a line.
    Reasons,
    Text,
    Names,
    Groups,
}

#[derive(Clone, Debug, Serialize)]
pub struct Column {
    name: String,
    kind: Kind,
    /// A scale's ascending; otherwise the commonest first.
    values: Vec<String>,
    /// For each point, the place of its value, or -1 for a blank.
    codes: Vec<i32>,
}

impl Column {
    /// `number` gives the size of a scale's cell at a position.
    pub fn new(
        name: &str,
        kind: Kind,
        cells: &[impl AsRef<str>],
        number: impl Fn(usize) -> Option<f64>,
    ) -> Self {
        let cells = || cells.iter().map(|cell| cell.as_ref().trim());
        let cells = || cells().enumerate().map(|(at, cell)| without_zeros(cell, number(at)));
        let mut found: HashMap<&str, (usize, usize)> = HashMap::new();
        for (at, cell) in cells().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            found.entry(cell).or_insert((at, 0)).1 += 1;
        }
        let key = |(first, count): (usize, usize)| {
            if matches!(kind, Kind::Scale | Kind::Chances) { number(first) } else { Some(-(count as f64)) }
        };
        let mut keyed: Vec<_> =
            found.into_iter().filter_map(|(value, found)| Some((key(found)?, value))).collect();
        keyed.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(b.1)));
        let places: HashMap<&str, i32> = keyed.iter().map(|&(_, value)| value).zip(0..).collect();
        let room = (COLUMN_CHARACTERS / keyed.len().max(1)).clamp(SHORTEST_CUT, LONGEST_NAME);
        let longest = if matches!(kind, Kind::Names | Kind::Reasons) { LONGEST_NAME } else { room };
        Self {
            name: label(name),
            kind,
            values: keyed.iter().map(|(_, value)| shortened(value, longest)).collect(),
            codes: cells().map(|cell| places.get(cell).copied().unwrap_or(-1)).collect(),
        }
    }

    /// No point is in a group yet.
    pub fn of_groups(points: usize) -> Self {
        Self { name: "group found".into(), kind: Kind::Groups, values: Vec::new(), codes: vec![-1; points] }
    }

    pub fn is_blank(&self) -> bool {
        self.values.is_empty()
    }

    pub fn is_of_groups(&self) -> bool {
        self.kind == Kind::Groups
    }

    pub fn add_group(&mut self, name: &str, points: impl Iterator<Item = u32>) {
        points.for_each(|point| self.codes[point as usize] = self.values.len() as i32);
        self.values.push(shortened(name, LONGEST_NAME));
    }
}

/// `1994.0` as `1994`. The number tells it from `1.000` that means a thousand.
fn without_zeros(cell: &str, number: Option<f64>) -> &str {
    let whole = cell.trim_end_matches('0').strip_suffix(['.', ',']);
    whole.filter(|whole| number.is_some() && whole.parse().ok() == number).unwrap_or(cell)
}

/// A heading or the name of a column.
pub fn label(text: &str) -> String {
    shortened(text, SHORTEST_CUT)
}

/// Sentences, which may quote a cell of any length.
pub fn paragraph(text: impl Into<String>) -> String {
    shortened(&text.into(), LONGEST_PARAGRAPH)
}

pub fn shortened(text: &str, characters: usize) -> String {
    text.char_indices().nth(characters).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scales_ascend_and_categories_go_by_count() {
        let cells = ["10", "9", " ", "n/a", "9 ", "n/a", "n/a"];
        let scale = Column::new("", Kind::Scale, &cells, |at| cells[at].trim().parse().ok());
        assert_eq!((scale.values.join("|"), scale.codes), ("9|10".into(), vec![1, 0, -1, -1, 0, -1, -1]));
        let categories = Column::new("", Kind::Categories, &cells, |_| None);
        assert_eq!(
            (categories.values.join("|"), categories.codes),
            ("n/a|9|10".into(), vec![2, 1, -1, 0, 1, 0, 0])
        );
    }

    #[test]
    fn whole_numbers_lose_their_zeros() {
        let cells = [("1994.0", 1994.0), ("20,00", 20.0), ("1.000", 1000.0), ("2.50", 2.5), ("100", 100.0)];
        let written = cells.map(|(cell, number)| without_zeros(cell, Some(number)));
        assert_eq!(written, ["1994", "20", "1.000", "2.50", "100"]);
    }

    #[test]
    fn text_is_cut_between_characters() {
        assert_eq!([shortened("節節節", 2), shortened("節節", 2)], ["節節…", "節節"]);
    }
}
