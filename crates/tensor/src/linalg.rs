//! Eigenvectors and the truncated SVD.

use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use nettention_random::stream;
use rand::Rng;

use crate::Sparse;
use crate::kernel::{for_each_row, product, sparse_product};

/// An eigenproblem had no solution, which happens when its matrix is not finite.
#[derive(Debug, thiserror::Error)]
#[error("the eigenvalues of a {size} x {size} matrix could not be found; are its values finite?")]
#[non_exhaustive]
pub struct EigenError {
    /// The rows of the matrix.
    pub size: usize,
}

/// Values in descending order, each with a unit column of `vectors`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Spectrum {
    /// Eigenvalues or singular values.
    pub values: Array1<f32>,
    /// `[size, values]`, row-major.
    pub vectors: Array2<f32>,
}

impl Spectrum {
    fn leading(self, count: usize) -> Self {
        let count = count.min(self.values.len());
        let vectors = self.vectors.slice(s![.., ..count]).as_standard_layout().into_owned();
        Self { values: self.values.slice(s![..count]).to_owned(), vectors }
    }
}

/// Ascending eigenvalues and their columns, from the lower triangle.
type Solver = fn(&Array2<f64>) -> Option<(Vec<f64>, Array2<f64>)>;

#[cfg(any(test, not(feature = "lapack")))]
fn by_faer(matrix: &Array2<f64>) -> Option<(Vec<f64>, Array2<f64>)> {
    let size = matrix.nrows();
    let solved =
        faer::Mat::from_fn(size, size, |i, j| matrix[[i, j]]).self_adjoint_eigen(faer::Side::Lower).ok()?;
    let values = solved.S().column_vector().iter().copied().collect();
    Some((values, Array2::from_shape_fn((size, size), |(i, j)| solved.U()[(i, j)])))
}

#[cfg(feature = "lapack")]
fn by_lapack(matrix: &Array2<f64>) -> Option<(Vec<f64>, Array2<f64>)> {
    let (values, vectors) = ndarray_linalg::Eigh::eigh(matrix, ndarray_linalg::UPLO::Lower).ok()?;
    Some((values.to_vec(), vectors))
}

#[cfg(feature = "lapack")]
const SOLVER: Solver = by_lapack;
#[cfg(not(feature = "lapack"))]
const SOLVER: Solver = by_faer;

/// All eigenpairs of the symmetric part of a small square matrix, solved in `f64`.
///
/// # Errors
/// If a value is not finite.
pub fn eigen(matrix: ArrayView2<f32>) -> Result<Spectrum, EigenError> {
    eigen_by(SOLVER, matrix)
}

fn eigen_by(solver: Solver, matrix: ArrayView2<f32>) -> Result<Spectrum, EigenError> {
    let size = matrix.nrows();
    if size == 0 {
        return Ok(Spectrum { values: Array1::zeros(0), vectors: Array2::zeros((0, 0)) });
    }
    let symmetric = Array2::from_shape_fn((size, size), |(i, j)| {
        (f64::from(matrix[[i, j]]) + f64::from(matrix[[j, i]])) / 2.0
    });
    let finite = symmetric.iter().all(|value| value.is_finite());
    let (values, vectors) = finite.then(|| solver(&symmetric)).flatten().ok_or(EigenError { size })?;
    // A column's sign is free: make its largest entry positive, so that solvers agree.
    let largest = |best: f64, &value: &f64| if value.abs() > best.abs() { value } else { best };
    let signs = vectors.map_axis(Axis(0), |column| column.iter().fold(0.0, largest).signum());
    Ok(Spectrum {
        values: values.iter().rev().map(|&value| value as f32).collect(),
        vectors: Array2::from_shape_fn((size, size), |(i, j)| {
            (vectors[[i, size - 1 - j]] * signs[size - 1 - j]) as f32
        }),
    })
}

/// Orthonormal columns that span those of `tall`, without the directions that rounding alone fills.
fn orthonormal(tall: ArrayView2<f32>) -> Result<Array2<f32>, EigenError> {
    let gram = eigen(product(tall.t(), tall).view())?;
    let rank = gram.values.iter().take_while(|&&value| value > 1e-7 * gram.values[0]).count();
    let Spectrum { values, vectors } = gram.leading(rank);
    Ok(product(tall, (vectors / values.mapv(f32::sqrt)).view()))
}

/// Up to `count` leading eigenpairs of a symmetric operator on `size` values, by randomised subspace iteration
/// (Halko, Martinsson and Tropp, 2011).
///
/// `apply` multiplies the operator by a block of columns, and is called `iterations + 1` times. The pairs are those
/// of largest magnitude, so shift an operator that has large negative eigenvalues. There are fewer than `count`
/// if the rank is lower.
///
/// # Errors
/// If a value is not finite.
pub fn leading_eigen(
    size: usize,
    count: usize,
    iterations: usize,
    seed: u64,
    apply: impl Fn(ArrayView2<f32>) -> Array2<f32>,
) -> Result<Spectrum, EigenError> {
    let mut basis = Array2::zeros((size, size.min(count + 10)));
    for_each_row(&mut basis, |index, row| {
        let mut rng = stream(seed, "subspace", index as u64);
        row.fill_with(|| rng.gen_range(-1.0..1.0));
    });
    for _ in 0..iterations {
        basis = apply(basis.view());
        basis = orthonormal(basis.view())?;
    }
    // Twice is enough to undo the rounding of the first.
    basis = orthonormal(basis.view())?;
    let small = eigen(product(basis.t(), apply(basis.view()).view()).view())?.leading(count);
    Ok(Spectrum { vectors: product(basis.view(), small.vectors.view()), values: small.values })
}

/// Up to `count` leading singular values of a CSR matrix, with their right vectors. `matrix * vectors` is the
/// projection of its rows. There are fewer than `count` if the rank is lower.
///
/// It is exact for a narrow matrix, and randomised with four power iterations otherwise.
///
/// # Errors
/// If a value is not finite.
pub fn truncated_svd(matrix: &Sparse, count: usize, seed: u64) -> Result<Spectrum, EigenError> {
    let (columns, transposed) = (matrix.cols(), matrix.transpose_view().to_csr());
    let squared = if columns <= 2 * count + 20 {
        eigen(gram(matrix, &transposed).view())?
    } else {
        leading_eigen(columns, count, 4, seed, |block| {
            sparse_product(&transposed, sparse_product(matrix, block).view())
        })?
    };
    let rank = squared.values.iter().take_while(|&&value| value > 1e-6 * squared.values[0]).count();
    let Spectrum { values, vectors } = squared.leading(count.min(rank));
    Ok(Spectrum { values: values.mapv(f32::sqrt), vectors })
}

/// `matrix' matrix`.
fn gram(matrix: &Sparse, transposed: &Sparse) -> Array2<f32> {
    let mut gram = Array2::zeros((matrix.cols(), matrix.cols()));
    let starts = matrix.proper_indptr();
    for_each_row(&mut gram, |column, sums| {
        for (row, &weight) in transposed.outer_view(column).expect("one row a column").iter() {
            let span = starts[row]..starts[row + 1];
            for (&other, &value) in matrix.indices()[span.clone()].iter().zip(&matrix.data()[span]) {
                sums[other as usize] += weight * value;
            }
        }
    });
    gram
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::random;

    /// A matrix with the singular values `0.8^i`, `rank` of them.
    fn known(rows: usize, columns: usize, rank: usize) -> (Sparse, Array2<f32>) {
        let [left, right] =
            [rows, columns].map(|size| orthonormal(random(size, rank, 0).mapv(|x| x as f32).view()).unwrap());
        let dense = (left * Array1::from_shape_fn(rank, |i| 0.8f32.powi(i as i32))).dot(&right.t());
        let starts = (0..=rows).map(|row| row * columns).collect();
        let indices = (0..rows * columns).map(|at| (at % columns) as u32).collect();
        (Sparse::new((rows, columns), starts, indices, dense.iter().copied().collect()), right)
    }

    #[test]
    fn the_svd_finds_planted_values_and_vectors() {
        for (columns, rank, count) in [(25, 20, 5), (90, 30, 5), (90, 3, 8)] {
            let (matrix, right) = known(70, columns, rank);
            let found = truncated_svd(&matrix, count, 0).unwrap();
            assert_eq!(found.values.len(), count.min(rank));
            for (i, value) in found.values.iter().enumerate() {
                assert!((value - 0.8f32.powi(i as i32)).abs() < 1e-4, "{columns} columns: {}", found.values);
                assert!(found.vectors.column(i).dot(&right.column(i)).abs() > 0.999);
            }
        }
    }

    #[test]
    fn empty_zero_and_broken_matrices_do_not_panic() {
        for shape in [(0, 0), (4, 0), (4, 3), (4, 100)] {
            assert_eq!(truncated_svd(&Sparse::zero(shape), 2, 0).unwrap().vectors.dim(), (shape.1, 0));
        }
        assert!(eigen(Array2::from_elem((2, 2), f32::NAN).view()).is_err());
    }

    #[cfg(feature = "lapack")]
    #[test]
    fn lapack_agrees_with_the_default_solver() {
        let matrix = random(60, 60, 0).mapv(|x| x as f32);
        let [ours, theirs] =
            [by_faer as Solver, by_lapack].map(|solver| eigen_by(solver, matrix.view()).unwrap());
        assert!(
            (ours.values - theirs.values)
                .iter()
                .chain(&(ours.vectors - theirs.vectors))
                .all(|gap| gap.abs() < 1e-5)
        );
    }
}
