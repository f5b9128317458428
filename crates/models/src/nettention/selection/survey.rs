//! What the edges follow: the attributes, the other edges, both or neither.

use ndarray::Array2;
use nettention_graph::{Attributes, Graph};
use nettention_projection::dense::pick;

use super::holdout::{Affinity, Holdout};
use crate::inputs::some_edges;
use crate::nettention::constants::structure::USUAL_COORDINATES;
use crate::nettention::constants::validation::*;
use crate::nettention::parts::metric::{fit_metric, measure};
use crate::nettention::parts::own_code::AttributeCoder;
use crate::nettention::parts::structure::coordinates;
use crate::{Error, Run};

/// How well each view of the nodes tells the edges.
#[derive(Clone, Copy)]
pub(super) struct Affinities {
    /// Of the own codes. It is negative where linked nodes differ.
    pub plain: Affinity,
    /// Of the own codes under the metric, on held-out edges.
    pub linear: Affinity,
    /// Of the structure coordinates, on held-out edges.
    pub structural: Affinity,
}

impl Affinities {
    pub fn leaves_edges_unexplained(&self) -> bool {
        self.structural.value > self.linear.value + UNEXPLAINED
    }

    pub fn relates_attributes_to_edges(&self) -> bool {
        Affinity { value: self.plain.value.abs(), ..self.plain }.is_evident() || self.linear.is_evident()
    }
}

/// The closed-form views of a graph that has edges and attributes.
pub(super) struct Survey<'a> {
    pub graph: &'a Graph,
    /// Absent if there are too few edges to hold any out.
    pub holdout: Option<Holdout>,
    pub weighted: Attributes,
    pub own_codes: Array2<f32>,
    /// This and `metric` come from [`Self::train`].
    pub structure: Array2<f32>,
    pub metric: Array2<f32>,
}

impl<'a> Survey<'a> {
    pub fn of(graph: &'a Graph, coder: &AttributeCoder, width: usize, run: &Run) -> Result<Self, Error> {
        let weighted = coder.weighted(graph.attributes())?;
        let own_codes = coder.apply_to_all(&weighted);
        let holdout = Holdout::new(graph, run.seed);
        let train = holdout.as_ref().map_or(graph, |holdout| &holdout.train);
        let structure = coordinates(train, USUAL_COORDINATES, run)?;
        let metric = fit_metric(train, &own_codes, width, run.seed)?;
        Ok(Self { graph, holdout, weighted, own_codes, structure, metric })
    }

    /// The graph without the held-out edges.
    pub fn train(&self) -> &Graph {
        self.holdout.as_ref().map_or(self.graph, |holdout| &holdout.train)
    }

    /// `None` without held-out edges.
    pub fn affinities(&self, seed: u64) -> Option<Affinities> {
        let held_out = &self.holdout.as_ref()?.edges;
        let ends = Vec::from_iter(held_out.iter().flat_map(|&(a, b)| [a, b]));
        let measured = measure(pick(self.own_codes.view(), &ends).view(), &self.metric);
        let among_ends = Vec::from_iter((0..held_out.len() as u32).map(|edge| (2 * edge, 2 * edge + 1)));
        Some(Affinities {
            plain: Affinity::of(self.own_codes.view(), &some_edges(self.graph, AFFINITY_EDGES, seed)),
            linear: Affinity::of(measured.view(), &among_ends),
            structural: Affinity::of(self.structure.view(), held_out),
        })
    }
}
