//! Each mapped node's edges to other mapped nodes, with their direction, type and sign.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use nettention_graph::Graph;
use serde::Serialize;

use crate::column::{Column, Kind, label};

/// Both ends of the edges that are kept, over all nodes.
const MOST_ARCS: usize = 500_000;

#[derive(Clone, Debug, Serialize)]
pub struct Edges {
    /// For each point, the points that it has an edge with, the best linked first. Hubs of a dense graph lose some.
    links: Vec<Vec<u32>>,
    /// Beside each link, its place in `relations`. Both are empty where all edges are plain.
    ways: Vec<Vec<usize>>,
    relations: Vec<Relation>,
    /// Their cells are those of point 0's links, then of point 1's, and so on.
    link_columns: Vec<Column>,
}

#[derive(Clone, Debug, Serialize)]
struct Relation {
    #[serde(rename = "type")]
    edge_type: String,
    negative: bool,
    direction: Direction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Direction {
    Out,
    In,
    Mutual,
    Undirected,
}

/// One end's view of an edge.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Arc {
    other: u32,
    edge_type: u16,
    negative: bool,
    direction: Direction,
}

impl Edges {
    /// `nodes` holds the node of each point.
    pub fn among(graph: &Graph, nodes: &[u32]) -> Self {
        let mut arcs = arcs(graph, nodes);
        let mut most = arcs.iter().map(Vec::len).max().unwrap_or(0);
        while arcs.iter().map(|arcs| arcs.len().min(most)).sum::<usize>() > MOST_ARCS {
            most = most * 7 / 8;
        }
        for arcs in &mut arcs {
            arcs.sort_by_key(|arc| Reverse(graph.degree(nodes[arc.other as usize])));
            arcs.truncate(most);
        }
        let links = arcs.iter().map(|arcs| arcs.iter().map(|arc| arc.other).collect()).collect();
        let (mut edges, types) = (
            Self { links, ways: Vec::new(), relations: Vec::new(), link_columns: Vec::new() },
            graph.edge_types(),
        );
        if graph.is_directed() || graph.is_signed() || !types.is_empty() {
            let mut places = BTreeMap::new();
            let mut way = |&Arc { edge_type, negative, direction, .. }: &Arc| {
                *places.entry((edge_type, negative, direction)).or_insert_with(|| {
                    let edge_type = label(types.get(usize::from(edge_type)).unwrap_or(&""));
                    edges.relations.push(Relation { edge_type, negative, direction });
                    edges.relations.len() - 1
                })
            };
            edges.ways = arcs.iter().map(|arcs| arcs.iter().map(&mut way).collect()).collect();
        }
        edges
    }

    /// Adds a column of the rows that join `ends`, which are points. A link shows the last row that goes its own way,
    /// or else the last that goes the other.
    pub fn add_column<S: AsRef<str>>(
        &mut self,
        (name, kind): (&str, Kind),
        ends: impl Iterator<Item = Option<(u32, u32)>>,
        cell: impl Fn(usize) -> S,
        number: impl Fn(usize) -> Option<f64>,
    ) {
        let last: HashMap<_, _> = ends.enumerate().filter_map(|(row, ends)| Some((ends?, row))).collect();
        let mut rows = Vec::new();
        for ((point, links), own) in self.links.iter().enumerate().zip(0..) {
            for (at, &other) in links.iter().enumerate() {
                let is_inward = self
                    .ways
                    .get(point)
                    .is_some_and(|ways| self.relations[ways[at]].direction == Direction::In);
                let (a, b) = if is_inward { (other, own) } else { (own, other) };
                rows.push(last.get(&(a, b)).or(last.get(&(b, a))).copied());
            }
        }
        let cells = Vec::from_iter(rows.iter().map(|row| row.map(&cell)));
        let cells = Vec::from_iter(cells.iter().map(|cell| cell.as_ref().map_or("", S::as_ref)));
        self.link_columns.push(Column::new(name, kind, &cells, |at| number(rows[at]?)));
    }
}

/// Repeated edges count once, and two that differ only in direction become one mutual edge.
fn arcs(graph: &Graph, nodes: &[u32]) -> Vec<Vec<Arc>> {
    let mut points = vec![None; graph.node_count()];
    nodes.iter().zip(0..).for_each(|(&node, point)| points[node as usize] = Some(point));
    let directions =
        if graph.is_directed() { [Direction::Out, Direction::In] } else { [Direction::Undirected; 2] };
    let mut arcs = vec![Vec::new(); nodes.len()];
    for edge in graph.rows() {
        let Some((a, b)) = points[edge.source as usize].zip(points[edge.target as usize]) else { continue };
        for ((own, other), direction) in [(a, b), (b, a)].into_iter().zip(directions) {
            arcs[own as usize].push(Arc {
                other,
                edge_type: edge.edge_type,
                negative: edge.weight < 0.0,
                direction,
            });
        }
    }
    for arcs in &mut arcs {
        arcs.sort_unstable();
        arcs.dedup_by(|later, kept| {
            let is_same = Arc { direction: kept.direction, ..*later } == *kept;
            if is_same && later.direction != kept.direction {
                kept.direction = Direction::Mutual;
            }
            is_same
        });
    }
    arcs
}

#[cfg(test)]
mod tests {
    use nettention_graph::generate::Planted;

    use super::*;

    #[test]
    fn links_of_a_sample_are_numbered_by_point() {
        let graph = Planted::default().generate(100).0;
        let nodes: Vec<u32> = (0..300).step_by(3).collect();
        for (point, mut links) in Edges::among(&graph, &nodes).links.into_iter().enumerate() {
            links.sort_unstable();
            assert!((0..100).filter(|&other| graph.has_edge(nodes[point], 3 * other)).eq(links));
        }
    }
}
