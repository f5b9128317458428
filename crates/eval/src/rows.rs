use ndarray::{Array2, ArrayView1, ArrayView2};

use crate::Error;

pub(crate) fn check_finite(vectors: ArrayView2<f32>) -> Result<(), Error> {
    let is_finite = |row: ArrayView1<f32>| row.fold(true, |all, value| all & value.is_finite());
    vectors
        .rows()
        .into_iter()
        .position(|row| !is_finite(row))
        .map_or(Ok(()), |row| Err(Error::NotFinite { row }))
}

/// What scales `row` to unit length; a row of zeros stays as it is.
pub(crate) fn unit_scale(row: ArrayView1<f32>) -> f64 {
    let square = row.fold(0.0, |sum, &value| sum + f64::from(value).powi(2));
    if square > 0.0 { square.sqrt().recip() } else { 0.0 }
}

/// A copy of the given rows at unit length.
pub(crate) fn unit_rows(
    vectors: ArrayView2<f32>,
    rows: impl ExactSizeIterator<Item = usize>,
) -> Result<Array2<f32>, Error> {
    let mut unit = Array2::zeros((rows.len(), vectors.ncols()));
    for (mut target, row) in unit.rows_mut().into_iter().zip(rows) {
        let scale = unit_scale(vectors.row(row));
        target.zip_mut_with(&vectors.row(row), |to, &from| *to = (f64::from(from) * scale) as f32);
        if !target.sum().is_finite() {
            return Err(Error::NotFinite { row });
        }
    }
    Ok(unit)
}

/// The different values of `labels`, ascending.
pub(crate) fn distinct(labels: &[usize]) -> Vec<usize> {
    let mut classes = labels.to_vec();
    classes.sort_unstable();
    classes.dedup();
    classes
}
