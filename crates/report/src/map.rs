//! The nodes as the page shows them.

use std::collections::HashMap;

use ndarray::{Array2, ArrayView2, Axis};
use nettention_analysis::approximate_nearest;
use nettention_graph::Graph;
use nettention_random::stream;
use serde::Serialize;

use crate::Error;
use crate::column::{Column, Kind, shortened};
use crate::layout::{EPOCHS, NEIGHBOURS, lay_out};

/// A larger graph is mapped by a random sample of this many nodes.
pub const MOST_NODES: usize = 25_000;
/// Coordinates are whole numbers up to this.
const GRID: f32 = 65_535.0;
const SIMILAR: usize = 5;
/// Both ends of the edges kept for drawing, over all nodes.
const MOST_ARCS: usize = 500_000;
const LONGEST_ID: usize = 200;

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
    /// For each point, the points that it has an edge to; not all of them at hubs of a dense graph.
    links: Vec<Vec<u32>>,
    /// For each point, the points of the nearest vectors, each followed by its cosine in hundredths.
    similar: Vec<Vec<i32>>,
    columns: Vec<Column>,
}

impl Map {
    /// Lays out one vector per node of `graph`. `progress` hears the steps done, from 0, and the steps in all.
    pub fn new(
        graph: &Graph,
        vectors: ArrayView2<f32>,
        seed: u64,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<Self, Error> {
        let total = graph.node_count();
        if vectors.nrows() != total {
            return Err(nettention_analysis::Error::Rows { rows: vectors.nrows(), nodes: total }.into());
        }
        progress(0, EPOCHS);
        let rows = sample(total, seed);
        let vectors = vectors.select(Axis(0), &rows).as_standard_layout().into_owned();
        let near = approximate_nearest(vectors.view(), NEIGHBOURS, seed)?;
        let [x, y] = on_grid(&lay_out(vectors, near.view(), seed, &progress)?);
        let similar = near.rows().into_iter().map(|row| {
            let best = row.into_iter().take(SIMILAR);
            best.flat_map(|near| [near.node as i32, (100.0 * near.similarity).round() as i32]).collect()
        });
        let nodes: Vec<u32> = rows.into_iter().map(|row| row as u32).collect();
        Ok(Self {
            total,
            ids: nodes.iter().map(|&node| shortened(graph.ids().name(node), LONGEST_ID)).collect(),
            x,
            y,
            degrees: nodes.iter().map(|&node| graph.degree(node)).collect(),
            links: links_among(graph, &nodes),
            similar: similar.collect(),
            columns: Vec::new(),
            nodes,
        })
    }

    /// Adds a column whose commonest values each get a colour. `cell` gives a node's value, which is empty if it has
    /// none. The page opens coloured by the first column that has colours.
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

fn sample(total: usize, seed: u64) -> Vec<usize> {
    let mut rows =
        rand::seq::index::sample(&mut stream(seed, "mapped nodes", 0), total, total.min(MOST_NODES))
            .into_vec();
    rows.sort_unstable();
    rows
}

/// Both axes at one scale, the longer one across the page.
fn on_grid(points: &Array2<f32>) -> [Vec<u16>; 2] {
    let lows = points.fold_axis(Axis(0), f32::INFINITY, |&low, &value| low.min(value));
    let spans = points.fold_axis(Axis(0), f32::NEG_INFINITY, |&high, &value| high.max(value)) - &lows;
    let axes = if spans[0] >= spans[1] { [0, 1] } else { [1, 0] };
    let scale = GRID / spans[axes[0]].max(1e-6);
    axes.map(|axis| points.column(axis).iter().map(|value| ((value - lows[axis]) * scale) as u16).collect())
}

fn links_among(graph: &Graph, nodes: &[u32]) -> Vec<Vec<u32>> {
    let points: HashMap<u32, u32> = nodes.iter().copied().zip(0..).collect();
    let linked =
        |&node: &u32| graph.neighbours(node).iter().filter_map(|other| points.get(other).copied()).collect();
    let mut links: Vec<Vec<u32>> = nodes.iter().map(linked).collect();
    let mut most = links.iter().map(Vec::len).max().unwrap_or(0);
    while links.iter().map(|links| links.len().min(most)).sum::<usize>() > MOST_ARCS {
        most = most * 7 / 8;
    }
    links.iter_mut().for_each(|links| links.truncate(most));
    links
}

#[cfg(test)]
mod tests {
    use nettention_graph::generate::Planted;

    use super::*;

    #[test]
    fn a_large_graph_is_sampled_throughout_and_a_small_one_is_whole() {
        assert!(sample(500, 100).into_iter().eq(0..500));
        let rows = sample(1_000_000, 100);
        assert!(
            rows.len() == MOST_NODES && rows.is_sorted_by(|a, b| a < b) && rows[MOST_NODES / 2] > 450_000
        );
    }

    #[test]
    fn links_of_a_sample_are_numbered_by_point() {
        let graph = Planted::default().generate(100).0;
        let nodes: Vec<u32> = (0..300).step_by(3).collect();
        for (point, links) in links_among(&graph, &nodes).into_iter().enumerate() {
            assert!((0..100).filter(|&other| graph.has_edge(nodes[point], 3 * other)).eq(links));
        }
    }
}
