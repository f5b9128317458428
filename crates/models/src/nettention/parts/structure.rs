//! Coordinates of nodes from the edges alone: the one part of a model that grows with the graph.

use std::sync::Arc;

use ndarray::{Array2, ArrayView1, ArrayView2, ArrayViewMut2};
use nettention_graph::{Graph, Ids};
use nettention_projection::dense::{centre, mean_row, pick};
use nettention_tensor::kernel::{add_scaled, for_each_row, normalise, normalise_rows, sparse_product};
use nettention_tensor::linalg::leading_eigen;

use super::part::{Frame, Nodes, Part, Restore, Widths};
use crate::inputs::{mean_strength, mean_weight, some_edges, strength};
use crate::model::rounds::{Block, Propagation, cells};
use crate::model::row_maps::Probes;
use crate::nettention::constants::structure::*;
use crate::{Error, Run, Stored};

/// Up to `count` leading eigenvectors of the regularised adjacency (Qin and Rohe, 2013), smoothed over the edges,
/// as centred unit rows. An isolated node's row is zero.
pub(crate) fn coordinates(graph: &Graph, count: usize, run: &Run) -> Result<Array2<f32>, Error> {
    if graph.edge_count() == 0 {
        return Ok(Array2::zeros((graph.node_count(), 0)));
    }
    run.stage("placing nodes by their edges", 0)?;
    let mut own = eigenvectors(graph, count, run.seed)?;
    for_each_row(&mut own, |node, row| {
        let linked = f32::from(graph.degree(node as u32) > 0);
        row.iter_mut()
            .zip(0u16..)
            .for_each(|(value, rank)| *value *= linked / (1.0 + f32::from(rank) / HALF_RANK));
        normalise(row);
    });
    let (mut smoothing, stay) = (Propagation::new(graph, own.view(), own.clone()), mean_weight(graph));
    for _ in 0..SMOOTHING_ROUNDS {
        smoothing.round(|mut block| block.diffuse(stay, RESTART));
    }
    let mut table = smoothing.end();
    normalise_rows(&mut table);
    let mean = mean_row(&table);
    centre(&mut table, &mean);
    Ok(table)
}

fn eigenvectors(graph: &Graph, count: usize, seed: u64) -> Result<Array2<f32>, Error> {
    let (size, mut adjacency) = (graph.node_count(), graph.adjacency());
    let extra = mean_strength(graph);
    let scales: Vec<f32> = (0..size as u32).map(|node| (strength(graph, node) + extra).powf(-0.5)).collect();
    for (node, mut row) in adjacency.outer_iterator_mut().enumerate() {
        row.iter_mut().for_each(|(other, weight)| *weight *= scales[node] * scales[other]);
    }
    let multiply = |block: ArrayView2<f32>| {
        let mut next = sparse_product(&adjacency, block);
        for_each_row(&mut next, |node, row| {
            add_scaled(row, SHIFT, block.row(node).to_slice().expect("row-major"));
        });
        next
    };
    let power = |block: ArrayView2<f32>| (1..POWER).fold(multiply(block), |block, _| multiply(block.view()));
    Ok(leading_eigen(size, count, ITERATIONS, seed, power)?.vectors)
}

/// The coordinates of the nodes that `fit` saw. Any other node takes the direction of its neighbours' sum.
///
/// A node's `own` column is 1 if it is known.
#[derive(Debug)]
pub(crate) struct Structure {
    ids: Arc<Ids>,
    table: Array2<f32>,
    probes: Probes,
}

impl Structure {
    /// `table` holds the [`coordinates`], or no columns.
    pub fn new(graph: &Graph, table: Array2<f32>, seed: u64) -> Self {
        let mut probes = Probes { edges: Vec::new(), one_in: ONE_PROBE_IN };
        if table.ncols() == 0 {
            return Self { ids: Arc::default(), table: Array2::zeros((0, 0)), probes };
        }
        let name = |node| graph.ids().name(node).to_owned();
        probes.edges.extend(some_edges(graph, PROBES, seed).into_iter().map(|(a, b)| (name(a), name(b))));
        Self { ids: graph.shared_ids(), table, probes }
    }

    /// `None` for a node that was unseen or isolated.
    fn get(&self, id: &str) -> Option<ArrayView1<'_, f32>> {
        let row = self.table.row(self.ids.index(id)? as usize);
        row.iter().any(|&value| value != 0.0).then_some(row)
    }
}

impl Part for Structure {
    fn name(&self) -> &'static str {
        "structure"
    }

    fn widths(&self, _roomy: bool) -> Widths {
        Widths { own: 1, state: self.table.ncols(), code: self.table.ncols() }
    }

    fn start(&self, nodes: &Nodes, mut own: ArrayViewMut2<f32>, mut state: ArrayViewMut2<f32>) {
        for (node, id) in nodes.ids.iter().enumerate() {
            if let Some(coordinates) = id.and_then(|id| self.get(id)) {
                state.row_mut(node).assign(&coordinates);
                own[[node, 0]] = 1.0;
            }
        }
    }

    fn advance(&self, mut block: Block) {
        block.next.assign(&block.state);
        let known = block.own;
        for node in (0..known.nrows()).filter(|&node| known[[node, 0]] == 0.0) {
            block.sum(node..node + 1);
            normalise(cells(block.next.row_mut(node)));
        }
    }

    fn code(&self, _own: ArrayView2<f32>, state: ArrayView2<f32>) -> Array2<f32> {
        state.to_owned()
    }

    fn store(&self, stored: &mut Stored) {
        stored.put_value("known.ids", self.ids.iter().collect::<Vec<_>>());
        stored.put_value("known.probes", &self.probes.edges);
        stored.put_value("known.one_probe_in", self.probes.one_in);
        stored.put_tensor("known.table", self.table.clone());
    }

    fn probes(&self) -> Option<&Probes> {
        Some(&self.probes).filter(|probes| !probes.edges.is_empty())
    }

    fn restricted_to(&self, wanted: &Ids) -> Option<Arc<dyn Part>> {
        let rows: Vec<u32> = wanted.iter().filter_map(|id| self.ids.index(id)).collect();
        let mut ids = Ids::new();
        rows.iter().for_each(|&row| _ = ids.insert(self.ids.name(row)));
        let table = pick(self.table.view(), &rows);
        Some(Arc::new(Self { ids: ids.into(), table, probes: self.probes.clone() }))
    }
}

impl Restore for Structure {
    fn restore(stored: &mut Stored, _frame: Frame) -> Result<Option<Self>, Error> {
        let ids = Ids::from_distinct(stored.take_value::<Vec<String>>("known.ids")?);
        let ids = ids.map_err(|reason| Error::Damaged(reason.to_string()))?;
        let table = stored.take_tensor("known.table", [Some(ids.len()), None])?;
        let (edges, one_in) =
            (stored.take_value("known.probes")?, stored.take_value_or("known.one_probe_in", 3)?);
        Ok(Some(Self { ids: ids.into(), table, probes: Probes { edges, one_in } }))
    }
}
