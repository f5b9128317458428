use std::sync::{Arc, OnceLock};

use petgraph::csr::Csr;

use crate::arcs::{Merged, distinct_arcs};
use crate::edge_table::EdgeTable;

use crate::{Attributes, Edge, Error, Ids, NodeKinds, Pair, Repeats, Sparse};

/// An undirected graph with positive weights, no loops and no repeated edges.
///
/// Direction, types, signs and times are in a table beside this view: see [`Self::rows`] and [`Self::relations`].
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
    kinds: Option<Arc<NodeKinds>>,
    /// `None` where the undirected view says everything.
    table: Option<Arc<EdgeTable>>,
    /// The sorted pairs whose rows in the table are no part of this graph. They spare a copy of the table.
    withheld: Arc<[Pair]>,
    pub(crate) running_weights: Arc<OnceLock<RunningWeights>>,
}

/// Each node's running sum of edge weights, for drawing a neighbour by bisection.
#[derive(Debug)]
pub(crate) struct RunningWeights {
    pub starts: Vec<usize>,
    pub sums: Vec<f64>,
}

impl Graph {
    /// `arcs` is sorted and holds both directions of each edge.
    pub(crate) fn from_arcs(ids: Arc<Ids>, attributes: Arc<Attributes>, arcs: &[(u32, u32, f32)]) -> Self {
        let (mut csr, weighted) = rayon::join(
            || Csr::from_sorted_edges(arcs).expect("arcs are sorted and distinct"),
            || arcs.iter().any(|arc| arc.2 != 1.0),
        );
        // petgraph stops at the last node that has an edge.
        while csr.node_count() < ids.len() {
            csr.add_node(());
        }
        let (arcs, withheld, running_weights) = (Arc::new(csr), Arc::default(), Arc::default());
        Self { ids, attributes, arcs, weighted, kinds: None, table: None, withheld, running_weights }
    }

    pub(crate) fn from_table(ids: Arc<Ids>, attributes: Arc<Attributes>, table: EdgeTable) -> (Self, Merged) {
        let repeats = table.repeats;
        let (ties, table) = match table.is_plain() {
            true if repeats != Repeats::Count => (table.ends, None),
            plain => (table.ties(), (!plain).then(|| Arc::new(table))),
        };
        let (arcs, merged) = distinct_arcs(ties, ids.len(), repeats);
        (Self { table, ..Self::from_arcs(ids, attributes, &arcs) }, merged)
    }

    /// The same nodes and table with another undirected view.
    fn with_view(&self, arcs: &[(u32, u32, f32)], withheld: Arc<[Pair]>) -> Self {
        let view = Self::from_arcs(self.ids.clone(), self.attributes.clone(), arcs);
        Self { kinds: self.kinds.clone(), table: self.table.clone(), withheld, ..view }
    }

    /// The same graph with these kinds of node.
    ///
    /// # Errors
    /// If there is not one kind for each node.
    pub fn with_kinds(self, kinds: NodeKinds) -> Result<Self, Error> {
        let (rows, nodes) = (kinds.of_nodes().len(), self.node_count());
        if rows != nodes {
            return Err(Error::Rows { rows, nodes });
        }
        Ok(Self { kinds: Some(Arc::new(kinds)), ..self })
    }

    /// The kinds of node, if there are several.
    pub fn kinds(&self) -> Option<&NodeKinds> {
        self.kinds.as_deref()
    }

    /// A node's kind, as a position in [`NodeKinds::names`]; 0 in a graph of one kind.
    #[inline]
    pub fn kind(&self, node: u32) -> usize {
        self.kinds().map_or(0, |kinds| kinds.of_nodes()[node as usize].into())
    }

    /// The name of a node's kind, if there are several.
    pub fn kind_name(&self, node: u32) -> Option<&str> {
        Some(&self.kinds()?.names()[self.kind(node)])
    }

    /// A node's id as it was given, without the `KIND:` that tells it from a node of another kind.
    pub fn given_id(&self, node: u32) -> &str {
        let id = self.ids.name(node);
        let kind = self.kind_name(node).filter(|_| self.kinds().is_some_and(NodeKinds::is_prefixed));
        kind.and_then(|kind| id.strip_prefix(kind)?.strip_prefix(':')).unwrap_or(id)
    }

    pub(crate) fn table(&self) -> Option<&EdgeTable> {
        self.table.as_deref()
    }

    /// Whether an edge from `a` to `b` differs from one from `b` to `a`.
    pub fn is_directed(&self) -> bool {
        self.table().is_some_and(|table| table.directed)
    }

    /// Whether edges may be negative. Those are no part of the undirected view.
    pub fn is_signed(&self) -> bool {
        self.table().is_some_and(|table| table.signed)
    }

    /// Whether any edge has a time.
    pub fn has_times(&self) -> bool {
        self.table().is_some_and(EdgeTable::has_times)
    }

    /// The names of the edge types; none in a graph without types.
    pub fn edge_types(&self) -> Vec<&str> {
        self.table().into_iter().flat_map(|table| table.type_names.iter()).collect()
    }

    /// How [`Self::rows`] that join the same pair are merged.
    pub fn repeats(&self) -> Repeats {
        self.table().map_or(Repeats::Max, |table| table.repeats)
    }

    /// The edges in the order given, with their repeats but without loops. Where there is no direction, type, sign
    /// or time, these are the [`Self::weighted_edges`], each from its end of the earlier kind.
    pub fn rows(&self) -> impl Iterator<Item = Edge> + '_ {
        let kept = |edge: &Edge| self.withheld.binary_search(&ordered((edge.source, edge.target))).is_err();
        let plain = self.table.is_none().then(|| self.weighted_edges()).into_iter().flatten();
        let given = self.table().into_iter().flat_map(EdgeTable::rows).filter(kept);
        let edge = move |a, b| if self.kind(a) <= self.kind(b) { Edge::new(a, b) } else { Edge::new(b, a) };
        given.chain(plain.map(move |(a, b, weight)| edge(a, b).weighing(weight)))
    }

    /// The same nodes with only the [`Self::rows`] that pass `keep`, such as those before a time. `keep` is also
    /// given the row's position.
    pub fn keeping_rows(&self, mut keep: impl FnMut(usize, Edge) -> bool) -> Self {
        let rows = self.rows().enumerate().filter(|&(row, edge)| keep(row, edge)).map(|(_, edge)| edge);
        let table = self.table().unwrap_or(&EdgeTable::default()).with_rows(rows);
        Self {
            kinds: self.kinds.clone(),
            ..Self::from_table(self.ids.clone(), self.attributes.clone(), table).0
        }
    }

    /// The same graph with these attributes, one row per node.
    ///
    /// # Errors
    /// If there is not one row for each node.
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

    /// The same nodes and attributes without the given edges, in any direction and of any type.
    pub fn without_edges(&self, removed: &[Pair]) -> Self {
        let mut withheld = self.withheld.to_vec();
        withheld.extend(self.table().into_iter().flat_map(|_| removed).copied().map(ordered));
        withheld.sort_unstable();
        let mut removed: Vec<Pair> = removed.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).collect();
        removed.sort_unstable();
        let mut removed = removed.into_iter().peekable();
        let kept = self.arcs().filter(|&(a, b, _)| {
            while removed.next_if(|&pair| pair < (a, b)).is_some() {}
            removed.peek() != Some(&(a, b))
        });
        let mut arcs = Vec::with_capacity(self.arcs.edge_count());
        arcs.extend(kept);
        self.with_view(&arcs, withheld.into())
    }

    /// The given distinct nodes, in the given order, with their attributes and the edges among them.
    ///
    /// # Errors
    /// If a node is given twice.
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
        let renamed_row = |edge: Edge| {
            let (source, target, _) = renamed((edge.source, edge.target, edge.weight))?;
            Some(Edge { source, target, ..edge })
        };
        Ok(Self {
            kinds: self.kinds().map(|kinds| Arc::new(kinds.select(nodes))),
            table: self.table().map(|table| Arc::new(table.with_rows(self.rows().filter_map(renamed_row)))),
            ..Self::from_arcs(Arc::new(ids), Arc::new(self.attributes.select(nodes)), &arcs)
        })
    }
}

fn ordered((a, b): Pair) -> Pair {
    (a.min(b), a.max(b))
}
