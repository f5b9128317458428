//! Columns whose cells are lists.

use nettention_encoding::Column;
use nettention_graph::Ids;

use super::arrays::from_entries;
use crate::Result;
use crate::error::{refuse, shown};

/// The code of an item that only holds its place.
const BLANK: u32 = u32::MAX;

/// Collects one list per row.
#[derive(Default)]
pub(crate) struct Lists {
    /// Whether the format says that equally long lists are vectors.
    pub are_vectors: bool,
    /// The distinct items.
    items: Ids,
    codes: Vec<u32>,
    ends: Vec<usize>,
}

impl Lists {
    pub fn push(&mut self, item: &str) {
        self.codes.push(self.items.insert(item));
    }

    pub fn push_blank(&mut self) {
        self.codes.push(BLANK);
    }

    pub fn end_row(&mut self) {
        self.ends.push(self.codes.len());
    }

    fn rows(&self) -> impl Iterator<Item = &[u32]> + Clone {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.codes[start..end])
    }

    /// Whether a row has three or more zeros and nothing else, which no set of features does.
    #[cfg(feature = "parquet")]
    pub fn has_zero_vector(&self) -> bool {
        let zero = self.items.index("0");
        self.rows().any(|row| row.len() > 2 && row.iter().all(|&code| Some(code) == zero))
    }

    /// The items as numbers, if the lists are rows of a matrix: equally long, and with fractions or with more
    /// repeats than sets of features have.
    fn as_numbers(&self) -> Option<(Vec<f32>, usize)> {
        let mut filled = self.rows().filter(|row| row.iter().any(|&code| code != BLANK));
        let width = filled.clone().next()?.len();
        let number = |item: &str| match item {
            "True" | "False" if self.are_vectors => Some(f32::from(item == "True")),
            _ => item.parse::<f32>().ok().map(|value| if value.is_nan() { 0.0 } else { value }),
        };
        let numbers: Vec<f32> = self.items.iter().map(number).collect::<Option<_>>()?;
        let repeats = |row: &&[u32]| {
            let mut seen = std::collections::HashSet::new();
            row.iter().any(|&code| code != BLANK && !seen.insert(code))
        };
        let are_values = self.are_vectors
            || numbers.iter().any(|&value| value.fract() != 0.0 || value < 0.0)
            || filled.clone().filter(repeats).count() * 2 > filled.clone().count();
        (are_values && filled.all(|row| row.len() == width)).then_some((numbers, width))
    }

    /// A matrix if the lists are vectors, and else the features that each row has.
    pub fn finish(self, name: &str) -> Result<Column> {
        let cells = || {
            self.rows()
                .zip(0..)
                .flat_map(|(codes, row)| codes.iter().zip(0..).map(move |(&code, at)| (row, at, code)))
                .filter(|cell| cell.2 != BLANK)
        };
        if let Some((numbers, width)) = self.as_numbers() {
            if let Some((row, ..)) = cells().find(|cell| numbers[cell.2 as usize].is_infinite()) {
                refuse!(
                    "column {}: the vector in row {} holds a number that is not finite",
                    shown(name),
                    row + 1
                );
            }
            let entries = cells()
                .map(|(row, at, code)| (row, at, numbers[code as usize]))
                .filter(|entry| entry.2 != 0.0);
            return Ok(Column::matrix(name, from_entries((self.ends.len(), width), entries.collect())?));
        }
        let mut matrix = from_entries(
            (self.ends.len(), self.items.len()),
            cells().map(|(row, _, code)| (row, code, 1.0)).collect(),
        )?;
        matrix.data_mut().fill(1.0);
        Ok(Column::features(name, self.items.iter().map(String::from).collect(), matrix)?)
    }
}
