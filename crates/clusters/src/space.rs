//! Vectors as directions from their mean, and the centres of groups of them.

use std::ops::ControlFlow;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, ArrayViewMut1, Axis};
use nettention_eval::KMeans;
use nettention_tensor::kernel::{Packed, normalise_rows};
use rayon::prelude::*;

/// Rows in one matrix product.
const BLOCK: usize = 256;
/// A unit vector this close to the mean differs from it by rounding alone.
const ROUNDING: f32 = 1e-4;

/// The nodes' vectors. What they all share is taken away, as it would make every pair look alike.
pub struct Space<'a> {
    vectors: ArrayView2<'a, f32>,
    mean: Array1<f32>,
}

/// Where a node stands among the centres.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub centre: usize,
    /// The cosine with that centre.
    pub closeness: f32,
    /// One minus its distance from that centre over its distance from the next: the simplified silhouette.
    pub fit: f32,
}

/// One direction for each group.
pub struct Centres {
    transposed: Packed,
    count: usize,
}

impl<'a> Space<'a> {
    /// The mean is that of the rows in `sample`.
    pub fn new(vectors: ArrayView2<'a, f32>, sample: &[usize]) -> Self {
        let mut space = Self { vectors, mean: Array1::zeros(vectors.ncols()) };
        let mean = space.rows(sample).mapv(f64::from).mean_axis(Axis(0));
        space.mean = mean.map_or(space.mean, |mean| mean.mapv(|value| value as f32));
        space
    }

    /// The directions of some nodes: rows of unit length, or of zeros.
    pub fn rows(&self, nodes: &[usize]) -> Array2<f32> {
        let mut rows = Array2::zeros((nodes.len(), self.mean.len()));
        for (row, &node) in rows.rows_mut().into_iter().zip(nodes) {
            self.direction(self.vectors.row(node), row);
        }
        rows
    }

    fn direction(&self, vector: ArrayView1<f32>, mut row: ArrayViewMut1<f32>) {
        // In double precision, where no finite row overflows.
        let length = vector.fold(0.0, |sum, &value| sum + f64::from(value).powi(2)).sqrt();
        let scale = if length > 0.0 { length.recip() } else { 0.0 };
        row.zip_mut_with(&vector, |unit, &value| *unit = (f64::from(value) * scale) as f32);
        row -= &self.mean;
        let length = row.dot(&row).sqrt();
        row *= if length > ROUNDING { length.recip() } else { 0.0 };
    }

    /// Every node's place, a block at a time so that the vectors are never copied whole.
    pub fn places(&self, centres: &Centres) -> Vec<Place> {
        let nodes: Vec<usize> = (0..self.vectors.nrows()).collect();
        nodes.par_chunks(BLOCK).flat_map_iter(|nodes| centres.places(self.rows(nodes).view())).collect()
    }
}

impl Centres {
    /// The mean direction of each group that has a row.
    pub fn of(rows: ArrayView2<f32>, groups: &[usize]) -> Self {
        let mut used = groups.to_vec();
        used.sort_unstable();
        used.dedup();
        let mut sums = Array2::zeros((used.len(), rows.ncols()));
        for (row, group) in rows.rows().into_iter().zip(groups) {
            sums.row_mut(used.partition_point(|other| other < group)).scaled_add(1.0, &row);
        }
        normalise_rows(&mut sums);
        Self { transposed: Packed::new(sums.t()), count: used.len() }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn places(&self, rows: ArrayView2<f32>) -> Vec<Place> {
        let mut cosines = Array2::zeros((rows.nrows(), self.count));
        self.transposed.product_into(rows, cosines.view_mut());
        cosines.rows().into_iter().map(place).collect()
    }
}

fn place(cosines: ArrayView1<f32>) -> Place {
    let (mut centre, mut best, mut next) = (0, f32::NEG_INFINITY, f32::NEG_INFINITY);
    for (at, &cosine) in cosines.iter().enumerate() {
        next = next.max(cosine.min(best));
        if cosine > best {
            (centre, best) = (at, cosine);
        }
    }
    let distance = |cosine: f32| (1.0 - cosine).max(0.0).sqrt();
    let has_rival = next.is_finite() && distance(next) > 0.0;
    Place {
        centre,
        closeness: best,
        fit: if has_rival { 1.0 - distance(best) / distance(next) } else { 0.0 },
    }
}

pub fn mean_fit<'a>(places: impl ExactSizeIterator<Item = &'a Place>) -> f64 {
    let count = places.len().max(1);
    places.fold(0.0, |sum, place| sum + f64::from(place.fit)) / count as f64
}

pub fn groups_by(k_means: KMeans, rows: ArrayView2<f32>, seed: u64) -> Vec<usize> {
    k_means.fit(rows, seed, &|| ControlFlow::Continue(())).expect("nothing stops it").owners(rows)
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn the_fit_is_one_at_a_centre_and_zero_halfway() {
        let fit = |cosines: Array1<f32>| place(cosines.view()).fit;
        assert_eq!([fit(array![0.2, 1.0]), fit(array![0.6, -1.0, 0.6]), fit(array![0.9])], [1.0, 0.0, 0.0]);
        assert_eq!(fit(array![0.0, 0.75, -0.5]), 0.5);
    }
}
