//! `apply` one step at a time, for a caller that holds the nodes in shards and sums the neighbours itself.
//!
//! The graph must have no direction, types or signs, so that one sum serves all relations.

use ndarray::{Array2, ArrayView2};
use nettention_graph::Graph;

use super::fitted::Model;
use super::passes::{Rows, finish_rows, start_rows};
use super::rounds::advance_rows;
use crate::Error;

/// A model's maps, which may be called on any subsets of the nodes.
#[derive(Clone, Copy, Debug)]
pub struct Steps<'a>(pub &'a Model);

impl<'a> Steps<'a> {
    /// Up to 1,000 edges of the training graph. They tell whether another graph's ids mean the same nodes.
    pub fn probes(self) -> Vec<(&'a str, &'a str)> {
        let edges = self.0.maps.probes().into_iter().flat_map(|probes| &probes.edges);
        edges.map(|(a, b)| (a.as_str(), b.as_str())).collect()
    }

    /// Whether a graph continues the training graph, given that it has both nodes of `present`
    /// [`probes`](Self::probes) and links `linked` of those.
    pub fn recognises(self, present: usize, linked: usize) -> bool {
        self.0.maps.probes().is_some_and(|probes| probes.recognise(present, linked))
    }

    /// The number of neighbour sums.
    pub fn rounds(self) -> usize {
        self.0.maps.layout(false).rounds
    }

    /// What an edge of this weight weighs in the sums and strengths.
    pub fn damped(self, weight: f32) -> f32 {
        self.0.maps.edge_reading().damped(weight)
    }

    /// What the nodes keep to themselves, and their states before the first round. Their edges are not read.
    /// `recognised` is the answer of [`Self::recognises`].
    pub fn start(self, nodes: &Graph, recognised: bool) -> Result<(Array2<f32>, Array2<f32>), Error> {
        self.0.check_input(nodes, recognised)?;
        let Rows { own, state } = start_rows(&*self.0.maps, self.0.maps.layout(false), nodes, recognised);
        Ok((own, state))
    }

    /// The next states, for `round` counted from 0. `sums` holds each node's edge-weighted sum of its
    /// neighbours' states, and `strengths` its sum of edge weights.
    pub fn advance(
        self,
        round: usize,
        own: ArrayView2<f32>,
        state: ArrayView2<f32>,
        sums: ArrayView2<f32>,
        strengths: &[f32],
    ) -> Result<Array2<f32>, Error> {
        self.check_rows(own, state)?;
        if round >= self.rounds() || sums.dim() != state.dim() || strengths.len() != state.nrows() {
            let given = format!("round {round}, sums {:?} and {} strengths", sums.dim(), strengths.len());
            let wanted = format!("{} rounds on states {:?}", self.rounds(), state.dim());
            return Err(Error::Unsuitable(format!("{given} do not fit {wanted}")));
        }
        let (own, state) = (own.as_standard_layout(), state.as_standard_layout());
        let sums = sums.as_standard_layout().into_owned();
        let relations = self.0.maps.edge_reading().in_plain_graph();
        Ok(advance_rows((round, &relations), own.view(), state.view(), sums, strengths, |block| {
            self.0.maps.advance(block)
        }))
    }

    /// The vectors, from the states after the last round.
    pub fn finish(self, own: ArrayView2<f32>, state: ArrayView2<f32>) -> Result<Array2<f32>, Error> {
        self.check_rows(own, state)?;
        Ok(finish_rows(&*self.0.maps, own.as_standard_layout().view(), state.as_standard_layout().view()))
    }

    fn check_rows(self, own: ArrayView2<f32>, state: ArrayView2<f32>) -> Result<(), Error> {
        let layout = self.0.maps.layout(false);
        let (found, wanted) =
            ((own.dim(), state.dim()), ((own.nrows(), layout.own), (own.nrows(), layout.state)));
        if found != wanted {
            return Err(Error::Unsuitable(format!("the rows have the shapes {found:?}, not {wanted:?}")));
        }
        Ok(())
    }
}
