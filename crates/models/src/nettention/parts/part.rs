//! What a part of a vector must do.

use std::fmt::Debug;
use std::ops::Range;
use std::sync::Arc;

use ndarray::{Array2, ArrayView2, ArrayViewMut2};
use nettention_graph::{Ids, Sparse};

use crate::model::rounds::Block;
use crate::model::row_maps::Probes;
use crate::{Error, Stored};

/// A block of nodes before the first round.
pub(crate) struct Nodes<'a> {
    /// A node has one only if the graph continues the training graph.
    pub ids: &'a [Option<&'a str>],
    pub kinds: &'a [Option<&'a str>],
    pub weighted: &'a Sparse,
    pub own_codes: ArrayView2<'a, f32>,
}

/// A block of nodes after the last round.
pub(crate) struct Finished<'a> {
    pub own: ArrayView2<'a, f32>,
    pub state: ArrayView2<'a, f32>,
    /// Another part's code, by its name.
    pub code_of: &'a dyn Fn(&str) -> Array2<f32>,
}

/// A part's columns.
#[derive(Clone, Copy)]
pub(crate) struct Widths {
    /// Of what a node keeps to itself.
    pub own: usize,
    /// Of what a node shows to its neighbours.
    pub state: usize,
    /// Of what it adds to the vector.
    pub code: usize,
}

/// One part of a vector. It sees only its own columns of `own` and `state`, which start as zeros.
pub(crate) trait Part: Debug + Send + Sync {
    /// The key of its weight.
    fn name(&self) -> &'static str;
    /// If `roomy`, it may keep in `own` what each round would otherwise compute again.
    fn widths(&self, roomy: bool) -> Widths;
    /// The rounds that it takes part in; later ones leave its state alone.
    fn rounds(&self, depth: usize) -> usize {
        depth
    }
    fn start(&self, _nodes: &Nodes, _own: ArrayViewMut2<f32>, _state: ArrayViewMut2<f32>) {}
    fn advance(&self, _block: Block) {}
    /// The columns of its state whose means `round` takes in each relation. Only one part may have any.
    fn apart(&self, _round: usize) -> Option<Range<usize>> {
        None
    }
    /// The end of fitting: it may learn from the states of a `sample` of training nodes after the last round.
    fn settle(&mut self, _state: ArrayView2<f32>, _sample: &[u32]) -> Result<(), Error> {
        Ok(())
    }
    /// Its share of the vectors, before weighting.
    fn code(&self, own: ArrayView2<f32>, state: ArrayView2<f32>) -> Array2<f32>;
    /// It may move the finished unit vectors.
    fn amend(&self, _nodes: &Finished, _vectors: ArrayViewMut2<f32>) {}
    /// Everything that the methods above depend on.
    fn store(&self, stored: &mut Stored);

    /// The mean attention between fields over some weighted rows, if it has any.
    fn attention(&self, _weighted: &Sparse) -> Option<Array2<f32>> {
        None
    }
    /// `None` if it remembers no nodes.
    fn probes(&self) -> Option<&Probes> {
        None
    }
    /// `None` if it remembers no nodes.
    fn restricted_to(&self, _ids: &Ids) -> Option<Arc<dyn Part>> {
        None
    }
}

/// The shapes that a stored part must fit.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    /// Of the attributes.
    pub columns: usize,
    /// Of the own code.
    pub rank: usize,
    /// Of the structure.
    pub coordinates: usize,
    pub relations: usize,
    /// Of the vectors.
    pub dim: usize,
}

/// A part that can be read back.
pub(crate) trait Restore: Part + Sized + 'static {
    /// `None` if the model does not have it.
    fn restore(stored: &mut Stored, frame: Frame) -> Result<Option<Self>, Error>;
}

/// One line of the list of parts.
pub(crate) type Kind = fn(&mut Stored, Frame) -> Result<Option<Arc<dyn Part>>, Error>;

pub(crate) const fn kind<P: Restore>() -> Kind {
    |stored, frame| Ok(P::restore(stored, frame)?.map(|part| Arc::new(part) as _))
}
