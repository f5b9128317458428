//! The tuned preset: makes a plan for the graph, and builds the model from its parts.

use std::sync::Arc;

use ndarray::Array2;
use nettention_graph::Graph;

use super::assembly::{Assembly, Weighted};
use super::constants::tuned::WIDTHS;
use super::parts::degree::Degree;
use super::parts::filling::Filling;
use super::parts::neighbours::Neighbours;
use super::parts::own_code::{AttributeCoder, OwnCode};
use super::parts::role::Role;
use super::parts::structure::{Structure, coordinates};
use super::selection::contrast::Contrast;
use super::selection::placing::train_placement;
use super::selection::plan::Plan;
use super::settings::{Nettention, PlacementMap};
use crate::model::edge_reading::EdgeReading;
use crate::model::passes::{Rows, finish_rows};
use crate::{Error, Fitted, Model, Run};

pub(super) fn fit(settings: &Nettention, graph: &Graph, run: &Run) -> Result<Fitted, Error> {
    run.stage("projecting attributes", 0)?;
    let width = run.dim.clamp(*WIDTHS.start(), *WIDTHS.end());
    let coder = Arc::new(AttributeCoder::fit(graph.attributes(), width, run.seed)?);
    let edge_reading = EdgeReading::fit(graph);
    let builder = Builder { settings, graph, view: edge_reading.view(graph)?, edge_reading, coder };
    let preview = |plan| Ok(builder.build(plan, &Run::new(run.dim, run.seed))?.vectors);
    let plan = Plan::new(settings, &builder.view, (&builder.coder, width), &preview, run)?;
    tell(&plan, run)?;
    builder.build(plan, run)
}

fn tell(plan: &Plan, run: &Run) -> Result<(), Error> {
    if let Err(why) = &plan.walk_code {
        run.note(&format!("{}, so the network is not trained", why.reason()))?;
    }
    let listed: Vec<String> = plan.choices().iter().map(|(key, value)| format!("{key}={value}")).collect();
    run.note(&format!("using {}", listed.join(", ")))
}

/// What the models of all plans share.
struct Builder<'a> {
    settings: &'a Nettention,
    graph: &'a Graph,
    /// The graph's undirected view, with damped weights.
    view: Graph,
    edge_reading: EdgeReading,
    coder: Arc<AttributeCoder>,
}

impl Builder<'_> {
    /// The model, and its vectors for the whole graph.
    fn build(&self, mut plan: Plan, run: &Run) -> Result<Fitted, Error> {
        let (choices, depth, own_codes) = (plan.choices(), plan.choice.depth, plan.own_codes.take());
        // Attributes that say nothing of the edges cannot place a node.
        let learns = plan.walk_code.is_ok() && self.settings.steps != Some(0);
        let mut edge_reading = self.edge_reading.clone();
        if plan.contrast.role > 0.0 || plan.contrast.neighbour > 0.0 {
            edge_reading = edge_reading.with_relations(self.graph);
        }
        let parts = self.parts(plan, edge_reading.relation_count(), run)?;
        let (mut assembly, rows) =
            Assembly::fit((self.coder.clone(), edge_reading), parts, depth, (self.graph, own_codes), run)?;
        let vectors = self.finish(&mut assembly, rows, learns, run)?;
        Ok(Fitted { vectors, model: Some(Model::new(assembly)), choices })
    }

    fn parts(&self, plan: Plan, relations: usize, run: &Run) -> Result<Vec<Weighted>, Error> {
        let (view, rank, weights) = (&self.view, self.coder.rank(), plan.choice.weights);
        let structure = match plan.structure {
            _ if weights.structure == 0.0 && rank > 0 => Array2::zeros((view.node_count(), 0)),
            Some(structure) => structure,
            None => coordinates(view, plan.coordinates, run)?,
        };
        let mut parts: Vec<Weighted> = Vec::new();
        parts.extend(plan.walk_code.map(|walk_code| (Arc::new(walk_code) as _, weights.walk)));
        parts.push((Arc::new(OwnCode { rank }), weights.attribute));
        parts.push((Arc::new(Structure::new(view, structure, run.seed)), weights.structure));
        parts.push((Arc::new(Degree::fit(view)), weights.degree));
        let Contrast { role, neighbour } = plan.contrast;
        if role > 0.0 {
            parts.push((Arc::new(Role::new(self.graph, view, relations)), role));
        }
        if let Some(neighbours) = Neighbours::new(rank, relations).filter(|_| neighbour > 0.0) {
            parts.push((Arc::new(neighbours), neighbour));
        }
        Ok(parts)
    }

    /// The vectors. If it `learns`, they teach the maps for nodes that have only one view.
    fn finish(
        &self,
        assembly: &mut Assembly,
        rows: Rows,
        learns: bool,
        run: &Run,
    ) -> Result<Array2<f32>, Error> {
        let (own, state) = (rows.own.view(), rows.state.view());
        let mut vectors = finish_rows(assembly, own, state);
        let Nettention { placement, fill_attributes, .. } = *self.settings;
        if !learns || placement == PlacementMap::None && !fill_attributes {
            return Ok(vectors);
        }
        let structure = fill_attributes.then(|| assembly.code_of("structure", own, state));
        drop(rows);
        let weighted = self.coder.weighted(self.graph.attributes())?;
        if let Some(placement) = train_placement(self.settings, &self.view, &weighted, &vectors, run)? {
            placement.place(&self.view, &weighted, &mut vectors);
            assembly.push(placement);
        }
        if let Some(structure) = structure.filter(|structure| structure.ncols() > 0) {
            assembly.push(Filling::fit(weighted.matrix(), structure.view(), &mut vectors, run.seed)?);
        }
        Ok(vectors)
    }
}
