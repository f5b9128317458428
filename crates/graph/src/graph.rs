use std::sync::{Arc, OnceLock};

use petgraph::csr::Csr;

use crate::walk::RunningWeights;
use crate::{Attributes, Error, Ids, Pair, Sparse};

/// An undirected graph with positive weights, no loops and no repeated edges.
///
/// Nodes are the indices `0..node_count()`; a method that takes one panics if it is out of range.
/// Clones share their storage.
#[derive(Clone, Debug)]
pub struct Graph {
    ids: Arc<Ids>,
    attributes: Arc<Attributes>,
    /// Both directions of every edge.
    arcs: Arc<Csr<(), f32>>,
    weighted: bool,
    pub(crate) running_weights: Arc<OnceLock<RunningWeights>>,
}

impl Graph {
    /// `arcs` is sorted and holds both directions of each edge.
    pub(crate) fn from_arcs(ids: Arc<Ids>, attributes: Arc<Attributes>, arcs: &[(u32, u32, f32)]) -> Self {
        let mut csr = Csr::from_sorted_edges(arcs).expect("arcs are sorted and distinct");
        // petgraph stops at the last node that has an edge.
        while csr.node_count() < ids.len() {
            csr.add_node(());
        }
        let weighted = arcs.iter().any(|arc| arc.2 != 1.0);
        Self { ids, attributes, arcs: Arc::new(csr), weighted, running_weights: Arc::default() }
    }

    /// The same graph with these attributes, one row per node.
    pub fn with_attributes(self, attributes: Attributes) -> Result<Self, Error> {
        let (rows, nodes) = (attributes.matrix().rows(), self.node_count());
        if rows != nodes {
            return Err(Error::Rows { rows, nodes });
        }
        Ok(Self { attributes: Arc::new(attributes), ..self })
    }

    /// The ids of the nodes.
    pub fn ids(&self) -> &Ids {
        &self.ids
    }

    /// The ids, which then outlive the graph without a copy.
    #[doc(hidden)]
    pub fn shared_ids(&self) -> Arc<Ids> {
        self.ids.clone()
    }

    /// The attributes; without any, a matrix of no columns.
    pub fn attributes(&self) -> &Attributes {
        &self.attributes
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.ids.len()
    }

    /// The number of undirected edges.
    pub fn edge_count(&self) -> usize {
        self.arcs.edge_count() / 2
    }

    /// Whether any weight differs from 1.
    pub fn is_weighted(&self) -> bool {
        self.weighted
    }

    /// A node's neighbours in ascending order.
    #[inline]
    pub fn neighbours(&self, node: u32) -> &[u32] {
        self.arcs.neighbors_slice(node)
    }

    /// The weights of the edges to [`Self::neighbours`].
    #[inline]
    pub fn weights(&self, node: u32) -> &[f32] {
        self.arcs.edges_slice(node)
    }

    /// The number of a node's neighbours.
    #[inline]
    pub fn degree(&self, node: u32) -> usize {
        self.neighbours(node).len()
    }

    /// Whether two nodes share an edge.
    #[inline]
    pub fn has_edge(&self, a: u32, b: u32) -> bool {
        self.neighbours(a).binary_search(&b).is_ok()
    }

    /// Every edge once, in ascending order.
    pub fn edges(&self) -> impl Iterator<Item = Pair> + '_ {
        self.weighted_edges().map(|(a, b, _)| (a, b))
    }

    /// Every edge once with its weight, in ascending order.
    pub fn weighted_edges(&self) -> impl Iterator<Item = (u32, u32, f32)> + '_ {
        self.arcs().filter(|(a, b, _)| a < b)
    }

    fn arcs(&self) -> impl Iterator<Item = (u32, u32, f32)> + '_ {
        (0..self.node_count() as u32).flat_map(|a| {
            self.neighbours(a).iter().zip(self.weights(a)).map(move |(&b, &weight)| (a, b, weight))
        })
    }

    /// A copy of the symmetric weight matrix.
    pub fn adjacency(&self) -> Sparse {
        let (nodes, arcs) = (self.node_count(), self.arcs.edge_count());
        let (mut starts, mut columns, mut values) =
            (vec![0], Vec::with_capacity(arcs), Vec::with_capacity(arcs));
        for node in 0..nodes as u32 {
            columns.extend_from_slice(self.neighbours(node));
            values.extend_from_slice(self.weights(node));
            starts.push(columns.len());
        }
        Sparse::new((nodes, nodes), starts, columns, values)
    }

    /// The same nodes and attributes without the given edges.
    pub fn without_edges(&self, removed: &[Pair]) -> Self {
        let mut removed: Vec<Pair> = removed.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).collect();
        removed.sort_unstable();
        let mut removed = removed.into_iter().peekable();
        let kept = self.arcs().filter(|&(a, b, _)| {
            while removed.next_if(|&pair| pair < (a, b)).is_some() {}
            removed.peek() != Some(&(a, b))
        });
        let mut arcs = Vec::with_capacity(self.arcs.edge_count());
        arcs.extend(kept);
        Self::from_arcs(self.ids.clone(), self.attributes.clone(), &arcs)
    }

    /// Undoes [`Self::without_edges`]: `removed` are edges that it took away, with their weights.
    #[doc(hidden)]
    pub fn with_edges_restored(&self, removed: &[(u32, u32, f32)]) -> Self {
        let mut arcs = Vec::with_capacity(self.arcs.edge_count() + 2 * removed.len());
        arcs.extend(self.arcs());
        arcs.extend(removed.iter().flat_map(|&(a, b, weight)| [(a, b, weight), (b, a, weight)]));
        arcs.sort_by_key(|&(a, b, _)| (a, b));
        Self::from_arcs(self.ids.clone(), self.attributes.clone(), &arcs)
    }

    /// The given distinct nodes, in the given order, with their attributes and the edges among them.
    pub fn subgraph(&self, nodes: &[u32]) -> Result<Self, Error> {
        let ids = Ids::from_distinct(nodes.iter().map(|&node| self.ids.name(node)))?;
        let mut position = vec![None; self.node_count()];
        for (new, &old) in nodes.iter().enumerate() {
            position[old as usize] = Some(new as u32);
        }
        let renamed =
            |(a, b, weight): (u32, u32, f32)| Some((position[a as usize]?, position[b as usize]?, weight));
        let mut arcs: Vec<_> = self.arcs().filter_map(renamed).collect();
        arcs.sort_unstable_by_key(|&(a, b, _)| (a, b));
        Ok(Self::from_arcs(Arc::new(ids), Arc::new(self.attributes.select(nodes)), &arcs))
    }
}
