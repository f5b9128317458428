use ndarray::{Array2, ArrayView2};

use crate::kernel::{flat, scatter_rows};
use crate::pool::{Buffer, Pool};
use crate::{Param, Real};

/// What [`Tape::backward`](crate::Tape::backward) found: a gradient for each trained parameter that the loss uses.
#[derive(Debug)]
pub struct Gradients<T: Real = f32>(pub(crate) Vec<Gradient<T>>);

/// The gradient of one parameter. If the parameter was only [gathered](crate::Tape::gather) from, it holds just
/// the rows that were used.
#[derive(Debug)]
pub struct Gradient<T: Real = f32> {
    param: Param,
    height: usize,
    rows: Option<Vec<u32>>,
    values: Buffer<T>,
}

impl<T: Real> Gradients<T> {
    /// Each gradient, in the order in which the tape met the parameters.
    pub fn iter(&self) -> impl Iterator<Item = &Gradient<T>> {
        self.0.iter()
    }

    /// A copy of a parameter's gradient in the parameter's shape.
    pub fn dense(&self, param: Param) -> Option<Array2<T>> {
        let gradient = self.iter().find(|gradient| gradient.param == param)?;
        let Some(rows) = &gradient.rows else { return Some(gradient.values.clone()) };
        let mut dense = Array2::zeros((gradient.height, gradient.values.ncols()));
        scatter_rows(flat(&gradient.values), rows, &mut dense);
        Some(dense)
    }
}

impl<T: Real> Gradient<T> {
    /// Sums a parameter's dense part and its gathered parts, if it has any.
    pub(crate) fn merge(
        param: Param,
        shape: (usize, usize),
        dense: Option<Buffer<T>>,
        gathered: &[&(crate::Var, Vec<u32>, Buffer<T>)],
        pool: &Pool<T>,
    ) -> Option<Self> {
        let height = shape.0;
        if let Some(mut values) = dense {
            gathered.iter().for_each(|(_, index, part)| scatter_rows(flat(part), index, &mut values));
            return Some(Self { param, height, rows: None, values });
        }
        let mut rows: Vec<u32> = gathered.iter().flat_map(|(_, index, _)| index).copied().collect();
        rows.sort_unstable();
        rows.dedup();
        let mut values = pool.zeros((rows.len(), shape.1));
        for (_, index, part) in gathered {
            let local: Vec<u32> =
                index.iter().map(|row| rows.partition_point(|known| known < row) as u32).collect();
            scatter_rows(flat(part), &local, &mut values);
        }
        (!rows.is_empty()).then_some(Self { param, height, rows: Some(rows), values })
    }

    /// Whose gradient it is.
    pub fn param(&self) -> Param {
        self.param
    }

    /// The ascending rows of the parameter that [`Self::values`] belong to, or `None` for all.
    pub fn rows(&self) -> Option<&[u32]> {
        self.rows.as_deref()
    }

    /// The values, row-major.
    pub fn values(&self) -> ArrayView2<'_, T> {
        self.values.view()
    }
}
