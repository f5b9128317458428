//! A node's own code: its projected attributes, joined by those of the nodes most like it.

use ndarray::Array2;
use nettention_graph::{Attributes, Sparse};
use nettention_tensor::kernel::{Packed, add_scaled, for_each_row, normalise};

use crate::dense::sample;
use crate::projection::Projection;
use crate::{Error, Stored};

/// Attribute neighbours are sought among this many training nodes, which keeps the cost linear.
const ANCHORS: usize = 4096;
const NEIGHBOURS: usize = 10;
/// With fewer anchors for each neighbour, the nearest are not near.
const ANCHORS_PER_NEIGHBOUR: usize = 100;
const NEIGHBOURS_WEIGHT: f32 = 2.0;

#[derive(Debug)]
pub(super) struct OwnCode {
    pub projection: Projection,
    /// `[anchors, rank]`.
    anchors: Array2<f32>,
    transposed: Packed,
}

impl OwnCode {
    pub fn fit(attributes: &Attributes, width: usize, seed: u64) -> Result<Self, Error> {
        let projection = Projection::fit(attributes, true, width, seed)?;
        let anchors = attributes.select(&sample(attributes.matrix().rows(), ANCHORS, seed, "anchors"));
        let anchors = projection.apply(&projection.weighting.apply(&anchors));
        Ok(Self::new(projection, anchors))
    }

    fn new(projection: Projection, anchors: Array2<f32>) -> Self {
        Self { projection, transposed: Packed::new(anchors.t()), anchors }
    }

    pub fn rank(&self) -> usize {
        self.projection.rank()
    }

    /// Unit rows for a block of weighted rows; zero for a node without attributes.
    pub fn apply(&self, weighted: &Sparse) -> Array2<f32> {
        let mut codes = self.projection.apply(weighted);
        let count = NEIGHBOURS.min(self.anchors.nrows() / ANCHORS_PER_NEIGHBOUR);
        let mut similarities = Array2::zeros((codes.nrows(), self.anchors.nrows()));
        self.transposed.product_into(codes.view(), similarities.view_mut());
        for_each_row(
            &mut codes,
            #[inline(always)]
            |node, code| {
                let similarities = similarities.row(node).to_slice().expect("row-major");
                for (_, anchor) in nearest(similarities, count) {
                    let anchor = self.anchors.row(anchor).to_slice().expect("row-major");
                    add_scaled(code, NEIGHBOURS_WEIGHT / count as f32, anchor);
                }
                normalise(code);
            },
        );
        codes
    }

    pub fn store(&self, stored: &mut Stored) {
        self.projection.store(stored);
        stored.put_tensor("anchors", self.anchors.clone());
    }

    pub fn restore(stored: &mut Stored) -> Result<Self, Error> {
        let projection = Projection::restore(stored)?;
        let anchors = stored.take_tensor("anchors", [None, Some(projection.rank())])?;
        if anchors.nrows() > ANCHORS {
            return Err(Error::Damaged(format!("there are {} anchors", anchors.nrows())));
        }
        Ok(Self::new(projection, anchors))
    }
}

/// The `count` largest positive values with their positions; the earlier wins a tie.
#[inline(always)]
fn nearest(similarities: &[f32], count: usize) -> Vec<(f32, usize)> {
    const RUN: usize = 16;
    let (mut best, mut floor) = (Vec::<(f32, usize)>::with_capacity(count + 1), 0.0);
    for (run, values) in similarities.chunks(RUN).enumerate() {
        // Without a branch, so that most runs are passed over by one vector comparison.
        if count == 0 || !values.iter().fold(false, |any, &value| any | (value > floor)) {
            continue;
        }
        for (offset, &value) in values.iter().enumerate() {
            if value > floor {
                best.insert(best.partition_point(|kept| kept.0 >= value), (value, run * RUN + offset));
                best.truncate(count);
                floor = if best.len() == count { best[count - 1].0 } else { 0.0 };
            }
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_are_the_largest_positive_values() {
        let mut values = vec![-1.0; 50];
        [(3, 0.2), (17, 0.9), (18, 0.5), (40, 0.5), (49, 0.7)]
            .iter()
            .for_each(|&(at, value)| values[at] = value);
        assert_eq!(nearest(&values, 3), [(0.9, 17), (0.7, 49), (0.5, 18)]);
        assert_eq!(nearest(&values, 9).len(), 5);
        assert_eq!(nearest(&values, 0), []);
    }
}
