use std::borrow::Cow;

use crate::{Error, Sparse, SparseRows, find_name};

/// The text cells of one column, in one buffer. An empty cell is blank.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cells {
    text: String,
    ends: Vec<usize>,
}

impl Cells {
    /// Appends a cell.
    ///
    /// # Errors
    /// If it has another length.
    #[inline]
    pub fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push(self.text.len());
    }

    /// Removes all cells, and keeps their memory.
    pub fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
    }

    /// The cell in `row`.
    ///
    /// # Panics
    /// If there is no such row.
    #[inline]
    pub fn get(&self, row: usize) -> &str {
        &self.text[row.checked_sub(1).map_or(0, |above| self.ends[above])..self.ends[row]]
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }
}

impl<S: AsRef<str>> FromIterator<S> for Cells {
    fn from_iter<I: IntoIterator<Item = S>>(texts: I) -> Self {
        let mut cells = Self::default();
        texts.into_iter().for_each(|text| cells.push(text.as_ref()));
        cells
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Values {
    Text(Cells),
    Numbers(Vec<f64>),
    /// Column `j` of the matrix belongs to feature `names[j]`.
    Features {
        names: Vec<String>,
        matrix: Sparse,
    },
    Matrix(Sparse),
}

/// A named column of text, numbers, feature lists or matrix rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// The name shown to users, by which a saved encoding finds the column again.
    pub name: String,
    pub(crate) values: Values,
}

impl Column {
    /// Text, which may spell numbers or dates. An empty cell is blank.
    pub fn text(name: impl Into<String>, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::cells(name, cells.into_iter().collect())
    }

    /// [`Self::text`] without a copy.
    pub fn cells(name: impl Into<String>, cells: Cells) -> Self {
        Self { name: name.into(), values: Values::Text(cells) }
    }

    /// Numbers. NaN is blank.
    pub fn numbers(name: impl Into<String>, numbers: Vec<f64>) -> Self {
        Self { name: name.into(), values: Values::Numbers(numbers) }
    }

    /// Rows of a raw matrix, whose columns are known by position.
    pub fn matrix(name: impl Into<String>, matrix: Sparse) -> Self {
        Self { name: name.into(), values: Values::Matrix(matrix.into_csr()) }
    }

    /// Feature lists: a raw matrix whose columns are known by `names`.
    ///
    /// # Errors
    /// If there is not one name for each column of the matrix.
    pub fn features(name: impl Into<String>, names: Vec<String>, matrix: Sparse) -> Result<Self, Error> {
        if names.len() != matrix.cols() {
            return Err(Error::Names { names: names.len(), columns: matrix.cols() });
        }
        Ok(Self { name: name.into(), values: Values::Features { names, matrix: matrix.into_csr() } })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        match &self.values {
            Values::Text(cells) => cells.len(),
            Values::Numbers(numbers) => numbers.len(),
            Values::Features { matrix, .. } | Values::Matrix(matrix) => matrix.rows(),
        }
    }

    /// Whether each row is one text or number, and not a list.
    pub fn is_scalar(&self) -> bool {
        matches!(self.values, Values::Text(_) | Values::Numbers(_))
    }

    /// The cells of a column made by [`Self::text`].
    pub fn as_cells(&self) -> Option<&Cells> {
        if let Values::Text(cells) = &self.values { Some(cells) } else { None }
    }

    /// The values of a column made by [`Self::numbers`].
    pub fn as_numbers(&self) -> Option<&[f64]> {
        if let Values::Numbers(numbers) = &self.values { Some(numbers) } else { None }
    }

    /// The values of a column made by [`Self::matrix`].
    pub fn as_matrix(&self) -> Option<&Sparse> {
        if let Values::Matrix(matrix) = &self.values { Some(matrix) } else { None }
    }

    /// [`Self::as_matrix`] without a copy.
    pub fn into_matrix(self) -> Option<Sparse> {
        if let Values::Matrix(matrix) = self.values { Some(matrix) } else { None }
    }

    /// The names and the matrix of a column made by [`Self::features`].
    pub fn as_features(&self) -> Option<(&[String], &Sparse)> {
        if let Values::Features { names, matrix } = &self.values { Some((names, matrix)) } else { None }
    }

    /// A cell as text: whole numbers have no fraction, and blanks and lists are empty.
    ///
    /// # Panics
    /// If there is no such row.
    #[inline]
    pub fn cell(&self, row: usize) -> Cow<'_, str> {
        match &self.values {
            Values::Text(cells) => cells.get(row).into(),
            // Adding zero turns -0 into 0.
            Values::Numbers(numbers) if !numbers[row].is_nan() => (numbers[row] + 0.0).to_string().into(),
            _ => "".into(),
        }
    }

    /// Whether two rows hold the same value.
    ///
    /// # Panics
    /// If one of them does not exist.
    pub fn same_in(&self, a: usize, b: usize) -> bool {
        match &self.values {
            Values::Features { matrix, .. } | Values::Matrix(matrix) => {
                matrix.outer_view(a) == matrix.outer_view(b)
            }
            _ => self.cell(a) == self.cell(b),
        }
    }
}

/// Columns of equal length.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub(crate) columns: Vec<Column>,
    rows: usize,
    pub(crate) separator: Option<u8>,
}

impl Table {
    /// A table of these columns.
    ///
    /// # Errors
    /// If they differ in length.
    pub fn new(columns: Vec<Column>) -> Result<Self, Error> {
        let rows = columns.first().map_or(0, Column::rows);
        match columns.iter().find(|column| column.rows() != rows) {
            Some(odd) => Err(Error::Length { column: odd.name.clone(), found: odd.rows(), expected: rows }),
            None => Ok(Self { columns, rows, separator: None }),
        }
    }

    /// Records the separator of the file that the table came from, which hints at what `1,234` means.
    pub fn separated_by(self, separator: u8) -> Self {
        Self { separator: Some(separator), ..self }
    }

    /// What [`Self::separated_by`] recorded.
    pub fn separator(&self) -> Option<u8> {
        self.separator
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The columns in order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The columns without a copy.
    pub fn into_columns(self) -> Vec<Column> {
        self.columns
    }

    /// The position of a column, by [`find_name`].
    pub fn position(&self, name: &str) -> Option<usize> {
        find_name(self.columns.iter().map(|column| column.name.as_str()), name)
    }

    /// Takes a column out.
    ///
    /// # Panics
    /// If there is no such position.
    pub fn remove(&mut self, position: usize) -> Column {
        self.columns.remove(position)
    }

    /// Adds a last column.
    ///
    /// # Errors
    /// If it has another number of rows.
    pub fn push(&mut self, column: Column) -> Result<(), Error> {
        self.check_length(&column).map(|()| self.columns.push(column))
    }

    /// Puts `column` in the place of another.
    ///
    /// # Panics
    /// If there is no such position.
    ///
    /// # Errors
    /// If it has another length.
    pub fn replace(&mut self, position: usize, column: Column) -> Result<(), Error> {
        self.check_length(&column).map(|()| self.columns[position] = column)
    }

    fn check_length(&self, column: &Column) -> Result<(), Error> {
        let (found, expected) = (column.rows(), self.rows);
        if found == expected {
            Ok(())
        } else {
            Err(Error::Length { column: column.name.clone(), found, expected })
        }
    }

    /// Gives a column another name.
    ///
    /// # Panics
    /// If there is no such position.
    pub fn rename(&mut self, position: usize, name: String) {
        self.columns[position].name = name;
    }

    /// The given rows, in the given order.
    ///
    /// # Panics
    /// If one of them does not exist.
    pub fn select(&self, rows: &[u32]) -> Self {
        let positions = || rows.iter().map(|&row| row as usize);
        let pick = |matrix: &Sparse| SparseRows::select(matrix, positions());
        let select = |column: &Column| {
            let values = match &column.values {
                Values::Text(cells) => Values::Text(positions().map(|row| cells.get(row)).collect()),
                Values::Numbers(numbers) => Values::Numbers(positions().map(|row| numbers[row]).collect()),
                Values::Features { names, matrix } => {
                    Values::Features { names: names.clone(), matrix: pick(matrix) }
                }
                Values::Matrix(matrix) => Values::Matrix(pick(matrix)),
            };
            Column { name: column.name.clone(), values }
        };
        Self { columns: Vec::from_iter(self.columns.iter().map(select)), rows: rows.len(), ..*self }
    }
}
