//! `apply` one step at a time, for a caller that holds the nodes in shards and sums the neighbours itself.

use std::ops::Range;

use ndarray::{Array2, ArrayView2};
use nettention_graph::{Graph, Ids};
use nettention_method::finite;

use super::fitted::Model;
use super::passes::{Rows, finish_rows, start_rows};
use super::rounds::{GivenSums, advance_rows};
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

    /// A smaller model that remembers only the training nodes among `ids`, and treats those as this one does.
    pub fn restricted_to(self, ids: &Ids) -> Model {
        self.0.maps.restricted_to(ids).map_or_else(|| self.0.clone(), |maps| Model { maps })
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
        let maps = &self.0.maps;
        let Rows { own, state } = start_rows(maps.layout(false), nodes, recognised, |nodes, own, state| {
            maps.start(nodes, own, state)
        });
        Ok((own, state))
    }

    /// The relations that are summed apart from the undirected view, as JSON: each one's `types` (or null for
    /// any), whether its edges are `negative`, and its `way`: `both`, `out` or `in`.
    pub fn relations(self) -> serde_json::Value {
        self.0.maps.edge_reading().described()
    }

    /// The columns of the states that `round` needs summed in each relation.
    pub fn apart(self, round: usize) -> Range<usize> {
        self.0.maps.apart(round)
    }

    /// The next states, for `round` counted from 0. `sums` holds each node's edge-weighted sum of its neighbours'
    /// states in the view, and then of the columns [`Self::apart`] in each relation. `strengths` holds its sum of
    /// edge weights in the view and in each relation.
    pub fn advance(
        self,
        round: usize,
        own: ArrayView2<f32>,
        state: ArrayView2<f32>,
        sums: ArrayView2<f32>,
        strengths: ArrayView2<f32>,
    ) -> Result<Array2<f32>, Error> {
        self.check_rows(own, state)?;
        let (apart, relations) = (self.apart(round), self.0.maps.edge_reading().relation_count());
        let wanted =
            [(state.nrows(), state.ncols() + relations * apart.len()), (state.nrows(), 1 + relations)];
        if round >= self.rounds() || [sums.dim(), strengths.dim()] != wanted {
            let given = format!("round {round}, sums {:?} and strengths {:?}", sums.dim(), strengths.dim());
            return Err(Error::Unsuitable(format!(
                "{given} do not fit {} rounds and {wanted:?}",
                self.rounds()
            )));
        }
        let (own, state) = (own.as_standard_layout(), state.as_standard_layout());
        let sums = GivenSums { sums: sums.to_owned(), strengths: strengths.to_owned(), apart };
        Ok(advance_rows(round, (own.view(), state.view()), &sums, |block| self.0.maps.advance(block)))
    }

    /// The vectors, from the states after the last round.
    pub fn finish(self, own: ArrayView2<f32>, state: ArrayView2<f32>) -> Result<Array2<f32>, Error> {
        self.check_rows(own, state)?;
        finite(finish_rows(&*self.0.maps, own.as_standard_layout().view(), state.as_standard_layout().view()))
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
