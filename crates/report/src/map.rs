//! The nodes as the page shows them.

use std::collections::BTreeSet;

use ndarray::{Array2, ArrayView2, Axis};
use nettention_clusters::{Cluster, Clusters};
use nettention_features::rounded;
use nettention_graph::{Edge, Graph, Ids};
use nettention_nearest::approximate_nearest;
use nettention_random::stream;
use serde::{Serialize, Serializer};

use crate::Error;
use crate::column::{Column, Kind, LONGEST_NAME, label, shortened};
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
    /// The number of nodes that they were drawn from.
    pub(crate) total: usize,
    ids: Vec<String>,
    x: Vec<u16>,
    y: Vec<u16>,
    degrees: Vec<usize>,
    #[serde(flatten)]
    edges: Edges,
    /// For each point, the points of the nearest vectors, each followed by its cosine in hundredths.
    similar: Vec<Vec<i32>>,
    /// For each point, the points to which it may lack an edge, the likeliest first, each with its place in `reasons`.
    /// Empty if none were given.
    suggested: Vec<Vec<(u32, u32)>>,
    #[serde(serialize_with = "texts")]
    reasons: Ids,
    columns: Vec<Column>,
    /// The position of the column that holds the mean of each node's links' numbers.
    mean_column: Option<usize>,
    groups: Vec<Group>,
    /// For each point, how well it fits its group, in hundredths.
    fits: Vec<u8>,
}

/// A cluster of all nodes, mapped or not. Its name is among the values of the groups' column.
#[derive(Clone, Debug, Serialize)]
struct Group {
    size: usize,
    /// The number of nodes that were grouped with it, and what they are called.
    among: usize,
    noun: String,
    marks: Vec<(String, f32, f32)>,
    typical: Vec<u32>,
    inside: usize,
    outside: usize,
    ties: Vec<(u32, usize)>,
}

impl Map {
    /// Lays out one vector per node of `graph`. `progress` hears the steps done, from 0, and the steps in all. The
    /// crate's page has an example.
    ///
    /// # Errors
    /// If there is not one vector for each node, or a value is not finite.
    pub fn new(
        graph: &Graph,
        vectors: ArrayView2<f32>,
        seed: u64,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<Self, Error> {
        Self::sampled(graph, vectors, &[], MOST_NODES, seed, progress)
    }

    /// [`Self::new`] of the given `nodes` and random others, `most` in all. The page can point only to those.
    ///
    /// # Errors
    /// As [`Self::new`].
    pub fn sampled(
        graph: &Graph,
        vectors: ArrayView2<f32>,
        nodes: &[u32],
        most: usize,
        seed: u64,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<Self, Error> {
        let total = graph.node_count();
        if vectors.nrows() != total {
            return Err(nettention_nearest::Error::Rows { rows: vectors.nrows(), nodes: total }.into());
        }
        let rows = sample(total, nodes, most, seed);
        let nodes = rows.iter().map(|&row| row as u32).collect();
        Self::of_nodes(graph, nodes, total, vectors.select(Axis(0), &rows), seed, progress)
    }

    /// A map of the clustered nodes alone, as they were compared, with their groups. `vectors` were clustered.
    ///
    /// # Errors
    /// If a value is not finite.
    ///
    /// # Panics
    /// If the clusters are those of a larger graph.
    pub fn of_clusters(
        graph: &Graph,
        found: &Clusters,
        vectors: ArrayView2<f32>,
        seed: u64,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<Self, Error> {
        let typical = found.clusters.iter().flat_map(|cluster| &cluster.typical);
        let typical =
            Vec::from_iter(typical.filter_map(|node| Some(found.nodes.binary_search(node).ok()? as u32)));
        let (total, rows) = (found.nodes.len(), sample(found.nodes.len(), &typical, MOST_NODES, seed));
        let (nodes, points) =
            (rows.iter().map(|&row| found.nodes[row]).collect(), found.points(vectors, &rows));
        let mut map = Self::of_nodes(graph, nodes, total, points, seed, progress)?;
        map.ids = map.nodes.iter().map(|&node| shortened(graph.given_id(node), LONGEST_NAME)).collect();
        map.add_groups(found);
        Ok(map)
    }

    /// `nodes` ascend, have a row of `vectors` each, and stand for `total`.
    fn of_nodes(
        graph: &Graph,
        nodes: Vec<u32>,
        total: usize,
        vectors: Array2<f32>,
        seed: u64,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<Self, Error> {
        progress(0, EPOCHS);
        let vectors = vectors.as_standard_layout().into_owned();
        let near = approximate_nearest(vectors.view(), NEIGHBOURS, seed)?;
        let [x, y] = on_grid(&lay_out(vectors, near.view(), seed, &progress)?);
        let similar = near.rows().into_iter().map(|row| {
            let best = row.into_iter().take(SIMILAR).filter(|near| near.similarity >= LEAST_SIMILAR);
            best.flat_map(|near| [near.node as i32, (100.0 * near.similarity).round() as i32]).collect()
        });
        Ok(Self {
            total,
            ids: nodes.iter().map(|&node| shortened(graph.ids().name(node), LONGEST_NAME)).collect(),
            x,
            y,
            degrees: nodes.iter().map(|&node| graph.degree(node)).collect(),
            edges: Edges::among(graph, &nodes),
            similar: similar.collect(),
            suggested: Vec::new(),
            reasons: Ids::new(),
            columns: Vec::new(),
            mean_column: None,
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

    /// Adds a column of lists such as `Comedy|Drama`, whose commonest items each get a colour.
    pub fn add_tags<S: AsRef<str>>(&mut self, name: &str, cell: impl Fn(u32) -> S) {
        self.add(name, Kind::Tags, cell, |_| None);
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

    /// Adds clusters of the graph: as a column with colours, as names on the map, and as a card. It may be called
    /// once for each kind of node.
    pub fn add_groups(&mut self, found: &Clusters) {
        let first = self.groups.len() as u32;
        let mut members = vec![Vec::new(); found.clusters.len()];
        self.fits.resize(self.nodes.len(), 0);
        for ((&node, &cluster), fit) in found.nodes.iter().zip(&found.of_nodes).zip(&found.fit) {
            let Some(point) = self.point(node) else { continue };
            members[cluster as usize].push(point);
            self.fits[point as usize] = (100.0 * fit).round() as u8;
        }
        let group = |cluster: &Cluster| Group {
            size: cluster.size,
            among: found.nodes.len(),
            noun: label(&found.noun()),
            marks: (cluster.marks.iter())
                .map(|mark| (mark.to_string(), mark.share as f32, mark.elsewhere as f32))
                .collect(),
            typical: cluster.typical.iter().filter_map(|&node| self.point(node)).collect(),
            inside: cluster.edges_inside,
            outside: cluster.edges_outside,
            ties: cluster.ties.iter().map(|tie| (first + tie.cluster, tie.edges)).collect(),
        };
        let groups = Vec::from_iter(found.clusters.iter().map(group));
        self.groups.extend(groups);
        let at = self.columns.iter().position(Column::is_of_groups).unwrap_or_else(|| {
            self.columns.push(Column::of_groups(self.nodes.len()));
            self.columns.len() - 1
        });
        for (cluster, members) in found.clusters.iter().zip(members) {
            self.columns[at].add_group(&cluster.name, members.into_iter());
        }
    }

    /// Lists `target` among the suggested links of `source`, after those added before, if both are on the map.
    pub fn add_suggestion(&mut self, source: u32, target: u32, reason: &str) {
        let Some((source, target)) = self.point(source).zip(self.point(target)) else { return };
        self.suggested.resize(self.nodes.len(), Vec::new());
        let listed = &mut self.suggested[source as usize];
        if listed.iter().all(|&(other, _)| other != target) {
            listed.push((target, self.reasons.insert(&shortened(reason, LONGEST_NAME))));
        }
    }

    /// Adds a column of the table of `edges`, which is shown beside each linked node. `cell` gives a row's value.
    pub fn add_link_text<S: AsRef<str>>(&mut self, name: &str, edges: &[Edge], cell: impl Fn(usize) -> S) {
        let ends = Vec::from_iter(self.ends(edges));
        self.edges.add_column((name, Kind::Text), ends.into_iter(), cell, |_| None);
    }

    /// [`Self::add_link_text`] for numbers, such as ratings. A node's highest come first, and their mean becomes a
    /// column of the nodes, which stands beside each suggestion.
    pub fn add_link_numbers(&mut self, name: &str, edges: &[Edge], number: impl Fn(usize) -> Option<f64>) {
        let (ends, cell) =
            (Vec::from_iter(self.ends(edges)), |row| number(row).map_or(String::new(), |it| it.to_string()));
        self.edges.add_column((name, Kind::Scale), ends.into_iter(), cell, &number);
        let mut sums = vec![(0.0, 0.0); self.nodes.len()];
        for (edge, number) in edges.iter().enumerate().filter_map(|(row, edge)| Some((edge, number(row)?))) {
            for point in [edge.source, edge.target].into_iter().filter_map(|node| self.point(node)) {
                let (sum, count) = &mut sums[point as usize];
                (*sum, *count) = (*sum + number, *count + 1.0);
            }
        }
        let mean = |at: usize| Some(sums[at].0 / sums[at].1).filter(|mean: &f64| mean.is_finite());
        let cells = Vec::from_iter((0..sums.len()).map(|at| mean(at).map(rounded).unwrap_or_default()));
        self.mean_column = Some(self.columns.len());
        self.columns.push(Column::new(&format!("mean {name}"), Kind::Scale, &cells, mean));
    }

    fn ends(&self, edges: &[Edge]) -> impl Iterator<Item = Option<(u32, u32)>> {
        edges.iter().map(|edge| self.point(edge.source).zip(self.point(edge.target)))
    }

    fn add<S: AsRef<str>>(
        &mut self,
        name: &str,
        kind: Kind,
        cell: impl Fn(u32) -> S,
        number: impl Fn(u32) -> Option<f64>,
    ) {
        let cells: Vec<S> = self.nodes.iter().map(|&node| cell(node)).collect();
        let column = Column::new(name, kind, &cells, |at| number(self.nodes[at]));
        self.columns.extend(Some(column).filter(|column| !column.is_blank()));
    }
}

fn texts<S: Serializer>(texts: &Ids, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(texts.iter())
}

/// The `wanted` nodes, and random ones in the room that they leave.
fn sample(total: usize, wanted: &[u32], most: usize, seed: u64) -> Vec<usize> {
    let random = rand::seq::index::sample(&mut stream(seed, "mapped nodes", 0), total, total.min(most));
    let mut rows = BTreeSet::new();
    for row in wanted.iter().map(|&node| node as usize).filter(|&row| row < total).chain(random) {
        rows.extend((rows.len() < most).then_some(row));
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
        assert!(sample(500, &[7, 7, 900], MOST_NODES, 100).into_iter().eq(0..500));
        let rows = sample(1_000_000, &[999_999, 5], MOST_NODES, 100);
        assert!(rows.contains(&5) && rows.contains(&999_999));
        assert!(
            rows.len() == MOST_NODES && rows.is_sorted_by(|a, b| a < b) && rows[MOST_NODES / 2] > 450_000
        );
    }
}
