//! Small steps on sparse rows.

use nettention_graph::Sparse;
use nettention_tensor::kernel::normalise;

/// A matrix from each row's entries in any order; entries in one column are added up.
pub fn from_rows(columns: usize, rows: impl IntoIterator<Item = Vec<(u32, f32)>>) -> Sparse {
    let (mut starts, mut indices, mut values) = (vec![0], Vec::new(), Vec::new());
    for mut row in rows {
        row.sort_by_key(|entry| entry.0);
        for run in row.chunk_by(|a, b| a.0 == b.0) {
            indices.push(run[0].0);
            values.push(run.iter().map(|entry| entry.1).sum());
        }
        starts.push(indices.len());
    }
    Sparse::new((starts.len() - 1, columns), starts, indices, values)
}

/// The given rows, in the given order.
pub fn select_rows(matrix: &Sparse, rows: &[u32]) -> Sparse {
    let empty = Sparse::zero((0, matrix.cols()));
    rows.iter().fold(empty, |selected, &row| {
        selected.append_outer_csvec(matrix.outer_view(row as usize).expect("the row exists"))
    })
}

/// The columns and values of one row.
#[inline]
pub fn entries(matrix: &Sparse, row: usize) -> (&[u32], &[f32]) {
    let span = matrix.indptr().outer_inds_sz(row);
    (&matrix.indices()[span.clone()], &matrix.data()[span])
}

/// The same with each row at unit length, or zero.
pub fn unit_rows(mut matrix: Sparse) -> Sparse {
    for span in matrix.proper_indptr().into_owned().windows(2) {
        normalise(&mut matrix.data_mut()[span[0]..span[1]]);
    }
    matrix
}
