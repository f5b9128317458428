//! Chooses the depth and the weights of the parts by the AUC on held-out edges.

use ndarray::{Array2, ArrayView2, s};
use nettention_graph::{Attributes, Graph, Pair};
use nettention_projection::dense::{nodes, pick};
use nettention_tensor::kernel::dot;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::holdout::{Holdout, auc};
use super::survey::Survey;
use crate::Error;
use crate::inputs::strength;
use crate::model::passes::has_room;
use crate::model::rounds::{Propagation, map_row_pairs};
use crate::nettention::constants::search::*;
use crate::nettention::parts::degree::Degree;
use crate::nettention::parts::part::Part;
use crate::nettention::parts::walk_code::WalkCode;
use crate::nettention::settings::Nettention;

/// The weights of the parts that held-out edges can judge.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Weights {
    pub walk: f32,
    pub attribute: f32,
    pub structure: f32,
    pub degree: f32,
}

impl Weights {
    fn in_order(self) -> [f32; 4] {
        [self.walk, self.attribute, self.structure, self.degree]
    }

    /// All but the walk's, which sets the scale.
    fn searched(&mut self) -> [&mut f32; 3] {
        [&mut self.attribute, &mut self.structure, &mut self.degree]
    }
}

/// How a vector is put together.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Choice {
    pub depth: usize,
    pub weights: Weights,
    /// The AUC on the held-out edges, less the penalty for leaving the usual weights.
    #[serde(rename = "merit")]
    pub score: f32,
}

impl Choice {
    /// What serves most graphs, and is taken when there are too few edges to search.
    pub const USUAL: Self = Self {
        depth: USUAL.0,
        weights: Weights { walk: 1.0, attribute: USUAL.1, structure: USUAL.2, degree: USUAL.3 },
        score: 0.0,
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
    fn penalty(&self) -> f32 {
        let Weights { attribute, structure, degree, .. } = self.weights;
        ATTRIBUTE_PENALTY * (attribute - Self::USUAL.weights.attribute).powi(2)
            + STRUCTURE_PENALTY * structure.powi(2)
            + DEGREE_PENALTY * degree.powi(2)
            + ROUND_PENALTY * self.depth as f32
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
    /// `None` without held-out edges.
    pub fn new(settings: &'a Nettention, survey: &Survey) -> Result<Option<Self>, Error> {
        let Some(Holdout { train, edges, non_edges }) = &survey.holdout else { return Ok(None) };
        let (own_codes, structure) = (survey.own_codes.view(), survey.structure.view());
        let pairs = [&edges[..], non_edges].concat();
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
        let part = Degree::fit(train);
        let degree = |(node, _)| part.coordinate(strength(train, node as u32));
        let degrees = Array2::from_shape_fn((train.node_count(), 1), degree);
        Ok(Some(Self {
            settings,
            graph: train.subgraph(&watched)?,
            weighted: survey.weighted.select(&watched),
            own_codes: pick(own_codes, &watched),
            fixed: [
                products(own_codes, &pairs),
                products(structure, &pairs),
                products(degrees.view(), &pairs),
            ],
            pairs: pairs.iter().map(|&(a, b)| (position(&ends, a), position(&ends, b))).collect(),
            ends: ends.iter().map(|&end| position(&watched, end)).collect(),
            edge_count: edges.len(),
        }))
    }

    /// The best way to use `walk_code`, at `depth` if that is given.
    pub fn choose(&self, walk_code: &WalkCode, depth: Option<usize>) -> Choice {
        let depths = depth.or(self.settings.depth).map_or(DEPTHS.to_vec(), |depth| vec![depth]);
        let count = self.graph.node_count();
        let widths = walk_code.widths(has_room(count, walk_code.widths(true).own));
        let [own, state] = map_row_pairs(count, [widths.own, widths.state], |rows, own, state| {
            let weighted = self.weighted.select(&nodes(rows.clone()));
            walk_code.start_walks(weighted.matrix(), self.own_codes.slice(s![rows, ..]), own, state);
        });
        let mut walks = Propagation::new(&self.graph, own.view(), state);
        let mut best: Option<Choice> = None;
        for depth in depths {
            (walks.done..depth).for_each(|_| walks.round(|block| walk_code.advance(block)));
            let codes = walk_code.centred_codes(walks.state.view(), &self.ends);
            let choice = self.climb(depth, &products(codes.view(), &self.pairs));
            // Past its best depth a graph only blurs.
            if best.is_some_and(|best| choice.score <= best.score) {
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
        let scores: Vec<f64> = (0..self.pairs.len()).map(cosine).map(f64::from).collect();
        let (edges, non_edges) = scores.split_at(self.edge_count);
        Choice { score: auc(edges, non_edges) - choice.penalty(), ..choice }
    }
}

/// The first on a tie.
fn better(first: Choice, second: Choice) -> Choice {
    if second.score > first.score { second } else { first }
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
