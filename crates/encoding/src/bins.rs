//! Soft quantile bins: a number becomes weights on the two knots around it, so skew and outliers do no harm.

use nettention_graph::Sparse;
use nettention_table::SparseRows;

const QUANTILES: usize = 10;
/// Up to this many distinct values each get a knot, which keeps numeric codes apart.
const FEW: usize = 16;

/// Ascending knots for ascending finite values.
pub(crate) fn knots(sorted: &[f64]) -> Vec<f64> {
    let runs = || sorted.chunk_by(|a, b| a == b);
    if runs().nth(FEW).is_none() {
        return runs().map(|run| run[0]).collect();
    }
    // One very common value, often zero, counts as one quantile of the others so that it cannot take every knot.
    let commonest = runs().map(<[f64]>::len).max().unwrap_or(0);
    let cap = (sorted.len() - commonest).div_ceil(QUANTILES - 2);
    let total: usize = runs().map(|run| run.len().min(cap)).sum();
    let (mut knots, mut seen, mut next) = (Vec::new(), 0, 0);
    for run in runs() {
        seen += run.len().min(cap);
        let reached = (2 * seen * QUANTILES / total).div_ceil(2);
        if reached > next {
            knots.push(run[0]);
            next = reached;
        }
    }
    knots
}

/// One row of unit length per value, and an empty one for NaN.
pub(crate) fn encode(knots: &[f64], values: &[f64]) -> Sparse {
    let mut rows = SparseRows::with_capacity(values.len(), 2 * values.len());
    for &value in values {
        match knots.iter().filter(|&&knot| knot <= value).count() {
            _ if value.is_nan() => {}
            0 => rows.push(0, 1.0),
            above if above == knots.len() => rows.push(above - 1, 1.0),
            above => {
                // Halved first, so that the widest range does not overflow.
                let (low, high) = (knots[above - 1] / 2.0, knots[above] / 2.0);
                let share = ((value / 2.0 - low) / (high - low).max(f64::MIN_POSITIVE)) as f32;
                rows.push(above - 1, (1.0 - share).sqrt());
                rows.push(above, share.sqrt());
            }
        }
        rows.end_row();
    }
    rows.finish(knots.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zeros_and_an_outlier_leave_the_other_values_their_bins() {
        let values: Vec<f64> =
            [0.0; 9000].into_iter().chain((1..1000).map(f64::from)).chain([1e300]).collect();
        let knots = knots(&values);
        assert_eq!((knots[0], knots.len()), (0.0, QUANTILES));
        assert!(knots[QUANTILES - 1] < 1000.0);
    }

    #[test]
    fn values_are_shared_between_neighbouring_knots() {
        let matrix = encode(&[0.0, 4.0], &[f64::NEG_INFINITY, 1.0, 4.0, f64::NAN]).to_dense();
        assert_eq!(matrix.into_raw_vec_and_offset().0, [1.0, 0.0, 0.75f32.sqrt(), 0.5, 0.0, 1.0, 0.0, 0.0]);
    }
}
