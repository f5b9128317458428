//! Chooses the depth and the weights of the parts by the AUC on held-out edges.

use ndarray::{Array2, ArrayView2, s};
use nettention_graph::{Attributes, Graph, Pair};
use nettention_tensor::kernel::dot;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::head::{Weights, degree_coordinate};
use super::settings::Nettention;
use super::structure::mean_strength;
use super::validation::{Validation, auc};
use super::walker::Walker;
use crate::Error;
use crate::dense::{centre, mean_row, nodes, pick};
use crate::model::has_room;
use crate::rounds::{Propagation, map_row_pairs, strength};

const DEPTHS: [usize; 5] = [2, 4, 6, 8, 10];
const GRID: [f32; 12] = [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.85, 1.0, 1.25, 1.5];
/// A larger graph is watched through the held-out pairs' nodes and a few neighbours of each.
const WATCHED_NODES: usize = 50_000;
const WATCHED_NEIGHBOURS: usize = 4;

/// The AUC that a squared weight must earn; the attributes' counts from its usual value.
const ATTRIBUTE_PRICE: f32 = 0.03;
const STRUCTURE_PRICE: f32 = 0.008;
const DEGREE_PRICE: f32 = 0.01;
/// The AUC that one more round must earn.
const ROUND_PRICE: f32 = 0.0001;

/// How a vector is put together.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Choice {
    pub depth: usize,
    pub weights: Weights,
    /// The AUC on the held-out edges, less the price of leaving the usual weights.
    pub merit: f32,
}

impl Choice {
    /// What serves most graphs, and is taken when there are too few edges to search.
    pub const USUAL: Self = Self {
        depth: 10,
        weights: Weights { walk: 1.0, attribute: 0.7, structure: 0.3, degree: 0.15 },
        merit: 0.0,
    };

    /// With the values that the user fixed.
    pub fn overridden(mut self, settings: &Nettention) -> Self {
        self.depth = settings.depth.unwrap_or(self.depth);
        for (weight, given) in self.weights.searched().into_iter().zip(settings.weights()) {
            *weight = given.map_or(*weight, |given| given as f32);
        }
        self
    }

    /// Edges are not all that vectors are for, so a part that helps them little must not crowd out the others.
    fn price(&self) -> f32 {
        let Weights { attribute, structure, degree, .. } = self.weights;
        ATTRIBUTE_PRICE * (attribute - Self::USUAL.weights.attribute).powi(2)
            + STRUCTURE_PRICE * structure.powi(2)
            + DEGREE_PRICE * degree.powi(2)
            + ROUND_PRICE * self.depth as f32
    }
}

/// For each pair, the inner products of its two rows in one part: across, the first's own, the second's own.
type Products = Vec<[f32; 3]>;

pub(super) struct Search<'a> {
    settings: &'a Nettention,
    graph: Graph,
    /// Of the watched nodes.
    weighted: Attributes,
    own_codes: Array2<f32>,
    /// The watched nodes that are in a pair.
    ends: Vec<u32>,
    /// Positions in `ends`: the held-out edges, then the non-edges.
    pairs: Vec<Pair>,
    edge_count: usize,
    /// The attribute, structure and degree parts, which training does not change.
    fixed: [Products; 3],
}

impl<'a> Search<'a> {
    pub fn new(
        settings: &'a Nettention,
        validation: &Validation,
        weighted: &Attributes,
        own_codes: ArrayView2<f32>,
        structure: ArrayView2<f32>,
    ) -> Result<Self, Error> {
        let (train, pairs) = (&validation.train, [&validation.edges[..], &validation.non_edges].concat());
        let ends = distinct(pairs.iter().flat_map(|&(a, b)| [a, b]));
        let watched = if train.node_count() <= WATCHED_NODES {
            nodes(0..train.node_count())
        } else {
            let around = |&end: &u32| {
                let all = train.neighbours(end);
                all.iter().copied().step_by(all.len().div_ceil(WATCHED_NEIGHBOURS).max(1)).chain([end])
            };
            distinct(ends.iter().flat_map(around))
        };
        let position = |among: &[u32], node: u32| among.partition_point(|&other| other < node) as u32;
        let typical = mean_strength(train);
        let degree = |(node, _)| degree_coordinate(strength(train, node as u32), typical);
        let degrees = Array2::from_shape_fn((train.node_count(), 1), degree);
        Ok(Self {
            settings,
            graph: train.subgraph(&watched)?,
            weighted: weighted.select(&watched),
            own_codes: pick(own_codes, &watched),
            fixed: [
                products(own_codes, &pairs),
                products(structure, &pairs),
                products(degrees.view(), &pairs),
            ],
            pairs: pairs.iter().map(|&(a, b)| (position(&ends, a), position(&ends, b))).collect(),
            ends: ends.iter().map(|&end| position(&watched, end)).collect(),
            edge_count: validation.edges.len(),
        })
    }

    /// The best way to use `walker`, at `depth` if that is given.
    pub fn choose(&self, walker: &Walker, depth: Option<usize>) -> Choice {
        let depths = depth.or(self.settings.depth).map_or(DEPTHS.to_vec(), |depth| vec![depth]);
        let count = self.graph.node_count();
        let widths = [walker.own_width(has_room(count, walker.own_width(true))), walker.state_width()];
        let [own, state] = map_row_pairs(count, widths, |rows, own, state| {
            let weighted = self.weighted.select(&nodes(rows.clone()));
            walker.start(weighted.matrix(), self.own_codes.slice(s![rows, ..]), own, state);
        });
        let (mut walks, mut done) = (Propagation::new(&self.graph, own.view(), state), 0);
        let mut best: Option<Choice> = None;
        for depth in depths {
            (std::mem::replace(&mut done, depth)..depth)
                .for_each(|_| walks.round(|block| walker.advance(block)));
            let mut codes = walker.codes(pick(walks.state.view(), &self.ends).view());
            let mean = mean_row(&codes);
            centre(&mut codes, &mean);
            let choice = self.climb(depth, &products(codes.view(), &self.pairs));
            // Past its best depth a graph only blurs.
            if best.is_some_and(|best| choice.merit <= best.merit) {
                break;
            }
            best = Some(choice);
        }
        best.expect("there is a depth")
    }

    /// Coordinate ascent from the usual weights.
    fn climb(&self, depth: usize, walk: &Products) -> Choice {
        let mut best = self.judged(Choice { depth, ..Choice::USUAL.overridden(self.settings) }, walk);
        let free: Vec<usize> = (0..3).rev().filter(|&part| self.settings.weights()[part].is_none()).collect();
        for part in free.repeat(2) {
            let with = |&weight: &f32| {
                let mut other = best;
                *other.weights.searched()[part] = weight;
                self.judged(other, walk)
            };
            best = GRID.par_iter().map(with).collect::<Vec<_>>().into_iter().fold(best, better);
        }
        best
    }

    fn judged(&self, choice: Choice, walk: &Products) -> Choice {
        let [attribute, structure, degree] = &self.fixed;
        let (parts, shares) =
            ([walk, attribute, structure, degree], choice.weights.in_order().map(|w| w * w));
        let cosine = |pair: usize| {
            let joined =
                |at: usize| parts.iter().zip(shares).map(|(part, share)| share * part[pair][at]).sum();
            let [across, first, second]: [f32; 3] = [0, 1, 2].map(joined);
            across / (first * second).sqrt().max(f32::MIN_POSITIVE)
        };
        let mut scores: Vec<f32> = (0..self.pairs.len()).map(cosine).collect();
        let (edges, non_edges) = scores.split_at_mut(self.edge_count);
        Choice { merit: auc(edges, non_edges) - choice.price(), ..choice }
    }
}

/// The first on a tie.
fn better(first: Choice, second: Choice) -> Choice {
    if second.merit > first.merit { second } else { first }
}

fn distinct(nodes: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut nodes: Vec<u32> = nodes.collect();
    nodes.sort_unstable();
    nodes.dedup();
    nodes
}

fn products(rows: ArrayView2<f32>, pairs: &[Pair]) -> Products {
    let row = |node: u32| rows.row(node as usize).to_slice().expect("rows are contiguous");
    pairs.iter().map(|&(a, b)| [(a, b), (a, a), (b, b)].map(|(a, b)| dot(row(a), row(b)))).collect()
}
