//! Coordinates of nodes from the edges alone: the one part of a model that grows with the graph.

use std::sync::Arc;

use ndarray::{Array2, ArrayView1, ArrayView2};
use nettention_graph::{Graph, Ids};
use nettention_tensor::kernel::{add_scaled, for_each_row, normalise, normalise_rows, sparse_product};
use nettention_tensor::linalg::leading_eigen;

use super::validation::some_edges;
use crate::dense::{centre, mean_row, pick};
use crate::rounds::{Propagation, mean_weight, strength};
use crate::{Error, Run, Stored};

const ITERATIONS: usize = 6;
/// Products between two orthogonalisations.
const POWER: usize = 4;
/// Lifts the spectrum, so that the largest eigenvalues are the positive ones.
const SHIFT: f32 = 0.25;
const SMOOTHING_ROUNDS: usize = 8;
const RESTART: f32 = 0.1;
/// The eigenvector at this rank weighs half as much as the first.
const HALF_RANK: f32 = 48.0;
const PROBES: usize = 1000;

/// Up to `count` leading eigenvectors of the regularised adjacency (Qin and Rohe, 2013), smoothed over the edges,
/// as centred unit rows. An isolated node's row is zero.
pub(super) fn coordinates(graph: &Graph, count: usize, run: &Run) -> Result<Array2<f32>, Error> {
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

/// The mean sum of a node's edge weights; 1 without edges.
pub(super) fn mean_strength(graph: &Graph) -> f32 {
    match graph.edge_count() {
        0 => 1.0,
        edges => mean_weight(graph) * (2.0 * edges as f32 / graph.node_count() as f32),
    }
}

/// The coordinates of the nodes that `fit` saw.
#[derive(Debug)]
pub(super) struct KnownNodes {
    ids: Arc<Ids>,
    table: Array2<f32>,
    /// Edges by which the training graph is recognised.
    pub probes: Vec<(String, String)>,
}

impl KnownNodes {
    pub fn new(graph: &Graph, table: Array2<f32>, seed: u64) -> Self {
        if table.ncols() == 0 {
            return Self { ids: Arc::default(), table: Array2::zeros((0, 0)), probes: Vec::new() };
        }
        let name = |node| graph.ids().name(node).to_owned();
        let probes = some_edges(graph, PROBES, seed).into_iter();
        Self { ids: graph.shared_ids(), table, probes: probes.map(|(a, b)| (name(a), name(b))).collect() }
    }

    pub fn width(&self) -> usize {
        self.table.ncols()
    }

    /// `None` for a node that was unseen or isolated.
    pub fn get(&self, id: &str) -> Option<ArrayView1<'_, f32>> {
        let row = self.table.row(self.ids.index(id)? as usize);
        row.iter().any(|&value| value != 0.0).then_some(row)
    }

    pub fn restricted_to(&self, wanted: &Ids) -> Self {
        let rows: Vec<u32> = wanted.iter().filter_map(|id| self.ids.index(id)).collect();
        let mut ids = Ids::new();
        rows.iter().for_each(|&row| _ = ids.insert(self.ids.name(row)));
        Self { ids: ids.into(), table: pick(self.table.view(), &rows), probes: self.probes.clone() }
    }

    pub fn store(&self, stored: &mut Stored) {
        stored.put_value("known.ids", self.ids.iter().collect::<Vec<_>>());
        stored.put_value("known.probes", &self.probes);
        stored.put_tensor("known.table", self.table.clone());
    }

    pub fn restore(stored: &mut Stored) -> Result<Self, Error> {
        let ids = Ids::from_distinct(stored.take_value::<Vec<String>>("known.ids")?);
        let ids = ids.map_err(|reason| Error::Damaged(reason.to_string()))?;
        let table = stored.take_tensor("known.table", [Some(ids.len()), None])?;
        Ok(Self { ids: ids.into(), table, probes: stored.take_value("known.probes")? })
    }
}
