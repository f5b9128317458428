use serde::{Deserialize, Serialize};

use crate::{Error, Sparse};

/// What the columns of a field came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FieldKind {
    /// A table column of numbers.
    Numeric,
    /// A table column of categories.
    Categorical,
    /// A table column of free text.
    Text,
    /// A table column of dates.
    Date,
    /// Adjacent columns of a raw matrix. Unlike the other kinds, its values are not yet weighted.
    Block,
    /// A pretrained encoder's vectors of a text column, whose words are the field before.
    Sentence,
}

/// A named run of adjacent attribute columns: the unit that attention relates.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Field {
    /// The name shown to users.
    pub name: String,
    /// What its columns came from.
    pub kind: FieldKind,
    /// The number of its columns.
    pub width: usize,
}

impl Field {
    /// A field of `width` columns.
    pub fn new(name: impl Into<String>, kind: FieldKind, width: usize) -> Self {
        Self { name: name.into(), kind, width }
    }

    /// Cuts `columns` raw columns into at most 16 blocks, named `"{name} {first}-{last}"`.
    pub fn blocks(name: &str, columns: usize) -> Vec<Self> {
        let count = columns.min(16);
        let block = |index: usize| {
            let (start, end) = (index * columns / count, (index + 1) * columns / count);
            Self::new(format!("{name} {start}-{}", end - 1), FieldKind::Block, end - start)
        };
        (0..count).map(block).collect()
    }
}

/// One sparse row per node, with its columns grouped into fields.
#[derive(Clone, Debug, PartialEq)]
pub struct Attributes {
    matrix: Sparse,
    fields: Vec<Field>,
}

impl Attributes {
    /// A matrix whose columns are those of `fields`, one field after the other.
    ///
    /// # Errors
    /// If the fields do not cover the columns, or a value is not finite.
    pub fn new(matrix: Sparse, fields: Vec<Field>) -> Result<Self, Error> {
        let matrix = matrix.into_csr();
        let covered = fields.iter().map(|field| field.width).sum();
        if covered != matrix.cols() {
            return Err(Error::Fields { covered, columns: matrix.cols() });
        }
        if let Some((&value, (row, column))) = matrix.iter().find(|(value, _)| !value.is_finite()) {
            return Err(Error::AttributeValue { value, row: row as usize, column: column as usize });
        }
        Ok(Self { matrix, fields })
    }

    /// A raw matrix, cut into [`Field::blocks`].
    ///
    /// # Errors
    /// If a value is not finite.
    pub fn from_matrix(matrix: Sparse) -> Result<Self, Error> {
        let fields = Field::blocks("columns", matrix.cols());
        Self::new(matrix, fields)
    }

    /// No columns for each of `nodes` nodes.
    pub fn none(nodes: usize) -> Self {
        Self { matrix: Sparse::zero((nodes, 0)), fields: Vec::new() }
    }

    /// The values, `[nodes, columns]`.
    pub fn matrix(&self) -> &Sparse {
        &self.matrix
    }

    /// The fields in column order.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// The given rows, in the given order.
    pub fn select(&self, rows: &[u32]) -> Self {
        let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
        for &row in rows {
            let span = self.matrix.indptr().outer_inds_sz(row as usize);
            columns.extend_from_slice(&self.matrix.indices()[span.clone()]);
            values.extend_from_slice(&self.matrix.data()[span]);
            starts.push(columns.len());
        }
        let matrix = Sparse::new((rows.len(), self.matrix.cols()), starts, columns, values);
        Self { matrix, fields: self.fields.clone() }
    }
}

/// The inverse document frequency of an attribute that `holders` of `rows` have, smoothed as in scikit-learn.
pub fn idf(rows: usize, holders: usize) -> f32 {
    ((1 + rows) as f32 / (1 + holders) as f32).ln() + 1.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_cover_every_column_once() {
        for columns in [0, 1, 15, 16, 17, 1433] {
            let blocks = Field::blocks("x", columns);
            assert_eq!(blocks.len(), columns.min(16));
            assert_eq!(blocks.iter().map(|block| block.width).sum::<usize>(), columns);
        }
    }

    #[test]
    fn a_value_that_is_not_finite_is_located() {
        let matrix = Sparse::new((2, 3), vec![0, 0, 1], vec![2], vec![f32::NAN]);
        let message = Attributes::from_matrix(matrix).unwrap_err().to_string();
        assert!(message.contains("row 1, column 2"), "{message}");
    }
}
