//! Columns whose cells are lists.

use indexmap::IndexSet;
use nettention_events::{refuse, shown};
use nettention_table::{Column, Sparse};

use crate::{Result, limits};

/// The code of an item that only holds its place.
const BLANK: u32 = u32::MAX;

/// Collects one list per row.
#[derive(Default)]
pub struct Lists {
    /// Whether the format says that equally long lists are vectors.
    pub are_vectors: bool,
    /// The distinct items.
    items: IndexSet<String, foldhash::fast::RandomState>,
    codes: Vec<u32>,
    ends: Vec<usize>,
}

impl Lists {
    /// Adds to the open row.
    pub fn push(&mut self, item: &str) {
        let code = self.items.get_index_of(item).unwrap_or_else(|| self.items.insert_full(item.into()).0);
        self.codes.push(code as u32);
    }

    /// Adds an item that only holds its place.
    pub fn push_blank(&mut self) {
        self.codes.push(BLANK);
    }

    /// Opens the next row.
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
        let zero = self.items.get_index_of("0").map(|code| code as u32);
        self.rows().any(|row| row.len() > 2 && row.iter().all(|&code| Some(code) == zero))
    }

    /// The items as numbers, if the lists are rows of a matrix: equally long, and with fractions or with more
    /// repeats than sets of features have.
    fn as_numbers(&self) -> Option<(Vec<f32>, usize)> {
        let mut filled = self.rows().filter(|row| row.iter().any(|&code| code != BLANK));
        let width = filled.clone().next()?.len();
        let number = |item: &String| match &**item {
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
        Ok(Column::features(name, self.items.into_iter().collect(), matrix)?)
    }
}

/// A matrix from entries in any order. Repeated ones add up, as in SciPy and MATLAB.
pub fn from_entries(shape: (usize, usize), mut entries: Vec<(u32, u32, f32)>) -> Result<Sparse> {
    limits::check_shape(shape.0, shape.1, entries.len())?;
    if let Some((row, column, _)) =
        entries.iter().find(|entry| entry.0 as usize >= shape.0 || entry.1 as usize >= shape.1)
    {
        refuse!("the entry ({row}, {column}) lies outside a matrix of {} by {}", shape.0, shape.1);
    }
    entries.sort_by_key(|entry| (entry.0, entry.1));
    let (mut starts, mut columns, mut values) = (Vec::with_capacity(shape.0 + 1), Vec::new(), Vec::new());
    for same in entries.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        starts.resize(same[0].0 as usize + 1, columns.len());
        columns.push(same[0].1);
        values.push(same.iter().map(|entry| entry.2).sum());
    }
    starts.resize(shape.0 + 1, columns.len());
    Ok(Sparse::new(shape, starts, columns, values))
}
