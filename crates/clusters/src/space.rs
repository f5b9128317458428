//! The members as points, and their places among the centres of groups.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, ArrayViewMut1, Axis, concatenate};
use nettention_eval::KMeans;
use nettention_random::stream;
use nettention_tensor::kernel::{Packed, normalise_rows, product};
use nettention_tensor::linalg::leading_eigen;
use rand::Rng;
use rayon::prelude::*;

use crate::constants::{BAND_PRIOR, LEVELLED_RANK, MIXED_ROWS, SAMPLE};

/// Rows in one matrix product.
const BLOCK: usize = 256;
/// A unit vector this close to the mean differs from it by rounding alone.
const ROUNDING: f32 = 1e-4;

/// The members' vectors as directions from their mean. What they all share would make every pair look alike.
#[derive(Clone)]
pub struct Space<'a> {
    vectors: ArrayView2<'a, f32>,
    nodes: &'a [u32],
    /// The mean of each band of members, and each member's band. At first there is one.
    means: Array2<f32>,
    bands: Vec<u8>,
    /// Directions to damp, as columns, and as rows times the share to take away.
    damped: Option<(Array2<f32>, Array2<f32>)>,
    /// More coordinates for each member, and the length of a direction beside them.
    profiles: Option<(ArrayView2<'a, f32>, f32)>,
    /// The members that the centres come from, and their points.
    pub sample: Vec<usize>,
    pub sampled: Array2<f32>,
    pub seed: u64,
}

/// Where a member stands among the centres.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub centre: usize,
    pub distance: f32,
    /// One minus its distance from that centre over its distance from the next: the simplified silhouette.
    pub fit: f32,
}

struct Centres {
    transposed: Packed,
    squares: Array1<f32>,
}

impl<'a> Space<'a> {
    pub fn new(vectors: ArrayView2<'a, f32>, nodes: &'a [u32], seed: u64) -> Self {
        let mut rng = stream(seed, "clustered nodes", 0);
        let sample = rand::seq::index::sample(&mut rng, nodes.len(), nodes.len().min(SAMPLE)).into_vec();
        let (means, sampled) = (Array2::zeros((1, vectors.ncols())), Array2::zeros((0, 0)));
        let bands = vec![0; nodes.len()];
        Self { vectors, nodes, means, bands, damped: None, profiles: None, sample, sampled, seed }.centred()
    }

    /// A band with few members leans to the mean of all.
    fn centred(mut self) -> Self {
        let count = usize::from(self.bands.iter().copied().max().unwrap_or(0)) + 1;
        self.means = Array2::zeros((count, self.vectors.ncols()));
        let rows = self.rows(&self.sample).mapv(f64::from);
        let Some(mean) = rows.mean_axis(Axis(0)) else { return self.resampled() };
        let (mut sums, mut sizes) =
            (Array2::zeros(self.means.dim()), Array2::from_elem((count, 1), BAND_PRIOR));
        for (row, band) in rows.rows().into_iter().zip(self.sample.iter().map(|&member| self.bands[member])) {
            sums.row_mut(band.into()).scaled_add(1.0, &(&row - &mean));
            sizes[[band.into(), 0]] += 1.0;
        }
        Self { means: (sums / sizes + mean).mapv(|value| value as f32), ..self }.resampled()
    }

    /// The same without what members of about one degree share, and with its strongest directions damped to the
    /// strength of a later one, if there are enough.
    pub fn levelled(&self, degree: impl Fn(u32) -> usize) -> Option<Self> {
        let bands = self.nodes.iter().map(|&node| (degree(node) + 1).ilog2() as u8).collect();
        let space = Self { bands, ..self.clone() }.centred();
        let rows = space.sampled.view();
        let covariance = |block: ArrayView2<f32>| product(rows.t(), product(rows, block).view());
        let is_roomy = rows.nrows().min(rows.ncols()) > 2 * LEVELLED_RANK;
        let axes =
            is_roomy.then(|| leading_eigen(rows.ncols(), LEVELLED_RANK, 6, self.seed, covariance))?.ok()?;
        let level = *axes.values.get(LEVELLED_RANK - 1).filter(|&&level| level > ROUNDING)?;
        let excess = Array1::from_iter(axes.values.iter().map(|value| 1.0 - (level / value).sqrt()));
        let taken = (&axes.vectors * &excess).t().to_owned();
        Some(Self { damped: Some((axes.vectors, taken)), ..space }.resampled())
    }

    /// Each direction, at this `length`, after the member's row of `profiles`.
    pub fn beside<'b>(&'b self, profiles: ArrayView2<'b, f32>, length: f32) -> Space<'b> {
        let Self { nodes, means, bands, damped, sample, sampled, seed, .. } = self.clone();
        let (vectors, profiles) = (self.vectors.view(), Some((profiles, length)));
        Space { vectors, nodes, means, bands, damped, profiles, sample, sampled, seed }.resampled()
    }

    fn resampled(self) -> Self {
        Self { sampled: self.rows(&self.sample), ..self }
    }

    fn rows(&self, members: &[usize]) -> Array2<f32> {
        let mut rows = Array2::zeros((members.len(), self.vectors.ncols()));
        for (row, &member) in rows.rows_mut().into_iter().zip(members) {
            self.direction(member, row);
        }
        if let Some((axes, taken)) = &self.damped {
            rows -= &product(product(rows.view(), axes.view()).view(), taken.view());
            normalise_rows(&mut rows);
        }
        let Some((profiles, length)) = self.profiles else { return rows };
        concatenate![Axis(1), profiles.select(Axis(0), members), rows * length]
            .as_standard_layout()
            .into_owned()
    }

    /// A row of unit length, or of zeros.
    fn direction(&self, member: usize, mut row: ArrayViewMut1<f32>) {
        let vector = self.vectors.row(self.nodes[member] as usize);
        // In double precision, where no finite row overflows.
        let length = vector.fold(0.0, |sum, &value| sum + f64::from(value).powi(2)).sqrt();
        let scale = if length > 0.0 { length.recip() } else { 0.0 };
        row.zip_mut_with(&vector, |unit, &value| *unit = (f64::from(value) * scale) as f32);
        row -= &self.means.row(self.bands[member].into());
        let length = row.dot(&row).sqrt();
        row *= if length > ROUNDING { length.recip() } else { 0.0 };
    }

    /// Every member at the nearest of the centres of the sample's `groups`.
    pub fn places(&self, groups: &[usize]) -> Vec<Place> {
        self.placed(&self.centres([self.sampled.clone()], groups), None)
    }

    /// One round of k-means on the sample's `groups`.
    pub fn regrouped(&self, groups: &[usize]) -> Vec<usize> {
        let places = self.centres([self.sampled.clone()], groups).places(self.sampled.view(), None);
        places.iter().map(|place| place.centre).collect()
    }

    /// Every member in the group that it is given.
    pub fn places_in(&self, groups: &[usize]) -> Vec<Place> {
        let members = Vec::from_iter(0..self.nodes.len());
        let centres = self.centres(members.chunks(BLOCK).map(|members| self.rows(members)), groups);
        self.placed(&centres, Some(&dense(groups).0))
    }

    /// Every member at the nearest of `count` centres that k-means finds.
    pub fn divided(&self, count: usize) -> Vec<Place> {
        self.places(&self.k_means(KMeans::new(count.min(self.sample.len())), self.sampled.view()))
    }

    /// The mean fit of `count` quickly found clusters of `rows`.
    pub fn rough_fit(&self, rows: ArrayView2<f32>, count: usize) -> f64 {
        let mut k_means = KMeans::new(count.min(rows.nrows()));
        (k_means.starts, k_means.rounds) = (1, 15);
        mean_fit(self.centres([rows.to_owned()], &self.k_means(k_means, rows)).places(rows, None).iter())
    }

    /// Sums of `rows` with random factors, which have the rows' covariance and none of their groups.
    pub fn cloud(&self, rows: ArrayView2<f32>) -> Array2<f32> {
        let (mut rng, mut cloud) = (stream(self.seed, "one cloud", 0), Array2::zeros(rows.dim()));
        for mut point in cloud.rows_mut() {
            for _ in 0..MIXED_ROWS {
                point.scaled_add(rng.gen_range(-1.0..1.0), &rows.row(rng.gen_range(0..rows.nrows())));
            }
        }
        if self.profiles.is_none() {
            normalise_rows(&mut cloud);
        }
        cloud
    }

    fn k_means(&self, k_means: KMeans, rows: ArrayView2<f32>) -> Vec<usize> {
        if rows.iter().all(|&value| value == 0.0) {
            return vec![0; rows.nrows()];
        }
        k_means.fit(rows, self.seed, &|| ControlFlow::Continue(())).expect("nothing stops it").owners(rows)
    }

    /// The mean of each group that has a row. That of directions is a direction.
    fn centres(&self, blocks: impl IntoIterator<Item = Array2<f32>>, groups: &[usize]) -> Centres {
        let (groups, count) = dense(groups);
        let (mut sums, mut sizes) =
            (Array2::zeros((count, self.sampled.ncols())), Array2::<f32>::zeros((count, 1)));
        let mut groups = groups.into_iter();
        for block in blocks {
            for (row, group) in block.rows().into_iter().zip(&mut groups) {
                sums.row_mut(group).scaled_add(1.0, &row);
                sizes[[group, 0]] += 1.0;
            }
        }
        if self.profiles.is_none() {
            normalise_rows(&mut sums)
        } else {
            sums /= &sizes
        }
        Centres {
            transposed: Packed::new(sums.t()),
            squares: sums.map_axis(Axis(1), |centre| centre.dot(&centre)),
        }
    }

    /// A block at a time, so that the vectors are never copied whole.
    fn placed(&self, centres: &Centres, groups: Option<&[usize]>) -> Vec<Place> {
        let block = |members: &[usize]| {
            centres.places(self.rows(members).view(), groups.map(|all| &all[members[0]..]))
        };
        Vec::from_iter(0..self.nodes.len()).par_chunks(BLOCK).flat_map_iter(block).collect()
    }
}

impl Centres {
    /// Each row at its centre in `groups`, or else at the nearest.
    fn places(&self, rows: ArrayView2<f32>, groups: Option<&[usize]>) -> Vec<Place> {
        let mut products = Array2::zeros((rows.nrows(), self.squares.len()));
        if rows.ncols() > 0 {
            self.transposed.product_into(rows, products.view_mut());
        }
        let place = |(at, row): (usize, ArrayView1<f32>)| {
            let squares = &self.squares + row.dot(&row) - 2.0 * &products.row(at);
            place(squares.view(), groups.map(|groups| groups[at]))
        };
        rows.rows().into_iter().enumerate().map(place).collect()
    }
}

/// `squares` are the squared distances from the centres.
fn place(squares: ArrayView1<f32>, given: Option<usize>) -> Place {
    let nearest = |but: Option<usize>| {
        (0..squares.len()).filter(|&at| Some(at) != but).min_by(|&a, &b| squares[a].total_cmp(&squares[b]))
    };
    let (centre, distance) =
        (given.or_else(|| nearest(None)).unwrap_or(0), |at: usize| squares[at].max(0.0).sqrt());
    let next = nearest(Some(centre)).map(distance).filter(|&next| next > 0.0);
    Place {
        centre,
        distance: distance(centre),
        fit: next.map_or(0.0, |next| (1.0 - distance(centre) / next).max(0.0)),
    }
}

pub fn mean_fit<'a>(places: impl ExactSizeIterator<Item = &'a Place>) -> f64 {
    let count = places.len().max(1);
    places.fold(0.0, |sum, place| sum + f64::from(place.fit)) / count as f64
}

/// Each value's rank among the different ones, and their number.
pub fn dense<T: Copy + Ord>(values: &[T]) -> (Vec<usize>, usize) {
    let mut ranks = BTreeMap::new();
    ranks.extend(values.iter().map(|&value| (value, 0)));
    ranks.values_mut().enumerate().for_each(|(at, rank)| *rank = at);
    (values.iter().map(|value| ranks[value]).collect(), ranks.len())
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn the_fit_is_one_at_a_centre_and_zero_halfway_or_beyond() {
        let fit = |squares: Array1<f32>| place(squares.view(), None).fit;
        assert_eq!([fit(array![1.6, 0.0]), fit(array![0.8, 4.0, 0.8]), fit(array![0.2])], [1.0, 0.0, 0.0]);
        assert_eq!([fit(array![2.0, 0.5, 3.0]), place(array![2.0, 0.5].view(), Some(0)).fit], [0.5, 0.0]);
    }
}
