//! Whole-graph passes in row blocks.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, ArrayViewMut1, ArrayViewMut2, Axis, s};
use nettention_graph::{Graph, Sparse};
use nettention_tensor::kernel::{add_scaled, vectorised, weighted_sum};
use rayon::prelude::*;

use crate::edges::strength;

/// Rows in a block of a round: its LSTM gates stay in the second-level cache.
const ROUND_BLOCK: usize = 96;
/// Rows in a block of a map, which may lay its weights out anew for each.
const MAP_BLOCK: usize = 384;

/// Where the neighbours in one relation are found. A caller that sums in shards has only the first two so far; a
/// variant that holds its sums and strengths would give it the rest.
pub(crate) enum Along {
    /// The relation is the undirected view, whose sums every round has.
    View,
    /// The graph has no such edges.
    Nothing,
    /// `[nodes, nodes]`.
    Matrix(Sparse),
}

/// Some nodes in the middle of a round.
pub(crate) struct Block<'a> {
    /// Counted from 0.
    pub round: usize,
    pub own: ArrayView2<'a, f32>,
    pub state: ArrayView2<'a, f32>,
    /// The edge-weighted sums of the neighbours' states, to be replaced by the next states.
    pub next: ArrayViewMut2<'a, f32>,
    pub strengths: &'a [f32],
    relations: &'a [Along],
    /// The states of all nodes, and where the block's begin among them.
    all: (ArrayView2<'a, f32>, usize),
}

impl Block<'_> {
    /// The same nodes, with some columns alone.
    pub fn columns(&mut self, own: Range<usize>, state: Range<usize>) -> Block<'_> {
        Block {
            round: self.round,
            own: self.own.slice(s![.., own]),
            state: self.state.slice(s![.., state.clone()]),
            next: self.next.slice_mut(s![.., state.clone()]),
            strengths: self.strengths,
            relations: self.relations,
            all: (self.all.0.slice(s![.., state]), self.all.1),
        }
    }

    /// The neighbours' mean of some columns; zero without neighbours. Ask before `next` is written.
    pub fn means(&self, columns: Range<usize>) -> Array2<f32> {
        divided(self.next.slice(s![.., columns]).to_owned(), self.strengths)
    }

    /// [`Self::means`] over the neighbours in one of the model's relations.
    pub fn means_along(&self, relation: usize, columns: Range<usize>) -> Array2<f32> {
        let mut sums = Array2::zeros((self.strengths.len(), columns.len()));
        let matrix = match &self.relations[relation] {
            Along::View => return self.means(columns),
            Along::Nothing => return sums,
            Along::Matrix(matrix) => matrix,
        };
        let states = self.all.0.slice(s![.., columns]);
        for (node, sum) in (self.all.1..).zip(sums.rows_mut()) {
            let sum = cells(sum);
            for (other, &weight) in matrix.outer_view(node).expect("a row for each node").iter() {
                add_scaled(sum, weight, states.row(other).to_slice().expect("rows are contiguous"));
            }
        }
        divided(sums, &self.strengths_along(relation))
    }

    /// Each node's sum of edge weights in one of the model's relations.
    pub fn strengths_along(&self, relation: usize) -> Vec<f32> {
        let nodes = self.all.1..self.all.1 + self.strengths.len();
        match &self.relations[relation] {
            Along::View => self.strengths.to_vec(),
            Along::Nothing => vec![0.0; nodes.len()],
            Along::Matrix(matrix) => {
                nodes.map(|node| matrix.data()[matrix.indptr().outer_inds_sz(node)].iter().sum()).collect()
            }
        }
    }

    /// Turns the sums into `factor` times the mean over the neighbours and the node itself, which weighs `stay`.
    pub fn average(&mut self, stay: f32, factor: f32) {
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
        let states = state.as_slice().expect("states are row-major");
        blocks(spare, ROUND_BLOCK).for_each(|(rows, mut next)| {
            let nodes = rows.start as u32..rows.end as u32;
            vectorised(
                #[inline(always)]
                || {
                    for (node, sum) in nodes.clone().zip(next.rows_mut()) {
                        weighted_sum(graph.neighbours(node), graph.weights(node), states, cells(sum));
                    }
                },
            );
            let strengths: Vec<f32> = nodes.map(|node| strength(graph, node)).collect();
            let all = (state.view(), rows.start);
            let (own, state) = (own.slice(s![rows.clone(), ..]), state.slice(s![rows, ..]));
            advance(Block {
                round: *done,
                own,
                state,
                next: next.view_mut(),
                strengths: &strengths,
                relations,
                all,
            });
        });
        std::mem::swap(state, spare);
        *done += 1;
    }

    /// The last state; the spare one is freed.
    pub fn end(self) -> Array2<f32> {
        self.state
    }
}

/// The sum of [`Block::next`] given from outside, advanced in the same blocks as [`Propagation::round`].
pub(crate) fn advance_rows(
    (round, relations): (usize, &[Along]),
    own: ArrayView2<f32>,
    state: ArrayView2<f32>,
    mut sums: Array2<f32>,
    strengths: &[f32],
    advance: impl Fn(Block) + Sync,
) -> Array2<f32> {
    blocks(&mut sums, ROUND_BLOCK).for_each(|(rows, mut next)| {
        let (own, state) = (own.slice(s![rows.clone(), ..]), state.slice(s![rows.clone(), ..]));
        let strengths = &strengths[rows];
        advance(Block { round, own, state, next: next.view_mut(), strengths, relations, all: (state, 0) });
    });
    sums
}
