//! Whole-graph passes in row blocks.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, ArrayViewMut1, ArrayViewMut2, Axis, s};
use nettention_graph::{Graph, Sparse};
use nettention_projection::sparse::entries;
use nettention_tensor::kernel::{vectorised, weighted_sums};
use rayon::prelude::*;

use crate::inputs::strength;

/// Rows in a block of a round: its LSTM gates stay in the second-level cache.
const ROUND_BLOCK: usize = 96;
/// Rows in a block of a map, which may lay its weights out anew for each.
const MAP_BLOCK: usize = 384;

/// Where the neighbours in one relation are found.
pub(crate) enum Along {
    /// The relation is the undirected view.
    View,
    /// The graph has no such edges.
    Nothing,
    /// `[nodes, nodes]`.
    Matrix(Sparse),
}

/// Where a block's sums over neighbours come from.
#[derive(Clone, Copy)]
enum Sums<'a> {
    /// They are found as they are asked for, from the states of all nodes.
    InGraph {
        view: &'a Graph,
        relations: &'a [Along],
        states: &'a Array2<f32>,
    },
    Given(&'a GivenSums),
}

/// The sums of a caller that holds the nodes in shards.
pub(crate) struct GivenSums {
    /// Over the view, of all columns of the states; then over each relation, of the columns `apart`.
    pub sums: Array2<f32>,
    /// The sums of edge weights: in the view, then in each relation.
    pub strengths: Array2<f32>,
    pub apart: Range<usize>,
}

/// Some nodes in the middle of a round.
pub(crate) struct Block<'a> {
    /// Counted from 0.
    pub round: usize,
    pub own: ArrayView2<'a, f32>,
    pub state: ArrayView2<'a, f32>,
    /// To be filled with the next states.
    pub next: ArrayViewMut2<'a, f32>,
    pub strengths: &'a [f32],
    sums: Sums<'a>,
    /// The row and the column at which its states begin among all.
    corner: (usize, usize),
}

impl Block<'_> {
    /// The same nodes, with some columns alone.
    pub fn columns(&mut self, own: Range<usize>, state: Range<usize>) -> Block<'_> {
        Block {
            round: self.round,
            own: self.own.slice(s![.., own]),
            state: self.state.slice(s![.., state.clone()]),
            corner: (self.corner.0, self.corner.1 + state.start),
            next: self.next.slice_mut(s![.., state]),
            strengths: self.strengths,
            sums: self.sums,
        }
    }

    /// Sets some rows of `next` to the edge-weighted sums of their neighbours' states.
    pub fn sum(&mut self, rows: Range<usize>) {
        let corner = (self.corner.0 + rows.start, self.corner.1);
        self.sums.fill(None, corner, self.next.slice_mut(s![rows, ..]));
    }

    /// The neighbours' mean of some columns, in one of the model's relations or else in the view; zero without any.
    pub fn means(&self, relation: Option<usize>, columns: Range<usize>) -> Array2<f32> {
        let mut sums = Array2::zeros((self.strengths.len(), columns.len()));
        self.sums.fill(relation, (self.corner.0, self.corner.1 + columns.start), sums.view_mut());
        divided(sums, &relation.map_or_else(|| self.strengths.to_vec(), |at| self.strengths_along(at)))
    }

    /// Each node's sum of edge weights in one of the model's relations.
    pub fn strengths_along(&self, relation: usize) -> Vec<f32> {
        let nodes = self.corner.0..self.corner.0 + self.strengths.len();
        match self.sums {
            Sums::Given(given) => given.strengths.slice(s![nodes, 1 + relation]).to_vec(),
            Sums::InGraph { relations, .. } => match &relations[relation] {
                Along::View => self.strengths.to_vec(),
                Along::Nothing => vec![0.0; nodes.len()],
                Along::Matrix(matrix) => nodes.map(|node| entries(matrix, node).1.iter().sum()).collect(),
            },
        }
    }

    /// Sets `next` to `factor` times the mean over the neighbours and the node itself, which weighs `stay`.
    pub fn average(&mut self, stay: f32, factor: f32) {
        self.sum(0..self.strengths.len());
        let rows = self.next.rows_mut().into_iter().zip(self.state.rows()).zip(self.strengths);
        vectorised(
            #[inline(always)]
            || {
                for ((next, state), strength) in rows {
                    let share = factor / (strength + stay);
                    for (next, state) in cells(next).iter_mut().zip(state.to_slice().unwrap_or_default()) {
                        *next = share * (*next + stay * state);
                    }
                }
            },
        );
    }

    /// One round of personalised PageRank.
    pub fn diffuse(&mut self, stay: f32, restart: f32) {
        self.average(stay, 1.0 - restart);
        self.next.scaled_add(restart, &self.own);
    }
}

impl Sums<'_> {
    /// Fills `out` with the sums that begin at a node and a column.
    fn fill(self, relation: Option<usize>, (node, column): (usize, usize), mut out: ArrayViewMut2<f32>) {
        match self {
            Self::Given(GivenSums { sums, strengths, apart }) => {
                let from_end = |relation: usize| (strengths.ncols() - 1 - relation) * apart.len();
                let left = relation.map_or(column, |at| sums.ncols() - from_end(at) + column - apart.start);
                out.assign(&sums.slice(s![node..node + out.nrows(), left..left + out.ncols()]));
            }
            Self::InGraph { view, relations, states } => {
                let (dense, stride) = (&states.as_slice().expect("row-major")[column..], states.ncols());
                let in_view =
                    |at: usize| (view.neighbours((node + at) as u32), view.weights((node + at) as u32));
                match relation.map_or(&Along::View, |relation| &relations[relation]) {
                    Along::View => weighted_sums(in_view, dense, stride, out),
                    Along::Nothing => out.fill(0.0),
                    Along::Matrix(matrix) => {
                        weighted_sums(|at| entries(matrix, node + at), dense, stride, out)
                    }
                }
            }
        }
    }
}

fn divided(mut sums: Array2<f32>, strengths: &[f32]) -> Array2<f32> {
    for (mut sum, strength) in sums.rows_mut().into_iter().zip(strengths) {
        sum /= strength.max(f32::MIN_POSITIVE);
    }
    sums
}

#[inline(always)]
pub(crate) fn cells(row: ArrayViewMut1<'_, f32>) -> &mut [f32] {
    row.into_slice().expect("rows are contiguous")
}

fn blocks(
    matrix: &mut Array2<f32>,
    height: usize,
) -> impl IndexedParallelIterator<Item = (Range<usize>, ArrayViewMut2<'_, f32>)> {
    let numbered = matrix.axis_chunks_iter_mut(Axis(0), height).into_par_iter().enumerate();
    numbered.map(move |(index, block)| (index * height..index * height + block.nrows(), block))
}

/// A matrix made block by block, in parallel.
pub(crate) fn map_rows(
    shape: (usize, usize),
    fill: impl Fn(Range<usize>, ArrayViewMut2<f32>) + Sync,
) -> Array2<f32> {
    let mut matrix = Array2::zeros(shape);
    blocks(&mut matrix, MAP_BLOCK).for_each(|(rows, block)| fill(rows, block));
    matrix
}

/// Two matrices with as many rows, made together.
pub(crate) fn map_row_pairs(
    rows: usize,
    widths: [usize; 2],
    fill: impl Fn(Range<usize>, ArrayViewMut2<f32>, ArrayViewMut2<f32>) + Sync,
) -> [Array2<f32>; 2] {
    let [mut first, mut second] = widths.map(|width| Array2::zeros((rows, width)));
    (blocks(&mut first, MAP_BLOCK).zip(blocks(&mut second, MAP_BLOCK)))
        .for_each(|((rows, first), (_, second))| fill(rows, first, second));
    [first, second]
}

/// A state that rounds of neighbour sums carry forward.
pub(crate) struct Propagation<'a> {
    graph: &'a Graph,
    /// None, unless they are set.
    pub relations: &'a [Along],
    own: ArrayView2<'a, f32>,
    pub state: Array2<f32>,
    spare: Array2<f32>,
    /// The rounds that have ended.
    pub done: usize,
}

impl<'a> Propagation<'a> {
    pub fn new(graph: &'a Graph, own: ArrayView2<'a, f32>, state: Array2<f32>) -> Self {
        Self { graph, relations: &[], own, spare: Array2::zeros(state.dim()), state, done: 0 }
    }

    pub fn round(&mut self, advance: impl Fn(Block) + Sync) {
        let Self { graph, relations, own, state, spare, done } = self;
        let sums = Sums::InGraph { view: graph, relations, states: state };
        advance_blocks(*done, (own.view(), state.view()), sums, spare, advance);
        std::mem::swap(state, spare);
        *done += 1;
    }

    /// The last state; the spare one is freed.
    pub fn end(self) -> Array2<f32> {
        self.state
    }
}

/// [`Propagation::round`] for some nodes whose sums are given.
pub(crate) fn advance_rows(
    round: usize,
    rows: (ArrayView2<f32>, ArrayView2<f32>),
    sums: &GivenSums,
    advance: impl Fn(Block) + Sync,
) -> Array2<f32> {
    let mut next = Array2::zeros(rows.1.dim());
    advance_blocks(round, rows, Sums::Given(sums), &mut next, advance);
    next
}

fn advance_blocks(
    round: usize,
    (own, state): (ArrayView2<f32>, ArrayView2<f32>),
    sums: Sums,
    next: &mut Array2<f32>,
    advance: impl Fn(Block) + Sync,
) {
    blocks(next, ROUND_BLOCK).for_each(|(rows, mut next)| {
        let strengths: Vec<f32> = match sums {
            Sums::InGraph { view, .. } => rows.clone().map(|node| strength(view, node as u32)).collect(),
            Sums::Given(given) => given.strengths.slice(s![rows.clone(), 0]).to_vec(),
        };
        let (corner, rows) = ((rows.start, 0), s![rows, ..]);
        let (own, state) = (own.slice(rows), state.slice(rows));
        advance(Block { round, own, state, next: next.view_mut(), strengths: &strengths, sums, corner });
    });
}
