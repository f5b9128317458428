//! k-means by matrix products. Time is linear in the rows, the columns and the number of centres.
//! It finds the centres that linfa finds, and `benches/linfa.rs` compares their speed.

use std::ops::ControlFlow;

use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use nettention_random::stream;
use nettention_tensor::kernel::{Packed, add_scaled, dot, vectorised};
use rand::Rng;
use rand::distributions::{Distribution, WeightedIndex};
use rayon::prelude::*;

/// Rows in one matrix product.
const BLOCK: usize = 128;
/// Products rank the centres of a row of about unit length this well; closer calls are measured.
const ROUNDING: f32 = 1e-5;

/// How [`KMeans::fit`] clusters rows of about unit length. One seed gives the same clusters at any thread count.
///
/// ```
/// let rows = nettention_eval::ndarray::array![[1.0, 0.0], [0.0, 1.0], [0.9, 0.1]];
/// let centres = nettention_eval::KMeans::new(2).fit(rows.view(), 0, &|| std::ops::ControlFlow::Continue(()));
/// let clusters = centres.expect("nothing stops it").owners(rows.view());
/// assert!(clusters[0] == clusters[2] && clusters[0] != clusters[1]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct KMeans {
    /// The number of centres; at least 1.
    pub count: usize,
    /// The k-means++ starts, of which the tightest is kept; 5 by default.
    pub starts: usize,
    /// The most rounds of a start; 100 by default.
    pub rounds: usize,
    /// A start ends when all centres together move less than this; 0.001 by default.
    pub tolerance: f32,
}

/// The centres that k-means found.
pub struct Centres {
    values: Array2<f32>,
    transposed: Packed,
    /// Half of each centre's squared length.
    half_squares: Vec<f32>,
}

impl KMeans {
    /// `count` centres, as [`clustering`](crate::clustering) finds them.
    pub fn new(count: usize) -> Self {
        Self { count, starts: 5, rounds: 100, tolerance: 1e-3 }
    }

    /// The centres of `rows`. `go_on` is asked after each step, and `None` is the result if it breaks.
    ///
    /// # Panics
    /// If there are no rows or no centres.
    pub fn fit(
        &self,
        rows: ArrayView2<f32>,
        seed: u64,
        go_on: &(dyn Fn() -> ControlFlow<()> + Sync),
    ) -> Option<Centres> {
        let (rows, mut rng) = (rows.as_standard_layout(), stream(seed, "k-means", 0));
        let mut tightest: Option<(f32, Centres)> = None;
        for _ in 0..self.starts.max(1) {
            let mut centres = Centres::new(spread_out(rows.view(), self.count, &mut rng, go_on)?);
            let mut round = 0;
            let inertia = loop {
                let owners = centres.owners(rows.view());
                let moved = Centres::new(centres.means(rows.view(), &owners));
                let shift = squared_distance(flat(&centres.values.view()), flat(&moved.values.view())).sqrt();
                let before = std::mem::replace(&mut centres, moved);
                go_on().continue_value()?;
                round += 1;
                if shift < self.tolerance || round >= self.rounds {
                    break before.inertia(rows.view(), &owners);
                }
            };
            if tightest.as_ref().is_none_or(|(least, _)| inertia < *least) {
                tightest = Some((inertia, centres));
            }
        }
        tightest.map(|(_, centres)| centres)
    }
}

impl Centres {
    fn new(values: Array2<f32>) -> Self {
        let half_squares = values.rows().into_iter().map(|centre| centre.dot(&centre) / 2.0).collect();
        Self { transposed: Packed::new(values.t()), values, half_squares }
    }

    /// `[centres, columns]`.
    pub fn values(&self) -> ArrayView2<'_, f32> {
        self.values.view()
    }

    /// The nearest centre of each row; the earlier wins a tie.
    pub fn owners(&self, rows: ArrayView2<f32>) -> Vec<usize> {
        let rows = rows.as_standard_layout();
        let block = |start: usize| {
            let rows = rows.slice(s![start..rows.nrows().min(start + BLOCK), ..]);
            let mut products = Array2::zeros((rows.nrows(), self.values.nrows()));
            self.transposed.product_into(rows, products.view_mut());
            let lists = products.rows_mut().into_iter().map(|list| list.into_slice().expect("row-major"));
            lists.enumerate().map(|(at, list)| self.owner(row(&rows, at), list)).collect::<Vec<_>>()
        };
        (0..rows.nrows()).into_par_iter().step_by(BLOCK).flat_map_iter(block).collect()
    }

    fn owner(&self, point: &[f32], products: &mut [f32]) -> usize {
        products.iter_mut().zip(&self.half_squares).for_each(|(value, half)| *value -= half);
        let highest = products.iter().copied().fold(f32::NEG_INFINITY, f32::max);
        let mut close = (0..products.len()).filter(|&centre| products[centre] >= highest - ROUNDING);
        let first = close.next().unwrap_or(0);
        let distance = |centre| squared_distance(row(&self.values.view(), centre), point);
        let nearer = |best, other| if distance(other) < distance(best) { other } else { best };
        close.fold(first, nearer)
    }

    /// The old centre counts as one more member, so that a cluster without any stays where it is.
    fn means(&self, rows: ArrayView2<f32>, owners: &[usize]) -> Array2<f32> {
        let mut members = Array2::<f32>::ones((self.values.nrows(), 1));
        owners.iter().for_each(|&owner| members[[owner, 0]] += 1.0);
        (sums(rows, owners, members.len()) + &self.values) / members
    }

    fn inertia(&self, rows: ArrayView2<f32>, owners: &[usize]) -> f32 {
        let distance = |(at, &owner)| squared_distance(row(&self.values.view(), owner), row(&rows, at));
        Array1::from(owners.par_iter().enumerate().map(distance).collect::<Vec<f32>>()).sum()
    }
}

/// The k-means++ start (Arthur and Vassilvitskii, 2007): each row is drawn by its squared distance from those before.
fn spread_out(
    rows: ArrayView2<f32>,
    count: usize,
    rng: &mut impl Rng,
    go_on: &(dyn Fn() -> ControlFlow<()> + Sync),
) -> Option<Array2<f32>> {
    // Where every row is a centre already, any will do.
    let mut draw = |weights: &[f32]| WeightedIndex::new(weights).map_or(0, |rows| rows.sample(rng));
    let mut chosen = vec![draw(&vec![1.0; rows.nrows()])];
    let squares: Vec<f32> = (0..rows.nrows()).map(|at| dot(row(&rows, at), row(&rows, at))).collect();
    let mut least = vec![f32::INFINITY; rows.nrows()];
    while chosen.len() < count {
        let newest = chosen[chosen.len() - 1];
        least.par_iter_mut().enumerate().with_min_len(BLOCK).for_each(|(at, least)| {
            let (centre, point) = (row(&rows, newest), row(&rows, at));
            let product = vectorised(
                #[inline(always)]
                || dot(centre, point),
            );
            if squares[newest] + squares[at] - 2.0 * product < *least + ROUNDING {
                *least = least.min(squared_distance(centre, point));
            }
        });
        chosen.push(draw(&least));
        go_on().continue_value()?;
    }
    Some(rows.select(Axis(0), &chosen).as_standard_layout().into_owned())
}

fn sums(rows: ArrayView2<f32>, owners: &[usize], count: usize) -> Array2<f32> {
    let mut sums = Array2::zeros((count, rows.ncols()));
    for (at, &owner) in owners.iter().enumerate() {
        add_scaled(sums.row_mut(owner).into_slice().expect("row-major"), 1.0, row(&rows, at));
    }
    sums
}

fn squared_distance(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + (a - b) * (a - b))
}

fn flat<'a>(matrix: &ArrayView2<'a, f32>) -> &'a [f32] {
    matrix.to_slice().expect("row-major")
}

fn row<'a>(matrix: &ArrayView2<'a, f32>, at: usize) -> &'a [f32] {
    &flat(matrix)[at * matrix.ncols()..][..matrix.ncols()]
}

#[cfg(test)]
mod tests {
    use linfa::DatasetBase;
    use linfa::traits::{Fit, Predict};
    use nettention_tensor::check::random;
    use nettention_tensor::kernel::normalise_rows;

    use super::*;

    #[test]
    fn the_centres_and_clusters_are_those_of_linfa() {
        for (rows, columns, count, seed) in [(600, 24, 7, 100), (300, 3, 40, 101), (900, 70, 3, 102)] {
            let mut unit = random(rows, columns, seed).mapv(|value| value as f32);
            normalise_rows(&mut unit);
            let theirs = linfa_clustering::KMeans::params_with_rng(count, stream(seed, "k-means", 0))
                .n_runs(5)
                .max_n_iterations(100)
                .tolerance(1e-3)
                .fit(&DatasetBase::from(unit.view()))
                .unwrap();
            let ours = KMeans::new(count).fit(unit.view(), seed, &|| ControlFlow::Continue(())).unwrap();
            assert_eq!(ours.values(), theirs.centroids());
            let clusters: Array1<usize> = theirs.predict(&unit);
            assert_eq!(ours.owners(unit.view()), clusters.to_vec());
        }
    }

    #[test]
    fn a_break_ends_it() {
        assert!(KMeans::new(2).fit(Array2::eye(5).view(), 100, &|| ControlFlow::Break(())).is_none());
    }
}
