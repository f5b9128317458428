use crate::Sparse;

/// A sparse matrix that is built a row at a time.
pub struct SparseRows {
    starts: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f32>,
}

impl SparseRows {
    /// No rows yet, and room for so many.
    pub fn with_capacity(rows: usize, entries: usize) -> Self {
        let mut starts = Vec::with_capacity(rows + 1);
        starts.push(0);
        Self { starts, columns: Vec::with_capacity(entries), values: Vec::with_capacity(entries) }
    }

    /// Adds to the open row. Columns must ascend within a row.
    #[inline]
    pub fn push(&mut self, column: usize, value: f32) {
        if value != 0.0 {
            self.columns.push(column as u32);
            self.values.push(value);
        }
    }

    /// Appends a row of `matrix` to the open row, `offset` columns to the right.
    #[inline]
    pub fn copy(&mut self, matrix: &Sparse, row: usize, offset: usize) {
        let span = matrix.indptr().outer_inds_sz(row);
        self.columns.extend(matrix.indices()[span.clone()].iter().map(|column| column + offset as u32));
        self.values.extend(matrix.data()[span].iter().copied());
    }

    /// Opens the next row.
    #[inline]
    pub fn end_row(&mut self) {
        self.starts.push(self.columns.len());
    }

    /// The matrix of the rows that have ended.
    pub fn finish(self, width: usize) -> Sparse {
        Sparse::new((self.starts.len() - 1, width), self.starts, self.columns, self.values)
    }

    /// The `picked` rows of `matrix`, in that order.
    pub fn select(matrix: &Sparse, picked: impl ExactSizeIterator<Item = usize>) -> Sparse {
        let mut rows = Self::with_capacity(picked.len(), picked.len());
        for row in picked {
            rows.copy(matrix, row, 0);
            rows.end_row();
        }
        rows.finish(matrix.cols())
    }
}
