//! A node's own code: its projected attributes, joined by those of the nodes most like it.

use ndarray::{Array2, ArrayView2, ArrayViewMut2};
use nettention_graph::{Attributes, Sparse};
use nettention_tensor::kernel::{Packed, add_scaled, for_each_row, normalise};
use serde::{Deserialize, Serialize};

use super::part::{Frame, Nodes, Part, Restore, Widths};
use crate::dense::sample;
use crate::projection::Projection;
use crate::{Error, Stored};

/// Attribute neighbours are sought among this many training nodes, which keeps the cost linear.
const ANCHORS: usize = 4096;
/// An empty matrix may claim any height.
const MOST_STORED_ANCHORS: usize = 1 << 16;
const NEIGHBOURS: usize = 10;
/// With fewer anchors for each neighbour, the nearest are not near.
const ANCHORS_PER_NEIGHBOUR: usize = 100;
const NEIGHBOURS_WEIGHT: f32 = 2.0;

/// The anchors that join a node's code, and their weight together.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Nearest {
    count: u8,
    weight: f32,
}

/// Turns attribute rows into own codes, which several parts start from.
#[derive(Debug)]
pub(crate) struct AttributeCoder {
    pub projection: Projection,
    /// `[anchors, rank]`.
    anchors: Array2<f32>,
    transposed: Packed,
    nearest: Nearest,
}

impl AttributeCoder {
    pub fn fit(attributes: &Attributes, width: usize, seed: u64) -> Result<Self, Error> {
        let projection = Projection::fit(attributes, true, width, seed)?;
        let anchors = attributes.select(&sample(attributes.matrix().rows(), ANCHORS, seed, "anchors"));
        let anchors = projection.apply(&projection.weighting.apply(&anchors));
        let count = NEIGHBOURS.min(anchors.nrows() / ANCHORS_PER_NEIGHBOUR) as u8;
        Ok(Self::new(projection, anchors, Nearest { count, weight: NEIGHBOURS_WEIGHT }))
    }

    fn new(projection: Projection, anchors: Array2<f32>, nearest: Nearest) -> Self {
        Self { projection, transposed: Packed::new(anchors.t()), anchors, nearest }
    }

    pub fn rank(&self) -> usize {
        self.projection.rank()
    }

    /// Unit rows for a block of weighted rows; zero for a node without attributes.
    pub fn apply(&self, weighted: &Sparse) -> Array2<f32> {
        let mut codes = self.projection.apply(weighted);
        let count = usize::from(self.nearest.count);
        let mut similarities = Array2::zeros((codes.nrows(), self.anchors.nrows()));
        self.transposed.product_into(codes.view(), similarities.view_mut());
        for_each_row(
            &mut codes,
            #[inline(always)]
            |node, code| {
                let similarities = similarities.row(node).to_slice().expect("row-major");
                for (_, anchor) in nearest(similarities, count) {
                    let anchor = self.anchors.row(anchor).to_slice().expect("row-major");
                    add_scaled(code, self.nearest.weight / count as f32, anchor);
                }
                normalise(code);
            },
        );
        codes
    }

    pub fn store(&self, stored: &mut Stored) {
        self.projection.store(stored);
        stored.put_tensor("anchors", self.anchors.clone());
        stored.put_value("anchors.nearest", self.nearest);
    }

    pub fn restore(stored: &mut Stored) -> Result<Self, Error> {
        let projection = Projection::restore(stored)?;
        let anchors = stored.take_tensor("anchors", [None, Some(projection.rank())])?;
        if anchors.nrows() > MOST_STORED_ANCHORS {
            return Err(Error::Damaged(format!("there are {} anchors", anchors.nrows())));
        }
        let format_1 = Nearest { count: (anchors.nrows() / 100).min(10) as u8, weight: 2.0 };
        Ok(Self::new(projection, anchors, stored.take_value_or("anchors.nearest", format_1)?))
    }
}

/// The own code as a part of the vector.
#[derive(Debug)]
pub(crate) struct OwnCode {
    pub rank: usize,
}

impl Part for OwnCode {
    fn name(&self) -> &'static str {
        "attribute"
    }

    fn widths(&self, _roomy: bool) -> Widths {
        Widths { own: self.rank, state: 0, code: self.rank }
    }

    fn rounds(&self, _depth: usize) -> usize {
        0
    }

    fn start(&self, nodes: &Nodes, mut own: ArrayViewMut2<f32>, _state: ArrayViewMut2<f32>) {
        own.assign(&nodes.own_codes);
    }

    fn code(&self, own: ArrayView2<f32>, _state: ArrayView2<f32>) -> Array2<f32> {
        own.to_owned()
    }

    /// The [`AttributeCoder`] holds it all.
    fn store(&self, _stored: &mut Stored) {}
}

impl Restore for OwnCode {
    fn restore(_stored: &mut Stored, frame: Frame) -> Result<Option<Self>, Error> {
        Ok(Some(Self { rank: frame.rank }))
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
