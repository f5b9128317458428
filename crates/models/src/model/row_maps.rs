//! What a method supplies to place new nodes.

use std::fmt::Debug;
use std::ops::Range;
use std::sync::Arc;

use ndarray::{Array2, ArrayView2, ArrayViewMut2};
use nettention_graph::{Attributes, Ids};

use super::edge_reading::EdgeReading;
use super::rounds::Block;
use crate::Stored;

/// The widths of a model's input, its nodes' rows and its output, and its number of rounds.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub columns: usize,
    /// What a node keeps to itself; the rounds leave it as it is.
    pub own: usize,
    /// What a node shows to its neighbours in the next round.
    pub state: usize,
    pub rounds: usize,
    pub dim: usize,
}

/// Some nodes as a graph gives them.
pub(crate) struct NodeBlock<'a> {
    /// Where they are among the graph's nodes.
    pub rows: Range<usize>,
    /// A node has one only if the graph continues the training graph.
    pub ids: Vec<Option<&'a str>>,
    /// The name of each one's kind, if the graph has kinds.
    pub kinds: Vec<Option<&'a str>>,
    pub attributes: Attributes,
}

/// Edges of the training graph, which tell whether another graph's ids mean the same nodes.
#[derive(Clone, Debug)]
pub(crate) struct Probes {
    pub edges: Vec<(String, String)>,
    /// A graph continues the training graph if it links one in so many of those whose nodes it has.
    pub one_in: u8,
}

impl Probes {
    pub fn recognise(&self, present: usize, linked: usize) -> bool {
        linked > 0 && usize::from(self.one_in) * linked >= present
    }
}

/// The maps of a fitted model before, between and after its neighbour sums, on blocks of rows whose shapes are
/// checked. A row's result must not depend on the rows beside it.
pub(crate) trait RowMaps: Debug + Send + Sync {
    /// A `roomy` layout may keep in `own` what each round would otherwise compute again, with the same result.
    fn layout(&self, roomy: bool) -> Layout;
    fn start(&self, nodes: &NodeBlock, own: ArrayViewMut2<f32>, state: ArrayViewMut2<f32>);
    fn advance(&self, block: Block);
    fn finish(&self, own: ArrayView2<f32>, state: ArrayView2<f32>, vectors: ArrayViewMut2<f32>);
    fn store(&self, stored: &mut Stored);
    fn edge_reading(&self) -> &EdgeReading;

    /// The columns of the states whose means `round` takes in each relation.
    fn apart(&self, _round: usize) -> Range<usize> {
        0..0
    }
    /// Whether it can say nothing of a graph that does not continue the training graph.
    fn needs_known_nodes(&self) -> bool {
        false
    }
    fn attention(&self, _attributes: &Attributes) -> Option<Array2<f32>> {
        None
    }
    /// `None` if it remembers no nodes.
    fn probes(&self) -> Option<&Probes> {
        None
    }
    /// `None` if it remembers no nodes.
    fn restricted_to(&self, _ids: &Ids) -> Option<Arc<dyn RowMaps>> {
        None
    }
}
