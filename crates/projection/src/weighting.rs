//! TF-IDF weights.

use ndarray::Array2;
use nettention_graph::{Attributes, FieldKind, Sparse, idf};
use nettention_store::{Damaged, Stored};

use crate::sparse::unit_rows;

/// One raw cell in so many may be a fraction or negative, and the others still be counts.
const CELLS_PER_STRAY: usize = 1000;

/// Brings rows to unit length. A table's fields arrive weighted; raw columns get IDF weights if they hold counts,
/// and together weigh as much as one field.
#[derive(Clone, Debug)]
pub struct Weighting {
    /// `[1, columns]`: the weight of a raw column, and 0 for a table's.
    raw_weights: Array2<f32>,
    /// Whether raw values are replaced by their square roots after weighting.
    damped: bool,
}

/// The rows of `attributes`, weighted by their own statistics.
pub fn weighted(attributes: &Attributes) -> Sparse {
    Weighting::fit(attributes, false).apply(attributes)
}

impl Weighting {
    /// Learns the columns' weights. If `damped`, raw values that are not signed count by their square roots.
    pub fn fit(attributes: &Attributes, damped: bool) -> Self {
        let matrix = attributes.matrix();
        let is_raw: Vec<bool> = (attributes.fields().iter())
            .flat_map(|field| std::iter::repeat_n(field.kind == FieldKind::Block, field.width))
            .collect();
        let (mut frequency, mut cells, mut fractions, mut negatives) = (vec![0u32; matrix.cols()], 0, 0, 0);
        for (&column, &value) in matrix.indices().iter().zip(matrix.data()) {
            if is_raw[column as usize] {
                frequency[column as usize] += u32::from(value > 0.0);
                cells += 1;
                fractions += usize::from(value.fract() != 0.0);
                negatives += usize::from(value < 0.0);
            }
        }
        // The default must not weigh all nodes otherwise for a stray cell.
        let strays = if damped { cells / CELLS_PER_STRAY } else { 0 };
        let (counts, signed) = (fractions <= strays, negatives > strays);
        let weight = |(_, column): (usize, usize)| match (is_raw[column], counts && !signed) {
            (false, _) => 0.0,
            (true, false) => 1.0,
            (true, true) => idf(matrix.rows(), frequency[column] as usize),
        };
        Self { raw_weights: Array2::from_shape_fn((1, matrix.cols()), weight), damped: damped && !signed }
    }

    /// The columns that it was fitted on.
    pub fn columns(&self) -> usize {
        self.raw_weights.len()
    }

    /// The weighted unit rows of attributes that have those columns.
    pub fn apply(&self, attributes: &Attributes) -> Sparse {
        let (mut matrix, weights) = (attributes.matrix().clone(), self.raw_weights.row(0));
        for mut row in matrix.outer_iterator_mut() {
            // In f64, so that the squares of very large or small values stay in range.
            let raw = |column: usize, value: f32| {
                let value = f64::from(value) * f64::from(weights[column]);
                if self.damped { value.abs().sqrt().copysign(value) } else { value }
            };
            let length = row.iter().map(|(column, &value)| raw(column, value).powi(2)).sum::<f64>().sqrt();
            for (column, value) in row.iter_mut().filter(|(column, _)| weights[*column] > 0.0) {
                *value = if length > 0.0 { (raw(column, *value) / length) as f32 } else { 0.0 };
            }
        }
        unit_rows(matrix)
    }

    /// Adds all that it depends on.
    pub fn store(&self, stored: &mut Stored) {
        stored.put_tensor("raw_weights", self.raw_weights.clone());
        stored.put_value("damped", self.damped);
    }

    /// Undoes [`Self::store`], or names the part that is missing or unfit.
    pub fn restore(stored: &mut Stored) -> Result<Self, Damaged> {
        let raw_weights = stored.take_tensor("raw_weights", [Some(1), None])?;
        Ok(Self { raw_weights, damped: stored.take_value("damped")? })
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    fn rows(dense: Array2<f32>, damped: bool) -> Array2<f32> {
        let (height, width) = dense.dim();
        let starts = (0..=height).map(|row| row * width).collect();
        let columns = (0..dense.len()).map(|at| (at % width) as u32).collect();
        let attributes = Sparse::new((height, width), starts, columns, dense.into_iter().collect());
        let attributes = Attributes::from_matrix(attributes).unwrap();
        Weighting::fit(&attributes, damped).apply(&attributes).to_dense()
    }

    fn assert_near(found: Array2<f32>, wanted: Array2<f32>) {
        assert!((&found - &wanted).iter().all(|gap| gap.abs() < 1e-4), "{found} is not {wanted}");
    }

    #[test]
    fn counts_get_idf_weights_and_other_values_do_not() {
        assert_near(rows(array![[1.0, 1.0], [1.0, 0.0]], false), array![[0.57974, 0.81480], [1.0, 0.0]]);
        assert_near(rows(array![[1.5, 2.0], [0.0, 0.0]], false), array![[0.6, 0.8], [0.0, 0.0]]);
        assert_near(rows(array![[3e30, -4e30], [3e-30, 4e-30]], true), array![[0.6, -0.8], [0.6, 0.8]]);
    }

    #[test]
    fn damping_takes_square_roots() {
        assert_near(rows(array![[0.09, 0.16]], true), array![[0.6, 0.8]]);
    }
}
