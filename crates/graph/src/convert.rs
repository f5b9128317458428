use std::fmt::Display;

use petgraph::graph::UnGraph;
use petgraph::visit::{EdgeRef, IntoEdgeReferences, IntoNodeReferences, NodeIndexable, NodeRef};

use crate::{Error, Graph, GraphBuilder, Ids};

impl Graph {
    /// Copies any petgraph graph. Its node weights, printed, become the ids; directions are dropped.
    ///
    /// ```
    /// use nettention_graph::{Graph, petgraph::graphmap::DiGraphMap};
    ///
    /// let follows = DiGraphMap::<&str, ()>::from_edges([("ann", "bo"), ("bo", "ann"), ("bo", "cy")]);
    /// let graph = Graph::from_petgraph(&follows, |()| 1.0)?;
    /// assert_eq!(graph.to_petgraph().edge_count(), 2);
    /// # Ok::<(), nettention_graph::Error>(())
    /// ```
    ///
    /// # Errors
    /// If two nodes print alike, or a weight is negative or not finite.
    pub fn from_petgraph<G>(source: G, weight: impl Fn(&G::EdgeWeight) -> f32) -> Result<Self, Error>
    where
        G: IntoNodeReferences + IntoEdgeReferences + NodeIndexable,
        G::NodeWeight: Display,
    {
        let ids = Ids::from_distinct(source.node_references().map(|node| node.weight().to_string()))?;
        // A stable graph's indices have gaps.
        let mut position = vec![0; source.node_bound()];
        for (index, node) in source.node_references().enumerate() {
            position[source.to_index(node.id())] = index as u32;
        }
        let mut builder = GraphBuilder::with_ids(ids);
        for edge in source.edge_references() {
            let [from, to] = [edge.source(), edge.target()].map(|node| position[source.to_index(node)]);
            builder.edge(from, to, weight(edge.weight()))?;
        }
        Ok(builder.build().0)
    }

    /// A petgraph graph with the same node indices, the ids on its nodes and the weights on its edges.
    pub fn to_petgraph(&self) -> UnGraph<String, f32> {
        let mut copy = UnGraph::with_capacity(self.node_count(), self.edge_count());
        for id in self.ids().iter() {
            copy.add_node(id.to_owned());
        }
        copy.extend_with_edges(self.weighted_edges());
        copy
    }
}
