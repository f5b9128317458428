//! The tuned preset's fitted model: a list of weighted parts, projected together to the wanted dimension.
//!
//! A node's `own` and `state` rows hold each part's columns in turn.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use ndarray::{Array2, ArrayView2, ArrayViewMut2, CowArray, s};
use nettention_graph::{Attributes, Graph, Ids};
use nettention_projection::dense::{pick, rotation, sample};
use nettention_projection::principal_axes;
use nettention_tensor::kernel::{normalise_rows, product};

use super::parts::PARTS;
use super::parts::own_code::AttributeCoder;
use super::parts::part::{Finished, Frame, Nodes, Part};
use super::settings::MAX_DEPTH;
use crate::model::edge_reading::EdgeReading;
use crate::model::passes::{Rows, propagate_from};
use crate::model::rounds::{Block, map_rows};
use crate::model::row_maps::{Layout, NodeBlock, Probes, RowMaps};
use crate::nettention::constants::tuned::SAMPLE;
use crate::{Error, Run, Stored};

/// The most nodes over which attention is averaged.
const ATTENTION_SAMPLE: usize = 1024;

/// A part and its weight.
pub(super) type Weighted = (Arc<dyn Part>, f32);

/// Where a part's columns are.
struct Columns {
    own: Range<usize>,
    state: Range<usize>,
    code: Range<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Assembly {
    coder: Arc<AttributeCoder>,
    edge_reading: EdgeReading,
    /// In the order of [`PARTS`].
    parts: Vec<Weighted>,
    depth: usize,
    /// `[the parts' codes, dim]`.
    projection: Array2<f32>,
}

impl Assembly {
    pub const KIND: &str = "nettention";

    /// Runs new `parts` over the training graph and learns the last steps from that. Returns the rows after
    /// the last round too. The graph's `own_codes` save work, if they are at hand.
    pub(super) fn fit(
        (coder, edge_reading): (Arc<AttributeCoder>, EdgeReading),
        parts: Vec<Weighted>,
        depth: usize,
        (graph, own_codes): (&Graph, Option<Array2<f32>>),
        run: &Run,
    ) -> Result<(Self, Rows), Error> {
        let projection = Array2::zeros((0, 0));
        let mut assembly = Self { coder, edge_reading, parts, depth, projection };
        let new = &assembly;
        let start = move |nodes: &NodeBlock, own: ArrayViewMut2<f32>, state: ArrayViewMut2<f32>| {
            let known = own_codes.as_ref().map(|all| all.slice(s![nodes.rows.clone(), ..]));
            new.start_from(nodes, known, own, state);
        };
        let Rows { own, state } = propagate_from(new, graph, true, start, run)?;
        let sample = sample(graph.node_count(), SAMPLE, run.seed, "head");
        for (columns, (part, _)) in assembly.columns(false).into_iter().zip(&mut assembly.parts) {
            let part = Arc::get_mut(part).expect("a new part is not shared");
            part.settle(state.slice(s![.., columns.state]), &sample)?;
        }
        let mut joined = map_rows((sample.len(), assembly.joined_width()), |rows, mut joined| {
            let [own, state] = [&own, &state].map(|all| pick(all.view(), &sample[rows.clone()]));
            joined.assign(&assembly.joined(own.view(), state.view()));
        });
        normalise_rows(&mut joined);
        assembly.projection = fit_projection(&{ joined }, run.dim, run.seed)?;
        Ok((assembly, Rows { own, state }))
    }

    /// Adds a part that was fitted to the finished vectors, and only amends them.
    pub(super) fn push(&mut self, part: impl Part + 'static) {
        self.parts.push((Arc::new(part), 1.0));
    }

    /// The code of the part called `name`; no columns if there is none.
    pub(super) fn code_of(&self, name: &str, own: ArrayView2<f32>, state: ArrayView2<f32>) -> Array2<f32> {
        match self.placed(own.ncols()).find(|((part, _), _)| part.name() == name) {
            Some(((part, _), columns)) => {
                part.code(own.slice(s![.., columns.own]), state.slice(s![.., columns.state]))
            }
            None => Array2::zeros((own.nrows(), 0)),
        }
    }

    pub fn restore(stored: &mut Stored) -> Result<Self, Error> {
        let coder = AttributeCoder::restore(stored)?;
        let edge_reading = stored.take_value_or("edges", EdgeReading::PLAIN)?.checked()?;
        let frame = Frame {
            columns: coder.projection.weighting.columns(),
            rank: coder.rank(),
            coordinates: stored.width_of("known.table"),
            relations: edge_reading.relation_count(),
            dim: stored.width_of("projection"),
        };
        Run::new(frame.dim, 0).check().map_err(|reason| Error::Damaged(reason.to_string()))?;
        let weights: BTreeMap<String, f32> = stored.take_value("weights")?;
        let mut parts = Vec::new();
        for restore in PARTS {
            if let Some(part) = restore(stored, frame)? {
                let weight = weights.get(part.name()).filter(|weight| weight.is_finite());
                let missing = || Error::Damaged(format!("the {} part has no weight", part.name()));
                parts.push((part.clone(), *weight.ok_or_else(missing)?));
            }
        }
        let depth = stored.take_value("depth")?;
        if !(1..=MAX_DEPTH).contains(&depth) {
            return Err(Error::Damaged(format!("the depth is {depth}")));
        }
        // An empty matrix may claim any width.
        let width =
            parts.iter().fold(0, |width: usize, (part, _)| width.saturating_add(part.widths(false).code));
        let projection = stored.take_tensor("projection", [Some(width), None])?;
        Ok(Self { coder: Arc::new(coder), edge_reading, parts, depth, projection })
    }

    fn start_from(
        &self,
        nodes: &NodeBlock,
        own_codes: Option<ArrayView2<f32>>,
        mut own: ArrayViewMut2<f32>,
        mut state: ArrayViewMut2<f32>,
    ) {
        let NodeBlock { ids, kinds, attributes, .. } = nodes;
        let weighted = self.coder.projection.weighting.apply(attributes);
        let own_codes = own_codes.map_or_else(|| self.coder.apply(&weighted).into(), CowArray::from);
        let nodes = Nodes { ids, kinds, weighted: &weighted, own_codes: own_codes.view() };
        for ((part, _), columns) in self.placed(own.ncols()) {
            part.start(&nodes, own.slice_mut(s![.., columns.own]), state.slice_mut(s![.., columns.state]));
        }
    }

    fn columns(&self, roomy: bool) -> Vec<Columns> {
        let next = |ends: &mut [usize; 3], (part, _): &Weighted| {
            let (widths, [own, state, code]) = (part.widths(roomy), *ends);
            *ends = [own + widths.own, state + widths.state, code + widths.code];
            Some(Columns { own: own..ends[0], state: state..ends[1], code: code..ends[2] })
        };
        self.parts.iter().scan([0; 3], next).collect()
    }

    /// Each part with its weight and its columns, in rows whose `own` has this width.
    fn placed(&self, own_width: usize) -> impl Iterator<Item = (&Weighted, Columns)> {
        self.parts.iter().zip(self.columns(own_width > self.layout(false).own))
    }

    fn joined_width(&self) -> usize {
        self.parts.iter().map(|(part, _)| part.widths(false).code).sum()
    }

    /// The parts side by side, weighted.
    fn joined(&self, own: ArrayView2<f32>, state: ArrayView2<f32>) -> Array2<f32> {
        let mut joined = Array2::zeros((own.nrows(), self.joined_width()));
        for ((part, weight), columns) in self.placed(own.ncols()) {
            let code = part.code(own.slice(s![.., columns.own]), state.slice(s![.., columns.state]));
            joined.slice_mut(s![.., columns.code]).scaled_add(*weight, &code);
        }
        joined
    }
}

/// The map to `dim` columns that best keeps the inner products of a sample of joined rows.
fn fit_projection(joined: &Array2<f32>, dim: usize, seed: u64) -> Result<Array2<f32>, Error> {
    let axes = principal_axes(joined.view())?;
    let leading = axes.vectors.slice(s![.., ..dim.min(joined.ncols())]);
    if leading.ncols() == dim && axes.values[dim - 1] > 1e-6 * axes.values[0] {
        return Ok(leading.as_standard_layout().into_owned());
    }
    // Too few directions for the columns: spread them, so that no column is empty.
    Ok(product(leading, rotation(leading.ncols(), dim, seed)?.view()))
}

impl RowMaps for Assembly {
    fn layout(&self, roomy: bool) -> Layout {
        let parts = || self.parts.iter().map(|(part, _)| part);
        Layout {
            columns: self.coder.projection.weighting.columns(),
            own: parts().map(|part| part.widths(roomy).own).sum(),
            state: parts().map(|part| part.widths(roomy).state).sum(),
            rounds: parts().map(|part| part.rounds(self.depth)).max().unwrap_or(0),
            dim: self.projection.ncols(),
        }
    }

    fn start(&self, nodes: &NodeBlock, own: ArrayViewMut2<f32>, state: ArrayViewMut2<f32>) {
        self.start_from(nodes, None, own, state);
    }

    fn apart(&self, round: usize) -> Range<usize> {
        let mut found = self.placed(0).filter_map(|((part, _), Columns { state, .. })| {
            part.apart(round).map(|own| state.start + own.start..state.start + own.end)
        });
        found.next().unwrap_or_default()
    }

    fn advance(&self, mut block: Block) {
        for ((part, _), columns) in self.placed(block.own.ncols()) {
            let mut block = block.columns(columns.own, columns.state);
            if block.round < part.rounds(self.depth) {
                part.advance(block);
            } else {
                block.next.assign(&block.state);
            }
        }
    }

    fn finish(&self, own: ArrayView2<f32>, state: ArrayView2<f32>, mut vectors: ArrayViewMut2<f32>) {
        let mut projected = product(self.joined(own, state).view(), self.projection.view());
        normalise_rows(&mut projected);
        let code_of = &|name: &str| self.code_of(name, own, state);
        for ((part, _), columns) in self.placed(own.ncols()) {
            let (own, state) = (own.slice(s![.., columns.own]), state.slice(s![.., columns.state]));
            part.amend(&Finished { own, state, code_of }, projected.view_mut());
        }
        vectors.assign(&projected);
    }

    fn store(&self, stored: &mut Stored) {
        stored.put_value("kind", Self::KIND);
        stored.put_value("edges", &self.edge_reading);
        self.coder.store(stored);
        self.parts.iter().for_each(|(part, _)| part.store(stored));
        let weights = self.parts.iter().map(|(part, weight)| (part.name(), *weight));
        stored.put_value("weights", BTreeMap::from_iter(weights));
        stored.put_value("depth", self.depth);
        stored.put_tensor("projection", self.projection.clone());
    }

    fn edge_reading(&self) -> &EdgeReading {
        &self.edge_reading
    }

    fn needs_known_nodes(&self) -> bool {
        self.coder.rank() == 0
    }

    fn attention(&self, attributes: &Attributes) -> Option<Array2<f32>> {
        let rows = attributes.select(&sample(attributes.matrix().rows(), ATTENTION_SAMPLE, 0, "attention"));
        let weighted = self.coder.projection.weighting.apply(&rows);
        self.parts.iter().rev().find_map(|(part, _)| part.attention(&weighted))
    }

    fn probes(&self) -> Option<&Probes> {
        self.parts.iter().find_map(|(part, _)| part.probes())
    }

    fn restricted_to(&self, ids: &Ids) -> Option<Arc<dyn RowMaps>> {
        let restricted =
            |(part, weight): &Weighted| (part.restricted_to(ids).unwrap_or(part.clone()), *weight);
        Some(Arc::new(Self { parts: self.parts.iter().map(restricted).collect(), ..self.clone() }))
    }
}
