//! Matrices: how they are stored, and the few things that several files do to them.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis, s};
use nettention_tensor::Sparse;
use serde::{Deserialize, Serialize};

/// The given rows, row-major.
pub fn rows_of(matrix: ArrayView2<f32>, rows: &[u32]) -> Array2<f32> {
    let mut chosen = Array2::zeros((rows.len(), matrix.ncols()));
    chosen.rows_mut().into_iter().zip(rows).for_each(|(mut to, &row)| to.assign(&matrix.row(row as usize)));
    chosen
}

/// Undoes [`rows_of`].
pub fn put_rows(matrix: &mut Array2<f32>, rows: &[u32], values: ArrayView2<f32>) {
    rows.iter().zip(values.rows()).for_each(|(&row, from)| matrix.row_mut(row as usize).assign(&from));
}

/// The parts side by side, row-major, which ndarray's `concatenate` is not.
pub fn side_by_side(rows: usize, parts: &[Array2<f32>]) -> Array2<f32> {
    let (mut joined, mut left) = (Array2::zeros((rows, parts.iter().map(Array2::ncols).sum())), 0);
    for part in parts {
        joined.slice_mut(s![.., left..left + part.ncols()]).assign(part);
        left += part.ncols();
    }
    joined
}

/// The mean of each column, summed in double precision; zeros if there are no rows.
pub fn column_means(matrix: ArrayView2<f32>) -> Vec<f32> {
    let sums = matrix.fold_axis(Axis(0), 0.0, |sum, &value| sum + f64::from(value));
    sums.iter().map(|sum| (sum / matrix.nrows().max(1) as f64) as f32).collect()
}

/// The position of the first of the largest values.
pub fn largest(row: ArrayView1<f32>) -> usize {
    (1..row.len()).fold(0, |best, at| if row[at] > row[best] { at } else { best })
}

/// A sparse matrix from rows whose columns ascend.
pub fn sparse<R: IntoIterator<Item = (u32, f32)>>(columns: usize, rows: impl Iterator<Item = R>) -> Sparse {
    let (mut starts, mut indices, mut values) = (vec![0], Vec::new(), Vec::new());
    for row in rows {
        for (column, value) in row {
            indices.push(column);
            values.push(value);
        }
        starts.push(indices.len());
    }
    Sparse::new((starts.len() - 1, columns), starts, indices, values)
}

/// The columns and values of one row.
pub fn entries(matrix: &Sparse, row: usize) -> (&[u32], &[f32]) {
    let span = matrix.indptr().outer_inds_sz(row);
    (&matrix.indices()[span.clone()], &matrix.data()[span])
}

/// At most `most` of `items`, evenly spaced.
pub fn thinned<T: Copy>(items: &[T], most: usize) -> Vec<T> {
    let count = items.len().min(most);
    (0..count).map(|at| items[at * items.len() / count]).collect()
}

/// The mean and the standard deviation of each column, which bring later columns to the same scale.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scaling {
    means: Vec<f32>,
    spreads: Vec<f32>,
}

impl Scaling {
    /// That of these rows.
    pub fn of(matrix: ArrayView2<f32>) -> Self {
        let (means, mut squares) = (column_means(matrix), vec![0.0; matrix.ncols()]);
        for row in matrix.rows() {
            for ((square, &value), &mean) in squares.iter_mut().zip(row).zip(&means) {
                *square += (f64::from(value) - f64::from(mean)).powi(2);
            }
        }
        // A column that differs only by rounding must not be blown up to noise.
        let spread = |(square, mean): (&f64, &f32)| {
            let spread = (square / matrix.nrows().max(1) as f64).sqrt() as f32;
            if spread > 1e-5 * mean.abs().max(1e-25) { spread } else { f32::MAX }
        };
        Self { spreads: squares.iter().zip(&means).map(spread).collect(), means }
    }

    /// Standard scores, cut off at six and multiplied by `factor`.
    pub fn apply(&self, mut matrix: Array2<f32>, factor: f32) -> Array2<f32> {
        for mut row in matrix.rows_mut() {
            for ((value, mean), spread) in row.iter_mut().zip(&self.means).zip(&self.spreads) {
                let score = ((*value - mean) / spread).clamp(-6.0, 6.0);
                // Subnormal numbers are slow.
                *value = if score.abs() > 1e-20 { factor * score } else { 0.0 };
            }
        }
        matrix
    }
}
