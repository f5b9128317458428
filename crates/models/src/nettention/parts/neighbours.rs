//! The neighbours' attributes, kept apart from a node's own and from each other's relations.
//!
//! A state holds runs of equal width: the leading columns of the own code, their mean along each relation, and their
//! mean two edges away.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, ArrayViewMut2, s};
use nettention_projection::dense::pick;

use super::part::{Frame, Nodes, Part, Restore, Widths};
use super::reduction::Reduction;
use crate::model::rounds::Block;
use crate::nettention::constants::surroundings::*;
use crate::{Error, Stored};

#[derive(Debug)]
pub(crate) struct Neighbours {
    run: usize,
    relations: usize,
    reduction: Reduction,
}

impl Neighbours {
    /// `None` without attributes.
    pub fn new(rank: usize, relations: usize) -> Option<Self> {
        (rank > 0).then(|| Self { run: rank.min(NEIGHBOUR_RUN), relations, reduction: Reduction::empty() })
    }
}

impl Part for Neighbours {
    fn name(&self) -> &'static str {
        "neighbour"
    }

    fn widths(&self, _roomy: bool) -> Widths {
        Widths { own: 0, state: (self.relations + 2) * self.run, code: self.reduction.width() }
    }

    fn rounds(&self, _depth: usize) -> usize {
        2
    }

    fn start(&self, nodes: &Nodes, _own: ArrayViewMut2<f32>, mut state: ArrayViewMut2<f32>) {
        let leading = nodes.own_codes.slice(s![.., ..self.run]);
        state.slice_mut(s![.., ..self.run]).assign(&leading);
        state.slice_mut(s![.., (self.relations + 1) * self.run..]).assign(&leading);
    }

    fn advance(&self, mut block: Block) {
        let run = |at: usize| at * self.run..(at + 1) * self.run;
        let (mut next, far) = (block.state.to_owned(), run(self.relations + 1));
        next.slice_mut(s![.., far.clone()]).assign(&block.means(None, far));
        if block.round == 0 {
            for relation in 0..self.relations {
                next.slice_mut(s![.., run(relation + 1)]).assign(&block.means(Some(relation), run(0)));
            }
        }
        block.next.assign(&next);
    }

    fn apart(&self, round: usize) -> Option<Range<usize>> {
        (round == 0).then_some(0..self.run)
    }

    fn settle(&mut self, state: ArrayView2<f32>, sample: &[u32]) -> Result<(), Error> {
        self.reduction = Reduction::fit(pick(state, sample), self.run, NEIGHBOUR_COLUMNS)?;
        Ok(())
    }

    fn code(&self, _own: ArrayView2<f32>, state: ArrayView2<f32>) -> Array2<f32> {
        self.reduction.apply(state.as_standard_layout().into_owned())
    }

    fn store(&self, stored: &mut Stored) {
        stored.put_value("neighbour.run", self.run);
        self.reduction.store("neighbour", stored);
    }
}

impl Restore for Neighbours {
    fn restore(stored: &mut Stored, frame: Frame) -> Result<Option<Self>, Error> {
        let Some(run) = stored.take_value_or("neighbour.run", None)? else { return Ok(None) };
        if !(1..=frame.rank).contains(&run) {
            return Err(Error::Damaged(format!("the neighbours show {run} of {} columns", frame.rank)));
        }
        let reduction = Reduction::restore("neighbour", (frame.relations + 2) * run, stored)?;
        Ok(Some(Self { run, relations: frame.relations, reduction }))
    }
}
