use std::sync::Arc;

use serde::Serialize;

use crate::edge_table::EdgeTable;
use crate::{Attributes, Edge, Error, Graph, Ids, Repeats};

/// What [`GraphBuilder::build`] merged or left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct EdgeCounts {
    /// Edges from a node to itself. They are dropped, and the node stays.
    pub self_loops: usize,
    /// Edges given again in the same direction. They are merged as [`Repeats`] says.
    pub repeated: usize,
    /// Edges given in both directions. They are one edge of the undirected view.
    pub reversed: usize,
    /// Edges of weight zero. They are dropped, and their nodes stay.
    pub zero_weights: usize,
}

/// Collects nodes and edges as they come, with loops, repeats and both directions.
#[derive(Clone, Debug, Default)]
pub struct GraphBuilder {
    ids: Ids,
    edges: EdgeTable,
    counts: EdgeCounts,
}

impl GraphBuilder {
    /// No nodes yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts from these nodes.
    pub fn with_ids(ids: Ids) -> Self {
        Self { ids, ..Self::default() }
    }

    /// The nodes so far.
    pub fn ids(&self) -> &Ids {
        &self.ids
    }

    /// The index of the node `id`, which is added if it is new.
    pub fn node(&mut self, id: &str) -> u32 {
        self.ids.insert(id)
    }

    /// [`Self::node`] for many ids, which is several times faster on large graphs.
    pub fn nodes(&mut self, ids: &[&str]) -> Vec<u32> {
        self.ids.insert_all(ids)
    }

    /// Gives the nodes other ids, in their order.
    ///
    /// # Errors
    /// If there is not one id for each node.
    pub fn rename(&mut self, ids: Ids) -> Result<(), Error> {
        if ids.len() != self.ids.len() {
            return Err(Error::Rows { rows: ids.len(), nodes: self.ids.len() });
        }
        self.ids = ids;
        Ok(())
    }

    /// Says whether an edge from `a` to `b` differs from one from `b` to `a`. By default it does not.
    pub fn set_directed(&mut self, directed: bool) {
        self.edges.directed = directed;
    }

    /// Says how rows that join the same pair are merged.
    pub fn set_repeats(&mut self, repeats: Repeats) {
        self.edges.repeats = repeats;
    }

    /// The number of the edge type `name`, which is added if it is new.
    ///
    /// # Errors
    /// Past [`MOST_EDGE_TYPES`](crate::MOST_EDGE_TYPES).
    pub fn edge_type(&mut self, name: &str) -> Result<u16, Error> {
        self.edges.edge_type(name)
    }

    /// Adds an edge between two known nodes.
    ///
    /// # Errors
    /// If a node is unknown, or the weight is negative or not finite.
    #[inline]
    pub fn edge(&mut self, from: u32, to: u32, weight: f32) -> Result<(), Error> {
        if weight < 0.0 {
            return Err(Error::Weight(weight));
        }
        self.add(Edge::new(from, to).weighing(weight))
    }

    /// [`Self::edge`] for one that may have a type, a time or a negative weight.
    ///
    /// # Errors
    /// If a node or the type is unknown, or the weight or the time is not finite.
    #[inline]
    pub fn add(&mut self, edge: Edge) -> Result<(), Error> {
        let (last, types) = (edge.source.max(edge.target), self.edges.type_names.len());
        if last as usize >= self.ids.len() {
            return Err(Error::NodeIndex { index: last, nodes: self.ids.len() });
        }
        if !edge.weight.is_finite() {
            return Err(Error::Weight(edge.weight));
        }
        if usize::from(edge.edge_type) >= types.max(1) {
            return Err(Error::TypeIndex { index: edge.edge_type.into(), types });
        }
        if let Some(time) = edge.time.filter(|time| !time.is_finite()) {
            return Err(Error::Time(time));
        }
        if edge.weight == 0.0 {
            self.counts.zero_weights += 1;
        } else if edge.source == edge.target {
            self.counts.self_loops += 1;
        } else {
            self.edges.push(edge);
        }
        Ok(())
    }

    /// The graph, without attributes, and what was merged or left out.
    pub fn build(self) -> (Graph, EdgeCounts) {
        let Self { ids, edges, mut counts } = self;
        let attributes = Attributes::none(ids.len());
        let (graph, merged) = Graph::from_table(Arc::new(ids), Arc::new(attributes), edges);
        (counts.repeated, counts.reversed) = (merged.repeated, merged.reversed);
        (graph, counts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loops_repeats_and_zero_weights_are_counted() {
        let mut builder = GraphBuilder::with_ids(Ids::numbered(5));
        for (from, to, weight) in
            [(0, 1, 1.0), (0, 1, 3.0), (1, 0, 2.0), (2, 2, 1.0), (2, 3, 0.0), (2, 1, 0.5)]
        {
            builder.edge(from, to, weight).unwrap();
        }
        let (graph, counts) = builder.build();
        assert_eq!(counts, EdgeCounts { self_loops: 1, repeated: 1, reversed: 1, zero_weights: 1 });
        assert_eq!(graph.weighted_edges().collect::<Vec<_>>(), [(0, 1, 3.0), (1, 2, 0.5)]);
        assert_eq!((graph.node_count(), graph.degree(4)), (5, 0));
    }

    #[test]
    fn bad_edges_are_refused() {
        let mut builder = GraphBuilder::with_ids(Ids::numbered(2));
        assert!(matches!(builder.edge(0, 2, 1.0), Err(Error::NodeIndex { .. })));
        for weight in [-1.0, f32::NAN, f32::INFINITY] {
            assert!(matches!(builder.edge(0, 1, weight), Err(Error::Weight(_))));
        }
    }
}
