//! Columns whose cells are lists.

use nettention_encoding::Column;
use nettention_graph::Ids;

use super::arrays::from_entries;
use crate::Result;

/// Collects one list per row.
#[derive(Default)]
pub(crate) struct Lists {
    /// The distinct items.
    items: Ids,
    codes: Vec<u32>,
    ends: Vec<usize>,
}

impl Lists {
    pub fn push(&mut self, item: &str) {
        self.codes.push(self.items.insert(item));
    }

    pub fn end_row(&mut self) {
        self.ends.push(self.codes.len());
    }

    fn rows(&self) -> impl Iterator<Item = &[u32]> + Clone {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.codes[start..end])
    }

    /// The items as numbers, if the lists are rows of a matrix: equally long, and with fractions or with more
    /// repeats than sets of features have.
    fn as_numbers(&self) -> Option<(Vec<f32>, usize)> {
        let mut filled = self.rows().filter(|row| !row.is_empty());
        let width = filled.clone().next()?.len();
        let number = |item: &str| item.parse::<f32>().ok().filter(|value| value.is_finite());
        let numbers: Vec<f32> = self.items.iter().map(number).collect::<Option<_>>()?;
        let repeats = |row: &&[u32]| std::collections::HashSet::<&u32>::from_iter(*row).len() < row.len();
        let are_values = numbers.iter().any(|&value| value.fract() != 0.0 || value < 0.0)
            || filled.clone().filter(repeats).count() * 2 > filled.clone().count();
        (are_values && filled.all(|row| row.len() == width)).then_some((numbers, width))
    }

    /// A matrix if the lists are vectors, and else the features that each row has.
    pub fn finish(self, name: &str) -> Result<Column> {
        let cells = || {
            self.rows()
                .zip(0..)
                .flat_map(|(codes, row)| codes.iter().zip(0..).map(move |(&code, at)| (row, at, code)))
        };
        if let Some((numbers, width)) = self.as_numbers() {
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
