//! The views that a method may ask of a graph's edges: one type, one sign, one direction.

use rayon::prelude::*;

use crate::{Graph, Sparse};

/// Which of a node's edges lead to its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Direction {
    /// All of them.
    Both,
    /// Those that leave it.
    Out,
    /// Those that reach it.
    In,
}

/// The edges of one type and sign, followed in one direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Relation {
    /// A position in [`Graph::edge_types`], or `None` for edges of any type.
    pub edge_type: Option<u16>,
    /// Whether it holds the negative edges, and not the positive ones.
    pub negative: bool,
    /// The way in which edges are followed.
    pub direction: Direction,
}

impl Relation {
    /// The edges of `edge_type` (any for `None`) and of this sign, followed in `direction`.
    pub fn new(edge_type: Option<u16>, negative: bool, direction: Direction) -> Self {
        Self { edge_type, negative, direction }
    }
}

impl Graph {
    /// Every type and sign that has an edge, those with most rows first; in a directed graph each twice, as
    /// [`Direction::Out`] and [`Direction::In`].
    pub fn relations(&self) -> Vec<Relation> {
        let mut rows = vec![0_usize; 2 * self.edge_types().len().max(1)];
        self.rows()
            .for_each(|edge| rows[2 * usize::from(edge.edge_type) + usize::from(edge.weight < 0.0)] += 1);
        let mut used: Vec<usize> = (0..rows.len()).filter(|&slot| rows[slot] > 0).collect();
        used.sort_by_key(|&slot| std::cmp::Reverse(rows[slot]));
        let directions: &[_] =
            if self.is_directed() { &[Direction::Out, Direction::In] } else { &[Direction::Both] };
        let typed = !self.edge_types().is_empty();
        let relation = |slot: usize, direction| {
            Relation::new(typed.then_some((slot / 2) as u16), slot % 2 == 1, direction)
        };
        used.into_iter().flat_map(|slot| directions.iter().map(move |&way| relation(slot, way))).collect()
    }

    /// `[nodes, nodes]`: row `a` holds the neighbours of `a` in `relation`, with positive weights whatever the sign.
    /// Repeated rows are merged as [`Self::repeats`] says. An undirected graph has only [`Direction::Both`].
    pub fn relation_matrix(&self, relation: Relation) -> Sparse {
        let Relation { edge_type, negative, direction } = relation;
        let Some(table) = self.table() else {
            return if negative {
                Sparse::zero((self.node_count(), self.node_count()))
            } else {
                self.adjacency()
            };
        };
        let direction = if table.directed { direction } else { Direction::Both };
        let mut arcs = Vec::new();
        for edge in self.rows() {
            if (edge.weight < 0.0) == negative && edge_type.is_none_or(|wanted| wanted == edge.edge_type) {
                let share = table.repeats.share(edge.weight);
                arcs.extend((direction != Direction::In).then_some((edge.source, edge.target, share)));
                arcs.extend((direction != Direction::Out).then_some((edge.target, edge.source, share)));
            }
        }
        // Stable, so that a sum has one order.
        arcs.par_sort_by_key(|&(from, to, _)| (from, to));
        let (mut starts, mut columns, mut values) = (vec![0; self.node_count() + 1], Vec::new(), Vec::new());
        for copies in arcs.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            starts[copies[0].0 as usize + 1] += 1;
            columns.push(copies[0].1);
            values.push(copies.iter().fold(0.0, |weight, copy| table.repeats.merged(weight, copy.2)));
        }
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        Sparse::new((self.node_count(), self.node_count()), starts, columns, values)
    }
}
