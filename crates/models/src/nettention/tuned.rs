//! The tuned preset: makes a plan for the graph, and builds the model from its parts.

use std::sync::Arc;

use ndarray::Array2;
use nettention_graph::Graph;

use super::assembly::{Assembly, Weighted};
use super::parts::degree::Degree;
use super::parts::own_code::{AttributeCoder, OwnCode};
use super::parts::structure::{Structure, coordinates};
use super::parts::walk_code::WIDTHS;
use super::selection::plan::Plan;
use super::selection::search::Choice;
use super::settings::Nettention;
use crate::{Error, Fitted, Model, Run};

pub(super) fn fit(settings: &Nettention, graph: &Graph, run: &Run) -> Result<Fitted, Error> {
    run.stage("projecting attributes", 0)?;
    let width = run.dim.clamp(*WIDTHS.start(), *WIDTHS.end());
    let coder = Arc::new(AttributeCoder::fit(graph.attributes(), width, run.seed)?);
    let preview = |plan| Ok(build(plan, graph, &coder, &Run::new(run.dim, run.seed))?.vectors);
    let plan = Plan::new(settings, graph, (&coder, width), &preview, run)?;
    tell(&plan, run)?;
    build(plan, graph, &coder, run)
}

fn tell(plan: &Plan, run: &Run) -> Result<(), Error> {
    if let Err(why) = &plan.walk_code {
        run.note(&format!("{}, so the network is not trained", why.reason()))?;
    }
    let listed: Vec<String> = plan.choices().iter().map(|(key, value)| format!("{key}={value}")).collect();
    run.note(&format!("using {}", listed.join(", ")))
}

/// The model, and its vectors for the whole graph.
fn build(plan: Plan, graph: &Graph, coder: &Arc<AttributeCoder>, run: &Run) -> Result<Fitted, Error> {
    let (choices, Choice { depth, weights, .. }) = (plan.choices(), plan.choice);
    let structure = match plan.structure {
        _ if weights.structure == 0.0 && coder.rank() > 0 => Array2::zeros((graph.node_count(), 0)),
        Some(structure) => structure,
        None => coordinates(graph, plan.coordinates, run)?,
    };
    let mut parts: Vec<Weighted> = Vec::new();
    parts.extend(plan.walk_code.map(|walk_code| (Arc::new(walk_code) as _, weights.walk)));
    parts.push((Arc::new(OwnCode { rank: coder.rank() }), weights.attribute));
    parts.push((Arc::new(Structure::new(graph, structure, run.seed)), weights.structure));
    parts.push((Arc::new(Degree::fit(graph)), weights.degree));
    let (assembly, vectors) = Assembly::fit(coder.clone(), parts, depth, graph, run)?;
    Ok(Fitted { vectors, model: Some(Model::new(assembly)), choices })
}
