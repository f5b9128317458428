use std::borrow::Borrow;

use crate::kernel::{sparse_product_into, sparse_transposed_product_into};
use crate::{Real, Sparse, Tape, Var};

/// A constant sparse matrix for [`Tape::sparse_matmul`].
#[derive(Clone, Debug)]
pub struct SparseOperand {
    matrix: Sparse,
    transposed: Transposed,
}

#[derive(Clone, Debug)]
enum Transposed {
    Unknown,
    Same,
    Kept(Sparse),
}

impl SparseOperand {
    /// For one use, such as a batch.
    pub fn new(matrix: Sparse) -> Self {
        Self { matrix: matrix.into_csr(), transposed: Transposed::Unknown }
    }

    /// For many uses: keeps the transpose, unless the matrix is symmetric, for a quicker derivative.
    pub fn reused(matrix: Sparse) -> Self {
        let matrix = matrix.into_csr();
        let transposed = matrix.transpose_view().to_csr();
        Self {
            transposed: if transposed == matrix { Transposed::Same } else { Transposed::Kept(transposed) },
            matrix,
        }
    }

    /// The matrix.
    pub fn matrix(&self) -> &Sparse {
        &self.matrix
    }
}

impl<'a, T: Real> Tape<'a, T> {
    /// `sparse x`.
    pub fn sparse_matmul(&mut self, sparse: impl Borrow<SparseOperand> + 'a, x: Var) -> Var {
        let shape = self.shape(x);
        let mut value = self.pool().take((sparse.borrow().matrix.rows(), shape.1));
        sparse_product_into(&sparse.borrow().matrix, self.value(x), &mut value);
        self.record(value, &[x], move |_, gradient, _, flow| {
            let SparseOperand { matrix, transposed } = sparse.borrow();
            let mut part = flow.pool.take(shape);
            match transposed {
                Transposed::Unknown => sparse_transposed_product_into(matrix, &gradient, &mut part),
                Transposed::Same => sparse_product_into(matrix, gradient.view(), &mut part),
                Transposed::Kept(kept) => sparse_product_into(kept, gradient.view(), &mut part),
            }
            flow.add(x, |_| part);
        })
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::check::{assert_op, random, value_of};

    #[test]
    fn values_and_derivatives() {
        let wide = Sparse::new((3, 2), vec![0, 2, 2, 3], vec![0, 1, 1], vec![1.0, 2.0, -3.0]);
        let symmetric = Sparse::new((2, 2), vec![0, 1, 3], vec![1, 0, 1], vec![2.0, 2.0, 1.0]);
        let x = random(2, 125, 0);
        let value =
            value_of([x.clone()], |tape, [x]| tape.sparse_matmul(SparseOperand::new(wide.clone()), x));
        assert!(
            (value - array![[1.0, 2.0], [0.0, 0.0], [0.0, -3.0]].dot(&x)).iter().all(|gap| gap.abs() < 1e-12)
        );
        for operand in
            [SparseOperand::new(wide.clone()), SparseOperand::reused(wide), SparseOperand::reused(symmetric)]
        {
            assert_op([(2, 5)], |tape, [x]| tape.sparse_matmul(operand.clone(), x));
        }
    }
}
