//! The named arrays of a NumPy, MATLAB or Matrix Market file.

use nettention_events::{listed, refuse, shown};
use nettention_graph::Sparse;
pub(crate) use nettention_table_formats::from_entries;
use nettention_table_formats::limits;

use super::numbers::Numbers;
use crate::{Error, Result};

pub(crate) enum Array {
    Dense(Dense),
    Sparse(Sparse),
    Text(Vec<String>),
    /// A matrix of text, as its rows.
    TextRows(Vec<Vec<String>>),
    /// The fields of a MATLAB structure.
    Struct(Arrays),
}

/// A vector is one column.
pub(crate) struct Dense {
    pub rows: usize,
    pub columns: usize,
    pub is_by_column: bool,
    pub numbers: Numbers,
}

/// An array that could not be read matters only once it is wanted.
pub(crate) struct Arrays(pub Vec<(String, Result<Array>)>);

impl Arrays {
    pub fn single(array: Array) -> Self {
        Self(vec![("matrix".into(), Ok(array))])
    }

    /// Takes out the first of `names` that is there, in any letter case.
    pub fn take(&mut self, names: &[&str]) -> Option<Named> {
        let position = |name: &&str| self.0.iter().position(|entry| entry.0.eq_ignore_ascii_case(name));
        let at = names.iter().find_map(position)?;
        let (name, array) = self.0.remove(at);
        Some(Named { name, array })
    }

    /// Takes out the one array that passes `test`, if there is just one.
    pub fn take_only(&mut self, test: impl Fn(&Array) -> bool) -> Option<Named> {
        let passes = |&at: &usize| self.0[at].1.as_ref().map_or(self.0.len() == 1, &test);
        let [at] = Vec::from_iter((0..self.0.len()).filter(passes))[..] else { return None };
        let (name, array) = self.0.remove(at);
        Some(Named { name, array })
    }

    /// Puts the fields of structures in their place, after the other arrays.
    pub fn open_structs(&mut self) {
        let is_struct = |entry: &mut (String, Result<Array>)| matches!(entry.1, Ok(Array::Struct(_)));
        for (_, array) in Vec::from_iter(self.0.extract_if(.., is_struct)) {
            let Ok(Array::Struct(mut fields)) = array else { continue };
            // The SuiteSparse collection describes its matrices with these.
            const DESCRIPTION: [&str; 8] = ["id", "name", "title", "kind", "date", "author", "ed", "notes"];
            if fields.0.iter().any(|field| field.0 == "A") {
                fields.0.retain(|field| !DESCRIPTION.contains(&&*field.0));
            }
            fields.open_structs();
            self.0.append(&mut fields.0);
        }
    }

    pub fn listed(&self) -> String {
        listed(self.0.iter().map(|entry| &entry.0))
    }
}

pub(crate) struct Named {
    pub name: String,
    pub array: Result<Array>,
}

impl Named {
    /// Puts the array's name before any complaint about it.
    pub fn read<T>(self, convert: impl FnOnce(Array) -> Result<T>) -> Result<T> {
        self.array
            .and_then(convert)
            .map_err(|error| error.after(format_args!("array {}: ", shown(&self.name))))
    }
}

impl Array {
    /// A list or a matrix of `rows * columns` texts.
    pub fn texts(mut cells: Vec<String>, rows: usize, columns: usize, is_by_column: bool) -> Self {
        if rows.min(columns) <= 1 || rows.checked_mul(columns) != Some(cells.len()) {
            return Self::Text(cells);
        }
        let mut cell = |row, column| {
            std::mem::take(
                &mut cells[if is_by_column { column * rows + row } else { row * columns + column }],
            )
        };
        Self::TextRows((0..rows).map(|row| (0..columns).map(|column| cell(row, column)).collect()).collect())
    }

    pub fn shape(&self) -> (usize, usize) {
        match self {
            Self::Dense(dense) => (dense.rows, dense.columns),
            Self::Sparse(matrix) => matrix.shape(),
            Self::Text(texts) => (texts.len(), 1),
            Self::TextRows(rows) => (rows.len(), rows.first().map_or(0, Vec::len)),
            Self::Struct(_) => (0, 0),
        }
    }

    pub fn is_matrix(&self) -> bool {
        matches!(self, Self::Dense(_) | Self::Sparse(_))
    }

    pub fn into_numbers(self) -> Result<Numbers> {
        let Self::Dense(dense) = self else { refuse!("it must hold plain numbers") };
        Ok(dense.numbers)
    }

    pub fn into_texts(self) -> Result<Vec<String>> {
        match self {
            Self::Text(texts) => Ok(texts),
            Self::Dense(dense) if dense.rows.min(dense.columns) <= 1 => Ok(dense.numbers.texts()),
            _ => refuse!("it must be a list, not a matrix"),
        }
    }

    /// By rows.
    pub fn into_matrix(self) -> Result<Sparse> {
        match self {
            Self::Sparse(matrix) => Ok(matrix.into_csr()),
            Self::Text(_) | Self::TextRows(_) => refuse!("it holds text, not numbers"),
            Self::Struct(_) => refuse!("it is a structure, not a matrix"),
            Self::Dense(dense) => dense.nonzero(),
        }
    }
}

impl Dense {
    pub fn new(rows: usize, columns: usize, is_by_column: bool, numbers: Numbers) -> Result<Self> {
        if rows.checked_mul(columns) != Some(numbers.len()) {
            return Err(Error::damaged(format_args!(
                "{} values for a shape of {rows} by {columns}",
                numbers.len()
            )));
        }
        Ok(Self { rows, columns, is_by_column, numbers })
    }

    fn nonzero(&self) -> Result<Sparse> {
        limits::check_shape(self.rows, self.columns, self.numbers.len())?;
        let (outer, inner) =
            if self.is_by_column { (self.columns, self.rows) } else { (self.rows, self.columns) };
        let (mut starts, mut indices, mut values, mut at) = (vec![0], Vec::new(), Vec::new(), 0);
        self.numbers.for_each(|value| {
            if value != 0.0 {
                indices.push(at as u32);
                values.push(value as f32);
            }
            at += 1;
            if at == inner {
                starts.push(indices.len());
                at = 0;
            }
        });
        starts.resize(outer + 1, 0);
        let matrix = Sparse::new((outer, inner), starts, indices, values);
        Ok(if self.is_by_column { matrix.transpose_into().into_csr() } else { matrix })
    }
}

/// A matrix from compressed rows, whose entries may be unsorted or repeated.
pub(crate) fn from_rows(
    shape: (usize, usize),
    starts: &[u32],
    mut columns: Vec<u32>,
    mut values: Vec<f32>,
) -> Result<Sparse> {
    limits::check_shape(shape.0, shape.1, values.len())?;
    let count = starts.last().map_or(0, |&last| last as usize);
    if starts.len() != shape.0 + 1
        || starts[0] != 0
        || !starts.is_sorted()
        || count > columns.len().min(values.len())
    {
        return Err(Error::damaged("the index of a sparse matrix does not match its entries"));
    }
    columns.truncate(count);
    values.truncate(count);
    let starts = starts.iter().map(|&start| start as usize).collect();
    Sparse::try_new(shape, starts, columns, values).or_else(|(starts, columns, values, _)| {
        let rows =
            starts.windows(2).zip(0..).flat_map(|(span, row)| std::iter::repeat_n(row, span[1] - span[0]));
        from_entries(
            shape,
            rows.zip(columns).zip(values).map(|((row, column), value)| (row, column, value)).collect(),
        )
    })
}
