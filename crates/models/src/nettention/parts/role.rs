//! What a node is like in the network, wherever it lies: its degrees, and those of the nodes around it.
//!
//! Clustering and a converged PageRank are left out, since a few neighbour sums cannot give them.
//!
//! A state holds what a node shows, the neighbours' mean of that, and the mean of its traits two edges away. It
//! shows its traits (how many attributes it has, its kind, its log degree in all and along each relation), four
//! more functions of its degree, and its share in each band of degrees.

use ndarray::{Array2, ArrayView1, ArrayView2, ArrayViewMut2, s};
use nettention_graph::Graph;
use nettention_projection::dense::pick;
use serde::{Deserialize, Serialize};

use super::part::{Frame, Nodes, Part, Restore, Widths};
use super::reduction::Reduction;
use crate::inputs::{mean_weight, strength};
use crate::model::rounds::Block;
use crate::nettention::constants::surroundings::*;
use crate::{Error, Stored};

/// The count of [`moments`].
const MOMENTS: usize = 4;

#[derive(Debug, Serialize, Deserialize)]
struct Scales {
    /// The weight that counts as one edge.
    unit: f32,
    /// Ascending log degrees, at which the bands peak.
    knots: Vec<f32>,
    kinds: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Role {
    scales: Scales,
    /// Those that have a degree of their own. A single one has none, as it holds all edges.
    relations: usize,
    reduction: Reduction,
}

/// Their means over the neighbours give the spread of the log degrees, a soft maximum and minimum, and one round of
/// PageRank.
fn moments(degree: f32) -> [f32; MOMENTS] {
    [degree.ln_1p().powi(2), degree, (1.0 + degree).powi(-2), degree.max(1.0).recip()]
}

impl Role {
    /// `view` has the damped weights.
    pub fn new(graph: &Graph, view: &Graph, relations: usize) -> Self {
        let unit = mean_weight(view);
        let mut degrees: Vec<f32> =
            (0..view.node_count() as u32).map(|node| strength(view, node) / unit).collect();
        degrees.sort_unstable_by(f32::total_cmp);
        let quantile = |band: usize| degrees[band * (degrees.len() - 1) / (BANDS - 1)].ln_1p();
        let mut knots: Vec<f32> = (0..BANDS).map(quantile).collect();
        // A narrower band would magnify the rounding of sums.
        knots.dedup_by(|next, kept| *next - *kept < 0.05);
        Self::of(Scales { unit, knots, kinds: commonest_kinds(graph) }, relations)
    }

    fn of(scales: Scales, relations: usize) -> Self {
        Self { scales, relations: if relations > 1 { relations } else { 0 }, reduction: Reduction::empty() }
    }

    /// The position of the log degree.
    fn degree_column(&self) -> usize {
        1 + self.scales.kinds.len()
    }

    fn traits(&self) -> usize {
        self.degree_column() + 1 + self.relations
    }

    fn shown(&self) -> usize {
        self.traits() + MOMENTS + self.scales.knots.len()
    }

    fn feature_count(&self) -> usize {
        3 * self.traits() + MOMENTS + 2 * self.scales.knots.len()
    }

    /// A degree is shared between the two bands around it.
    fn bands(&self, log_degree: f32) -> impl Iterator<Item = f32> {
        let knots = &self.scales.knots;
        let reached = move |band: usize| match band {
            0 => 1.0,
            _ if band == knots.len() => 0.0,
            _ => ((log_degree - knots[band - 1]) / (knots[band] - knots[band - 1])).clamp(0.0, 1.0),
        };
        (0..knots.len()).map(move |band| reached(band) - reached(band + 1))
    }

    fn show_degrees(&self, block: &Block, next: &mut Array2<f32>) {
        let along: Vec<_> = (0..self.relations).map(|relation| block.strengths_along(relation)).collect();
        for (node, mut row) in next.rows_mut().into_iter().enumerate() {
            let degree = block.strengths[node] / self.scales.unit;
            let logs = along.iter().map(|strengths| (strengths[node] / self.scales.unit).ln_1p());
            let shown = [degree.ln_1p()].into_iter().chain(logs).chain(moments(degree));
            let shown = shown.chain(self.bands(degree.ln_1p()));
            row.iter_mut().skip(self.degree_column()).zip(shown).for_each(|(cell, value)| *cell = value);
        }
    }

    fn features_of(&self, state: ArrayView1<f32>, features: &mut Vec<f32>) {
        let state = state.to_slice().expect("rows are contiguous");
        let (traits, shown) = (self.traits(), self.shown());
        let (own, near, far) = (&state[..shown], &state[shown..2 * shown], &state[2 * shown..]);
        let [square, plain, inverse_square, inverse] = std::array::from_fn(|at| near[traits + at]);
        let (degree, mean) = (own[traits + 1], near[self.degree_column()]);
        let spread = ((square - mean * mean).max(0.0) + 0.01).sqrt();
        let least = if degree > 0.0 { inverse_square.max(1e-6).ln() } else { 0.0 };
        features.extend([spread, plain.ln_1p(), least, (0.15 + 0.85 * degree * inverse).ln()]);
        for run in [&own[..traits], &near[..traits], far, &own[traits + MOMENTS..], &near[traits + MOMENTS..]]
        {
            features.extend(run);
        }
    }

    fn features(&self, state: ArrayView2<f32>) -> Array2<f32> {
        let mut features = Vec::with_capacity(state.nrows() * self.feature_count());
        state.rows().into_iter().for_each(|row| self.features_of(row, &mut features));
        Array2::from_shape_vec((state.nrows(), self.feature_count()), features).expect("a row for each node")
    }
}

fn commonest_kinds(graph: &Graph) -> Vec<String> {
    let Some(kinds) = graph.kinds() else { return Vec::new() };
    let mut counted: Vec<(usize, &String)> = kinds.names().iter().map(|name| (0, name)).collect();
    kinds.of_nodes().iter().for_each(|&kind| counted[usize::from(kind)].0 += 1);
    counted.sort_unstable_by_key(|&(nodes, name)| (std::cmp::Reverse(nodes), name));
    counted.into_iter().take(KINDS).map(|(_, name)| name.clone()).collect()
}

impl Part for Role {
    fn name(&self) -> &'static str {
        "role"
    }

    fn widths(&self, _roomy: bool) -> Widths {
        Widths { own: 0, state: 2 * self.shown() + self.traits(), code: self.reduction.width() }
    }

    fn rounds(&self, _depth: usize) -> usize {
        3
    }

    fn start(&self, nodes: &Nodes, _own: ArrayViewMut2<f32>, mut state: ArrayViewMut2<f32>) {
        for (node, row) in nodes.weighted.outer_iterator().enumerate() {
            state[[node, 0]] = (row.data().iter().filter(|&&value| value != 0.0).count() as f32).ln_1p();
            if let Some(at) =
                self.scales.kinds.iter().position(|kind| Some(kind.as_str()) == nodes.kinds[node])
            {
                state[[node, 1 + at]] = 1.0;
            }
        }
    }

    fn advance(&self, mut block: Block) {
        let (mut next, shown) = (block.state.to_owned(), self.shown());
        match block.round {
            0 => self.show_degrees(&block, &mut next),
            1 => next.slice_mut(s![.., shown..2 * shown]).assign(&block.means(None, 0..shown)),
            _ => next.slice_mut(s![.., 2 * shown..]).assign(&block.means(None, shown..shown + self.traits())),
        }
        block.next.assign(&next);
    }

    fn settle(&mut self, state: ArrayView2<f32>, sample: &[u32]) -> Result<(), Error> {
        self.reduction = Reduction::fit(self.features(pick(state, sample).view()), 1, ROLE_COLUMNS)?;
        Ok(())
    }

    fn code(&self, _own: ArrayView2<f32>, state: ArrayView2<f32>) -> Array2<f32> {
        self.reduction.apply(self.features(state))
    }

    fn store(&self, stored: &mut Stored) {
        stored.put_value("role.scales", &self.scales);
        self.reduction.store("role", stored);
    }
}

impl Restore for Role {
    fn restore(stored: &mut Stored, frame: Frame) -> Result<Option<Self>, Error> {
        let Some(scales) = stored.take_value_or::<Option<Scales>>("role.scales", None)? else {
            return Ok(None);
        };
        if !(scales.unit > 0.0 && scales.knots.is_sorted_by(|low, high| low < high)) {
            return Err(Error::Damaged("the role's scales are out of range".into()));
        }
        let role = Self::of(scales, frame.relations);
        Ok(Some(Self { reduction: Reduction::restore("role", role.feature_count(), stored)?, ..role }))
    }
}
