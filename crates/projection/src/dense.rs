//! Small steps on dense rows.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, s};
use nettention_random::stream;
use nettention_tensor::kernel::{add_scaled, column_sums, for_each_row, normalise, product};
use nettention_tensor::linalg::{EigenError, eigen};
use rand::Rng;

/// All of `count` nodes, or `limit` of them drawn at random, in ascending order.
pub fn sample(count: usize, limit: usize, seed: u64, purpose: &str) -> Vec<u32> {
    let drawn = rand::seq::index::sample(&mut stream(seed, purpose, 0), count, limit.min(count));
    let mut nodes: Vec<u32> = drawn.into_iter().map(|node| node as u32).collect();
    nodes.sort_unstable();
    nodes
}

/// The nodes of a range of rows.
pub fn nodes(rows: Range<usize>) -> Vec<u32> {
    (rows.start as u32..rows.end as u32).collect()
}

/// The given rows, row-major.
pub fn pick(matrix: ArrayView2<f32>, rows: &[u32]) -> Array2<f32> {
    let mut picked = Array2::zeros((rows.len(), matrix.ncols()));
    for_each_row(&mut picked, |at, row| {
        row.copy_from_slice(matrix.row(rows[at] as usize).to_slice().expect("rows are contiguous"));
    });
    picked
}

/// The mean row, `[1, columns]`.
pub fn mean_row(matrix: &Array2<f32>) -> Array2<f32> {
    column_sums(matrix.view()) / matrix.nrows().max(1) as f32
}

/// Takes `mean` from each row and brings it to unit length. A zero row says nothing, and stays zero.
pub fn centre(matrix: &mut Array2<f32>, mean: &Array2<f32>) {
    let mean = mean.as_slice().expect("one row");
    for_each_row(
        matrix,
        #[inline(always)]
        |_, row| {
            if row.iter().any(|&value| value != 0.0) {
                add_scaled(row, -1.0, mean);
                normalise(row);
            }
        },
    );
}

/// Random orthonormal rows, which spread `inputs` values over `outputs` or more and keep all distances.
pub fn rotation(inputs: usize, outputs: usize, seed: u64) -> Result<Array2<f32>, EigenError> {
    let mut rng = stream(seed, "rotation", 0);
    let random = Array2::from_shape_simple_fn((inputs, outputs), || rng.gen_range(-1.0..1.0f32));
    if outputs < 2 * inputs {
        let square = Array2::from_shape_simple_fn((outputs, outputs), || rng.gen_range(-1.0..1.0f32));
        return Ok(eigen(square.view())?.vectors.slice_move(s![..inputs, ..]).to_owned());
    }
    // A wide random matrix is well conditioned, so whitening it is exact, and cheaper than a square one.
    let gram = eigen(product(random.view(), random.t()).view())?;
    let whitening = gram.vectors / gram.values.mapv(f32::sqrt);
    Ok(product(whitening.t(), random.view()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rotation_keeps_distances() {
        for (inputs, outputs) in [(1, 1), (5, 5), (5, 7), (5, 40), (0, 3)] {
            let rows = rotation(inputs, outputs, 0).unwrap();
            assert_eq!(rows.dim(), (inputs, outputs));
            assert!((rows.dot(&rows.t()) - Array2::<f32>::eye(inputs)).iter().all(|gap| gap.abs() < 1e-5));
        }
    }
}
