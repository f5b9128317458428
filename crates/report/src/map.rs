//! The nodes as the page shows them.

use std::collections::BTreeSet;

use ndarray::{Array2, ArrayView2, Axis};
use nettention_clusters::{Cluster, Clusters};
use nettention_graph::Graph;
use nettention_nearest::approximate_nearest;
use nettention_random::stream;
use serde::Serialize;

use crate::Error;
use crate::column::{Column, Kind, LONGEST_NAME, shortened};
use crate::edges::Edges;
use crate::layout::{EPOCHS, NEIGHBOURS, lay_out};

/// A larger graph is mapped by a sample of this many nodes.
pub const MOST_NODES: usize = 25_000;
/// Coordinates are whole numbers up to this.
const GRID: f32 = 65_535.0;
const SIMILAR: usize = 5;
/// A node whose cosine is under this is not called similar, however few are nearer.
const LEAST_SIMILAR: f32 = 0.2;

/// Nodes placed in the plane by t-SNE, with the columns by which the page colours and finds them.
#[derive(Clone, Debug, Serialize)]
pub struct Map {
    /// The graph's index of each point, ascending.
    #[serde(skip)]
    nodes: Vec<u32>,
    /// The number of nodes in the graph.
    total: usize,
    ids: Vec<String>,
    x: Vec<u16>,
    y: Vec<u16>,
    degrees: Vec<usize>,
    #[serde(flatten)]
    edges: Edges,
    /// For each point, the points of the nearest vectors, each followed by its cosine in hundredths.
    similar: Vec<Vec<i32>>,
    /// For each point, the points to which it may lack an edge, the likeliest first. Empty if none were given.
    suggested: Vec<Vec<u32>>,
    columns: Vec<Column>,
    groups: Vec<Group>,
    /// For each point, how well it fits its group, in hundredths.
    fits: Vec<u8>,
}

/// A cluster of all nodes, mapped or not. Its name is among the values of the groups' column.
#[derive(Clone, Debug, Serialize)]
struct Group {
    size: usize,
    marks: Vec<(String, f32, f32)>,
    typical: Vec<u32>,
    inside: usize,
    outside: usize,
    ties: Vec<(u32, usize)>,
}

impl Map {
    /// Lays out one vector per node of `graph`. `progress` hears the steps done, from 0, and the steps in all.
    pub fn new(
        graph: &Graph,
        vectors: ArrayView2<f32>,
        seed: u64,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<Self, Error> {
        Self::including(graph, vectors, &[], seed, progress)
    }

    /// [`Self::new`] with these `nodes` in any sample, so that the page can point to them.
    pub fn including(
        graph: &Graph,
        vectors: ArrayView2<f32>,
        nodes: &[u32],
        seed: u64,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<Self, Error> {
        let total = graph.node_count();
        if vectors.nrows() != total {
            return Err(nettention_nearest::Error::Rows { rows: vectors.nrows(), nodes: total }.into());
        }
        progress(0, EPOCHS);
        let rows = sample(total, nodes, seed);
        let vectors = vectors.select(Axis(0), &rows).as_standard_layout().into_owned();
        let near = approximate_nearest(vectors.view(), NEIGHBOURS, seed)?;
        let [x, y] = on_grid(&lay_out(vectors, near.view(), seed, &progress)?);
        let similar = near.rows().into_iter().map(|row| {
            let best = row.into_iter().take(SIMILAR).filter(|near| near.similarity >= LEAST_SIMILAR);
            best.flat_map(|near| [near.node as i32, (100.0 * near.similarity).round() as i32]).collect()
        });
        let nodes: Vec<u32> = rows.into_iter().map(|row| row as u32).collect();
        Ok(Self {
            total,
            ids: nodes.iter().map(|&node| shortened(graph.ids().name(node), LONGEST_NAME)).collect(),
            x,
            y,
            degrees: nodes.iter().map(|&node| graph.degree(node)).collect(),
            edges: Edges::among(graph, &nodes),
            similar: similar.collect(),
            suggested: Vec::new(),
            columns: Vec::new(),
            groups: Vec::new(),
            fits: Vec::new(),
            nodes,
        })
    }

    /// The nodes that it shows, ascending.
    pub fn nodes(&self) -> &[u32] {
        &self.nodes
    }

    pub(crate) fn point(&self, node: u32) -> Option<u32> {
        self.nodes.binary_search(&node).ok().map(|point| point as u32)
    }

    /// Adds a column whose commonest values each get a colour. `cell` gives a node's value, which is empty if it has
    /// none. The page opens coloured by the first column that gives a third of the nodes a colour.
    pub fn add_categories<S: AsRef<str>>(&mut self, name: &str, cell: impl Fn(u32) -> S) {
        self.add(name, Kind::Categories, cell, |_| None);
    }

    /// Adds a column that is coloured from the lowest `number` to the highest. A node without one counts as blank.
    pub fn add_scale<S: AsRef<str>>(
        &mut self,
        name: &str,
        cell: impl Fn(u32) -> S,
        number: impl Fn(u32) -> Option<f64>,
    ) {
        self.add(name, Kind::Scale, cell, number);
    }

    /// Adds a column that is shown and searched, but has no colours.
    pub fn add_text<S: AsRef<str>>(&mut self, name: &str, cell: impl Fn(u32) -> S) {
        self.add(name, Kind::Text, cell, |_| None);
    }

    /// Adds the column by which the page calls the nodes. Where `cell` is empty, it uses the id.
    pub fn add_names<S: AsRef<str>>(&mut self, name: &str, cell: impl Fn(u32) -> S) {
        self.add(name, Kind::Names, cell, |_| None);
    }

    /// Adds the graph's clusters, once: as a column with colours, as names on the map, and as a card.
    ///
    /// # Panics
    /// If they are those of a smaller graph.
    pub fn add_groups(&mut self, found: &Clusters) {
        let group = |cluster: &Cluster| Group {
            size: cluster.size,
            marks: cluster
                .marks
                .iter()
                .map(|it| (it.to_string(), it.share as f32, it.elsewhere as f32))
                .collect(),
            typical: cluster.typical.iter().filter_map(|&node| self.point(node)).collect(),
            inside: cluster.edges_inside,
            outside: cluster.edges_outside,
            ties: cluster.ties.iter().map(|tie| (tie.cluster, tie.edges)).collect(),
        };
        self.groups = found.clusters.iter().map(group).collect();
        self.fits = self.nodes.iter().map(|&node| (100.0 * found.fit[node as usize]).round() as u8).collect();
        let codes = self.nodes.iter().map(|&node| found.of_nodes[node as usize] as i32).collect();
        self.columns
            .push(Column::of_groups(found.clusters.iter().map(|cluster| cluster.name.as_str()), codes));
    }

    /// Lists `target` among the suggested links of `source`, after those added before, if both are on the map.
    pub fn add_suggestion(&mut self, source: u32, target: u32) {
        let Some((source, target)) = self.point(source).zip(self.point(target)) else { return };
        self.suggested.resize(self.nodes.len(), Vec::new());
        if !self.suggested[source as usize].contains(&target) {
            self.suggested[source as usize].push(target);
        }
    }

    fn add<S: AsRef<str>>(
        &mut self,
        name: &str,
        kind: Kind,
        cell: impl Fn(u32) -> S,
        number: impl Fn(u32) -> Option<f64>,
    ) {
        let cells: Vec<S> = self.nodes.iter().map(|&node| cell(node)).collect();
        self.columns.push(Column::new(name, kind, &cells, |at| number(self.nodes[at])));
    }
}

/// The `wanted` nodes, and random ones in the room that they leave.
fn sample(total: usize, wanted: &[u32], seed: u64) -> Vec<usize> {
    let random = rand::seq::index::sample(&mut stream(seed, "mapped nodes", 0), total, total.min(MOST_NODES));
    let mut rows = BTreeSet::new();
    for row in wanted.iter().map(|&node| node as usize).filter(|&row| row < total).chain(random) {
        rows.extend((rows.len() < MOST_NODES).then_some(row));
    }
    rows.into_iter().collect()
}

/// Both axes at one scale, the longer one across the page.
fn on_grid(points: &Array2<f32>) -> [Vec<u16>; 2] {
    let lows = points.fold_axis(Axis(0), f32::INFINITY, |&low, &value| low.min(value));
    let spans = points.fold_axis(Axis(0), f32::NEG_INFINITY, |&high, &value| high.max(value)) - &lows;
    let axes = if spans[0] >= spans[1] { [0, 1] } else { [1, 0] };
    let scale = GRID / spans[axes[0]].max(1e-6);
    axes.map(|axis| points.column(axis).iter().map(|value| ((value - lows[axis]) * scale) as u16).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_graph_is_sampled_throughout_and_a_small_one_is_whole() {
        assert!(sample(500, &[7, 7, 900], 100).into_iter().eq(0..500));
        let rows = sample(1_000_000, &[999_999, 5], 100);
        assert!(rows.contains(&5) && rows.contains(&999_999));
        assert!(
            rows.len() == MOST_NODES && rows.is_sorted_by(|a, b| a < b) && rows[MOST_NODES / 2] > 450_000
        );
    }
}
