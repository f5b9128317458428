//! The fitted tuned preset, as the stages of a [`Model`].
//!
//! A node's `own` row is the walker's input, its own code, and 1 if its structure coordinates are known.
//! Its `state` row is the walker's state, its structure coordinates and its degree coordinate.

use std::ops::Range;
use std::sync::Arc;

use ndarray::{Array2, ArrayView2, ArrayViewMut2, s};
use nettention_graph::{Attributes, Ids};
use nettention_tensor::kernel::{normalise, normalise_rows, product};

use super::head::{Weights, degree_coordinate, fit_projection, join};
use super::own_code::OwnCode;
use super::settings::MAX_DEPTH;
use super::structure::KnownNodes;
use super::walker::Walker;
use crate::dense::{centre, mean_row, pick, sample};
use crate::model::{Layout, Stages, take_positive};
use crate::rounds::{Block, cells};
use crate::{Error, Model, Rows, Stored};

/// Nodes from which the last projection is learned.
const HEAD_SAMPLE: usize = 16_384;
const ATTENTION_SAMPLE: usize = 1024;

#[derive(Clone, Debug)]
pub(crate) struct NettentionStages {
    pub(super) own_code: Arc<OwnCode>,
    /// Absent if the attributes say nothing of the edges.
    pub(super) walker: Option<Arc<Walker>>,
    pub(super) known: Arc<KnownNodes>,
    pub(super) depth: usize,
    pub(super) mean_strength: f32,
    pub(super) weights: Weights,
    /// This and `projection` are empty until [`Self::fit_head`].
    pub(super) walk_mean: Array2<f32>,
    pub(super) projection: Array2<f32>,
}

impl NettentionStages {
    pub const KIND: &str = "nettention";

    /// The columns of `own` that are the walker's, and those of the own code.
    fn own_columns(&self, width: usize) -> [Range<usize>; 2] {
        let walker = width - 1 - self.own_code.rank();
        [0..walker, walker..width - 1]
    }

    /// The columns of `state` that are the walker's, and those of the structure coordinates.
    fn state_columns(&self) -> [Range<usize>; 2] {
        let walker = self.walker.as_ref().map_or(0, |walker| walker.state_width());
        [0..walker, walker..walker + self.known.width()]
    }

    fn walk_codes(&self, state: ArrayView2<f32>) -> Array2<f32> {
        self.walker.as_ref().map_or_else(|| Array2::zeros((state.nrows(), 0)), |walker| walker.codes(state))
    }

    fn joined(&self, own: ArrayView2<f32>, state: ArrayView2<f32>) -> Array2<f32> {
        let ([_, code], [_, structure]) = (self.own_columns(own.ncols()), self.state_columns());
        let mut walk = self.walk_codes(state);
        centre(&mut walk, &self.walk_mean);
        let (structure, degree) = (state.slice(s![.., structure]), state.slice(s![.., -1..]));
        join([walk.view(), own.slice(s![.., code]), structure, degree], self.weights)
    }

    /// Learns the last step from the training graph's rows after the last round.
    pub(super) fn fit_head(&mut self, rows: &Rows, dim: usize, seed: u64) -> Result<(), Error> {
        let nodes = sample(rows.own.nrows(), HEAD_SAMPLE, seed, "head");
        let [_, code] = self.own_columns(rows.own.ncols());
        let (own, state) =
            (pick(rows.own.slice(s![.., code.start..]), &nodes), pick(rows.state.view(), &nodes));
        self.walk_mean = mean_row(&self.walk_codes(state.view()));
        let mut joined = self.joined(own.view(), state.view());
        normalise_rows(&mut joined);
        self.projection = fit_projection(&joined, dim, seed)?;
        Ok(())
    }

    pub fn restore(stored: &mut Stored) -> Result<Self, Error> {
        let (own_code, known) = (OwnCode::restore(stored)?, KnownNodes::restore(stored)?);
        let has_walker = stored.values.contains_key("walker.shape");
        let walker = has_walker.then(|| Walker::restore(stored, &own_code)).transpose()?;
        let depth = stored.take_value("depth")?;
        if !(1..=MAX_DEPTH).contains(&depth) {
            return Err(Error::Damaged(format!("the depth is {depth}")));
        }
        let walk_width = walker.as_ref().map_or(0, Walker::width);
        let joined_width = (walk_width + own_code.rank() + 1).checked_add(known.width());
        Ok(Self {
            depth,
            mean_strength: take_positive(stored, "mean_strength")?,
            weights: stored.take_value("weights")?,
            walk_mean: stored.take_tensor("walk_mean", [Some(1), Some(walk_width)])?,
            projection: stored.take_tensor("projection", [joined_width.or(Some(0)), None])?,
            own_code: Arc::new(own_code),
            walker: walker.map(Arc::new),
            known: Arc::new(known),
        })
    }
}

impl Stages for NettentionStages {
    fn layout(&self, roomy: bool) -> Layout {
        Layout {
            columns: self.own_code.projection.weighting.columns(),
            own: self.walker.as_ref().map_or(0, |walker| walker.own_width(roomy)) + self.own_code.rank() + 1,
            state: self.state_columns()[1].end + 1,
            rounds: self.depth,
            dim: self.projection.ncols(),
        }
    }

    fn start(
        &self,
        ids: &[Option<&str>],
        rows: &Attributes,
        mut own: ArrayViewMut2<f32>,
        mut state: ArrayViewMut2<f32>,
    ) {
        let ([input, code], [walk, structure]) = (self.own_columns(own.ncols()), self.state_columns());
        let weighted = self.own_code.projection.weighting.apply(rows);
        let codes = self.own_code.apply(&weighted);
        if let Some(walker) = &self.walker {
            walker.start(
                &weighted,
                codes.view(),
                own.slice_mut(s![.., input]),
                state.slice_mut(s![.., walk]),
            );
        }
        own.slice_mut(s![.., code.clone()]).assign(&codes);
        for (node, id) in ids.iter().enumerate() {
            if let Some(coordinates) = id.and_then(|id| self.known.get(id)) {
                state.slice_mut(s![node, structure.clone()]).assign(&coordinates);
                own[[node, code.end]] = 1.0;
            }
        }
    }

    fn advance(&self, mut block: Block) {
        let ([input, code], [walk, structure]) = (self.own_columns(block.own.ncols()), self.state_columns());
        if let Some(walker) = &self.walker {
            walker.advance(block.columns(input, walk));
        }
        for (node, next) in block.next.rows_mut().into_iter().enumerate() {
            let (next, state) = (cells(next), block.state.row(node).to_slice().expect("rows are contiguous"));
            if block.own[[node, code.end]] > 0.0 {
                next[structure.clone()].copy_from_slice(&state[structure.clone()]);
            } else {
                normalise(&mut next[structure.clone()]);
            }
            next[structure.end] = degree_coordinate(block.strengths[node], self.mean_strength);
        }
    }

    fn finish(&self, own: ArrayView2<f32>, state: ArrayView2<f32>, mut vectors: ArrayViewMut2<f32>) {
        let mut projected = product(self.joined(own, state).view(), self.projection.view());
        normalise_rows(&mut projected);
        vectors.assign(&projected);
    }

    fn store(&self, stored: &mut Stored) {
        stored.put_value("kind", Self::KIND);
        self.own_code.store(stored);
        self.known.store(stored);
        self.walker.iter().for_each(|walker| walker.store(stored));
        stored.put_value("depth", self.depth);
        stored.put_value("mean_strength", self.mean_strength);
        stored.put_value("weights", self.weights);
        stored.put_tensor("walk_mean", self.walk_mean.clone());
        stored.put_tensor("projection", self.projection.clone());
    }

    fn needs_known_nodes(&self) -> bool {
        self.own_code.rank() == 0
    }

    fn attention(&self, attributes: &Attributes) -> Option<Array2<f32>> {
        let rows = attributes.select(&sample(attributes.matrix().rows(), ATTENTION_SAMPLE, 0, "attention"));
        self.walker.as_ref()?.attention(&self.own_code.projection.weighting.apply(&rows))
    }

    fn probes(&self) -> &[(String, String)] {
        &self.known.probes
    }

    fn restricted_to(&self, ids: &Ids) -> Option<Model> {
        Some(Model::new(Self { known: Arc::new(self.known.restricted_to(ids)), ..self.clone() }))
    }
}
