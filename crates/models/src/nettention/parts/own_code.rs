//! A node's own code: its projected attributes, joined by those of the nodes most like it.

use ndarray::{Array2, ArrayView2, ArrayViewMut2};
use nettention_graph::{Attributes, Sparse};
use nettention_nearest::Pool;
use nettention_projection::Projection;
use nettention_projection::dense::{nodes, sample};
use nettention_tensor::kernel::{add_scaled, for_each_row, normalise};
use serde::{Deserialize, Serialize};

use super::part::{Frame, Nodes, Part, Restore, Widths};
use crate::inputs::project;
use crate::model::rounds::map_rows;
use crate::nettention::constants::own_code::*;
use crate::{Error, Stored};

/// An empty matrix may claim any height.
const MOST_STORED_ANCHORS: usize = 1 << 16;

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
    pool: Pool,
    nearest: Nearest,
}

impl AttributeCoder {
    pub fn fit(attributes: &Attributes, width: usize, seed: u64) -> Result<Self, Error> {
        let projection = project(attributes, true, width, seed)?;
        let anchors = attributes.select(&sample(attributes.matrix().rows(), ANCHORS, seed, "anchors"));
        let anchors = projection.apply(&projection.weighting.apply(&anchors));
        let count = NEIGHBOURS.min(anchors.nrows() / ANCHORS_PER_NEIGHBOUR) as u8;
        Ok(Self::new(projection, anchors, Nearest { count, weight: NEIGHBOURS_WEIGHT }))
    }

    fn new(projection: Projection, anchors: Array2<f32>, nearest: Nearest) -> Self {
        Self { projection, pool: Pool::whole(anchors.view()), anchors, nearest }
    }

    pub fn rank(&self) -> usize {
        self.projection.rank()
    }

    /// Unit rows for a block of weighted rows; zero for a node without attributes.
    pub fn apply(&self, weighted: &Sparse) -> Array2<f32> {
        let mut codes = self.projection.apply(weighted);
        let count = usize::from(self.nearest.count);
        let similarities = self.pool.products(codes.view());
        for_each_row(
            &mut codes,
            #[inline(always)]
            |node, code| {
                let similarities = similarities.row(node).to_slice().expect("row-major");
                for near in
                    self.pool.best(similarities, count, |_| true).iter().filter(|near| near.similarity > 0.0)
                {
                    let anchor = self.anchors.row(near.node as usize).to_slice().expect("row-major");
                    add_scaled(code, self.nearest.weight / count as f32, anchor);
                }
                normalise(code);
            },
        );
        codes
    }

    /// [`Self::apply`] to any number of weighted rows.
    pub fn apply_to_all(&self, weighted: &Attributes) -> Array2<f32> {
        map_rows((weighted.matrix().rows(), self.rank()), |rows, mut codes| {
            codes.assign(&self.apply(weighted.select(&nodes(rows)).matrix()));
        })
    }

    /// The rows that it reads.
    pub fn weighted(&self, attributes: &Attributes) -> Result<Attributes, Error> {
        Ok(Attributes::new(self.projection.weighting.apply(attributes), attributes.fields().to_vec())?)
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
