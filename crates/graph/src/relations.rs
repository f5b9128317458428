//! The views that a method may ask of a graph's edges: some types, one sign, one direction.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Graph, Sparse};

/// Which of a node's edges lead to its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// Those that leave it.
    Out,
    /// Those that reach it.
    In,
    /// All of them.
    Both,
}

/// The edges of some types and one sign, followed in one direction. Saved files hold its serde form.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Relation {
    /// By name, since another graph may number them otherwise. `None` for edges of any type.
    pub types: Option<Vec<String>>,
    /// Whether it holds the negative edges, and not the positive ones.
    pub negative: bool,
    /// The way in which edges are followed.
    #[serde(rename = "way")]
    pub direction: Direction,
}

impl Relation {
    /// The edges of `edge_type` (any for `None`) and of this sign, followed in `direction`.
    pub fn new(edge_type: Option<&str>, negative: bool, direction: Direction) -> Self {
        Self { types: edge_type.map(|name| vec![name.into()]), negative, direction }
    }
}

impl Direction {
    /// The ways in which edges can be followed, with or without direction.
    pub fn all(directed: bool) -> &'static [Self] {
        if directed { &[Self::Out, Self::In] } else { &[Self::Both] }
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
        let (names, directions) = (self.edge_types(), Direction::all(self.is_directed()));
        let relation =
            |slot: usize, direction| Relation::new(names.get(slot / 2).copied(), slot % 2 == 1, direction);
        used.into_iter().flat_map(|slot| directions.iter().map(move |&way| relation(slot, way))).collect()
    }

    /// `[nodes, nodes]`: row `a` holds the neighbours of `a` in `relation`, with positive weights whatever the sign.
    /// Repeated rows are merged as [`Self::repeats`] says. An undirected graph has only [`Direction::Both`].
    ///
    /// ```
    /// use nettention_graph::{Direction, Edge, GraphBuilder, Ids, Relation};
    ///
    /// let mut builder = GraphBuilder::with_ids(Ids::numbered(2));
    /// builder.set_directed(true);
    /// let pays = builder.edge_type("pays")?;
    /// builder.add(Edge::new(0, 1).of_type(pays).weighing(5.0))?;
    /// let payers = builder.build().0.relation_matrix(&Relation::new(Some("pays"), false, Direction::In));
    /// assert_eq!((payers.nnz(), payers.get(1, 0)), (1, Some(&5.0)));
    /// # Ok::<(), nettention_graph::Error>(())
    /// ```
    pub fn relation_matrix(&self, relation: &Relation) -> Sparse {
        let &Relation { ref types, negative, direction } = relation;
        let Some(table) = self.table() else {
            let is_all = !negative && types.is_none();
            return if is_all {
                self.adjacency()
            } else {
                Sparse::zero((self.node_count(), self.node_count()))
            };
        };
        let mut wanted = vec![types.is_none(); table.type_names.len().max(1)];
        let named = types.iter().flatten().filter_map(|name| table.type_names.index(name));
        named.for_each(|edge_type| wanted[edge_type as usize] = true);
        let direction = if table.directed { direction } else { Direction::Both };
        let mut arcs = Vec::new();
        for edge in self.rows() {
            if (edge.weight < 0.0) == negative && wanted[usize::from(edge.edge_type)] {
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
