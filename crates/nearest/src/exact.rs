//! The nearest rows to one query, in double precision.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Zip};
use rayon::prelude::*;

use crate::{Error, Near, keep_first};

/// The `count` rows nearest to row `node` by cosine, best first, without itself. It compares every row.
///
/// # Errors
/// If there is no such row, if it is all zeros, or if a value is not finite.
pub fn nearest(vectors: ArrayView2<f32>, node: u32, count: usize) -> Result<Vec<Near>, Error> {
    nearest_among(vectors, &[node], count, &|_| true)
}

/// [`nearest`] to the mean direction of several `nodes`, without them, and among the rows that are `allowed`.
///
/// # Errors
/// Those of [`nearest`].
pub fn nearest_among(
    vectors: ArrayView2<f32>,
    nodes: &[u32],
    count: usize,
    allowed: &(dyn Fn(u32) -> bool + Sync),
) -> Result<Vec<Near>, Error> {
    let mut sum = Array1::<f64>::zeros(vectors.ncols());
    for &node in nodes {
        if node as usize >= vectors.nrows() {
            return Err(Error::Node { node, nodes: vectors.nrows() });
        }
        let own_length = Some(length(vectors, node as usize)?).filter(|&length| length > 0.0);
        sum.scaled_add(
            own_length.ok_or(Error::ZeroVector)?.recip(),
            &vectors.row(node as usize).mapv(f64::from),
        );
    }
    nearest_to(vectors, sum.view(), count, &|other| !nodes.contains(&other) && allowed(other))
}

/// [`nearest`] to any `direction`, among the rows that are `allowed`.
///
/// # Errors
/// Also if the direction has another width.
pub fn nearest_to(
    vectors: ArrayView2<f32>,
    direction: ArrayView1<f64>,
    count: usize,
    allowed: &(dyn Fn(u32) -> bool + Sync),
) -> Result<Vec<Near>, Error> {
    if direction.len() != vectors.ncols() {
        return Err(Error::Width { given: direction.len(), width: vectors.ncols() });
    }
    let own_length =
        Some(direction.dot(&direction).sqrt()).filter(|&length| length > 0.0).ok_or(Error::ZeroVector)?;
    let compare = |other: u32| {
        let lengths = own_length * length(vectors, other as usize)?;
        let product = Zip::from(direction)
            .and(vectors.row(other as usize))
            .fold(0.0, |all, a, &b| all + a * f64::from(b));
        Ok(Near { node: other, similarity: if lengths > 0.0 { (product / lengths) as f32 } else { 0.0 } })
    };
    let others = (0..vectors.nrows() as u32).into_par_iter().filter(|&other| allowed(other));
    let mut found = others.map(compare).collect::<Result<Vec<_>, Error>>()?;
    keep_first(&mut found, count, |a, b| b.similarity.total_cmp(&a.similarity).then(a.node.cmp(&b.node)));
    Ok(found)
}

/// The same rows at unit length, row-major. A row of zeros stays.
///
/// # Errors
/// If a value is not finite.
pub fn at_unit_length(vectors: Array2<f32>) -> Result<Array2<f32>, Error> {
    let lengths = (0..vectors.nrows()).into_par_iter().map(|row| length(vectors.view(), row));
    let lengths = lengths.collect::<Result<Vec<f64>, Error>>()?;
    let mut unit =
        if vectors.is_standard_layout() { vectors } else { vectors.as_standard_layout().into_owned() };
    for (mut row, length) in unit.rows_mut().into_iter().zip(lengths).filter(|(_, length)| *length > 0.0) {
        row.mapv_inplace(|value| (f64::from(value) * length.recip()) as f32);
    }
    Ok(unit)
}

/// In double precision, where no finite row overflows.
fn length(vectors: ArrayView2<f32>, row: usize) -> Result<f64, Error> {
    let length = vectors.row(row).iter().fold(0.0, |sum, &value| sum + f64::from(value).powi(2)).sqrt();
    if length.is_finite() { Ok(length) } else { Err(Error::NotFinite { row }) }
}
