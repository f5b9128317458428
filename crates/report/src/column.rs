//! A column of the mapped nodes, with each different value stored once.

use std::collections::HashMap;

use serde::Serialize;

const LONGEST_CELL: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Categories,
    Scale,
    Text,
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
        let mut found: HashMap<&str, (usize, usize)> = HashMap::new();
        for (at, cell) in cells().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            found.entry(cell).or_insert((at, 0)).1 += 1;
        }
        let key = |(first, count): (usize, usize)| {
            if kind == Kind::Scale { number(first) } else { Some(-(count as f64)) }
        };
        let mut keyed: Vec<_> =
            found.into_iter().filter_map(|(value, found)| Some((key(found)?, value))).collect();
        keyed.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(b.1)));
        let places: HashMap<&str, i32> = keyed.iter().map(|&(_, value)| value).zip(0..).collect();
        Self {
            name: shortened(name, LONGEST_CELL),
            kind,
            values: keyed.iter().map(|(_, value)| shortened(value, LONGEST_CELL)).collect(),
            codes: cells().map(|cell| places.get(cell).copied().unwrap_or(-1)).collect(),
        }
    }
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
    fn text_is_cut_between_characters() {
        assert_eq!([shortened("節節節", 2), shortened("節節", 2)], ["節節…", "節節"]);
    }
}
