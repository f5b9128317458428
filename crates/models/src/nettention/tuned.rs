//! The tuned preset: finds out what the edges follow, trains what that calls for, and builds the model.

use std::ops::RangeInclusive;
use std::sync::Arc;

use ndarray::{Array2, s};
use nettention_graph::{Attributes, Graph};

use super::crosses::find_crosses;
use super::encoders::{Encoders, Shape};
use super::head::Weights;
use super::metric::{fit_metric, measure};
use super::network::{Inputs, Mix, Network};
use super::own_code::OwnCode;
use super::search::{Choice, Search};
use super::settings::Nettention;
use super::stages::NettentionStages;
use super::structure::{KnownNodes, coordinates, mean_strength};
use super::trainer::Trainer;
use super::training::{Trained, Training};
use super::validation::{Validation, affinity, is_evident, some_edges};
use super::walker::Walker;
use crate::dense::{nodes, sample};
use crate::model::{finish_rows, propagate};
use crate::rounds::{map_rows, mean_weight};
use crate::{Error, Fitted, Model, Run, Settings};

/// The network is as wide as the vectors, within these bounds.
pub(super) const WIDTHS: RangeInclusive<usize> = 64..=512;
/// Structure coordinates beside useful attributes, and the most without them.
const COORDINATES: [usize; 2] = [64, 300];
const USUAL_MIX: Mix = Mix { projected: 1.0, learned: 0.03 };
/// Crossed fields are sought if the edges show this much more affinity than the attributes explain.
const UNEXPLAINED: f32 = 0.1;
const AFFINITY_EDGES: usize = 20_000;
/// Nodes whose mean centres the attribute encoder's output.
const TYPICAL_NODES: usize = 2048;

/// What `fit` decided.
struct Plan {
    walker: Option<Walker>,
    choice: Choice,
    steps: usize,
    coordinates: usize,
    /// The coordinates, if they need not be found again with the held-out edges.
    structure: Option<Array2<f32>>,
    /// Why the network is not used, if it is not.
    reason: &'static str,
}

impl Plan {
    fn with_network(trained: Trained, structure: Option<Array2<f32>>) -> Self {
        let Trained { walker, choice, steps } = trained;
        Self { walker: Some(walker), choice, steps, coordinates: COORDINATES[0], structure, reason: "" }
    }

    fn without_network(
        settings: &Nettention,
        [attribute, structure]: [f32; 2],
        dim: usize,
        reason: &'static str,
    ) -> Self {
        let weights =
            Weights { walk: 0.0, attribute, structure, degree: Choice::USUAL.weights.degree * structure };
        // Two rounds let a new node take the coordinates of nodes two edges away.
        let choice = Choice { depth: 2, weights, merit: 0.0 }.overridden(settings);
        let coordinates =
            if structure > attribute { dim.clamp(COORDINATES[0], COORDINATES[1]) } else { COORDINATES[0] };
        Self { walker: None, choice, steps: 0, coordinates, structure: None, reason }
    }

    fn choices(&self) -> Settings {
        let Weights { attribute, structure, degree, .. } = self.choice.weights;
        let rounded = |weight: f32| ((f64::from(weight) * 1e4).round() / 1e4).into();
        let choices = [
            ("steps", self.steps.into()),
            ("depth", self.choice.depth.into()),
            ("attribute_weight", rounded(attribute)),
            ("structure_weight", rounded(structure)),
            ("degree_weight", rounded(degree)),
        ];
        choices.into_iter().map(|(key, value)| (key.into(), value)).collect()
    }
}

pub(super) fn fit(settings: &Nettention, graph: &Graph, run: &Run) -> Result<Fitted, Error> {
    run.stage("projecting attributes", 0)?;
    let width = run.dim.clamp(*WIDTHS.start(), *WIDTHS.end());
    let own_code = Arc::new(OwnCode::fit(graph.attributes(), width, run.seed)?);
    let plan = match (own_code.rank(), graph.edge_count()) {
        (0, 0) => return Err(Error::Unsuitable("the graph has neither edges nor attributes".into())),
        (0, _) => Plan::without_network(settings, [0.0, 1.0], run.dim, "there are no attributes"),
        (_, 0) => Plan::without_network(settings, [1.0, 0.0], run.dim, "there are no edges"),
        _ => plan(settings, graph, &own_code, width, run)?,
    };
    if plan.walker.is_none() {
        run.note(&format!("{}, so the network is not trained", plan.reason))?;
    }
    let listed: Vec<String> = plan.choices().iter().map(|(key, value)| format!("{key}={value}")).collect();
    run.note(&format!("using {}", listed.join(", ")))?;
    build(plan, graph, &own_code, run)
}

fn plan(
    settings: &Nettention,
    graph: &Graph,
    own_code: &Arc<OwnCode>,
    width: usize,
    run: &Run,
) -> Result<Plan, Error> {
    let (attributes, seed) = (graph.attributes(), run.seed);
    let weighted =
        Attributes::new(own_code.projection.weighting.apply(attributes), attributes.fields().to_vec())?;
    let own_codes = map_rows((graph.node_count(), own_code.rank()), |rows, mut codes| {
        codes.assign(&own_code.apply(weighted.select(&nodes(rows)).matrix()));
    });
    let validation = Validation::new(graph, seed);
    let train = validation.as_ref().map_or(graph, |validation| &validation.train);
    let structure = coordinates(train, COORDINATES[0], run)?;
    let metric = fit_metric(train, &own_codes, width, seed)?;
    let projected = map_rows((graph.node_count(), width), |rows, mut measured| {
        measured.assign(&measure(own_codes.slice(s![rows, ..]), &metric));
    });
    let (encoders, mut params) = Encoders::new(Shape::new(settings, &weighted, width), seed);

    let mut crosses = None;
    if let Some(Validation { edges: held_out, .. }) = &validation {
        let (linear, structural) =
            (affinity(projected.view(), held_out), affinity(structure.view(), held_out));
        if structural > linear + UNEXPLAINED && settings.steps != Some(0) && settings.pretraining {
            crosses = find_crosses(train, &weighted, (&encoders, params.clone()), linear.max(0.0), run)?;
        }
        let edges = some_edges(graph, AFFINITY_EDGES, seed);
        let plain = affinity(own_codes.view(), &edges);
        let related =
            is_evident(plain.abs(), edges.len()) || is_evident(linear, held_out.len()) || crosses.is_some();
        if !related && settings.steps.is_none_or(|steps| steps == 0) {
            return Ok(if is_evident(structural, held_out.len()) {
                Plan::without_network(
                    settings,
                    [0.25, 1.0],
                    run.dim,
                    "the attributes say nothing of the edges",
                )
            } else {
                Plan::without_network(settings, [1.0, 0.2], run.dim, "the edges follow no pattern")
            });
        }
    }
    encoders.start_as_smoothing(&mut params);
    if let Some(crosses) = &crosses {
        run.note(&format!("combinations of fields predict the edges; learned in {} steps", crosses.steps))?;
        encoders.copy_attribute_encoder(&crosses.params, &mut params);
    }

    let search =
        |validation| Search::new(settings, validation, &weighted, own_codes.view(), structure.view());
    let search = validation.as_ref().map(search).transpose()?;
    drop(own_codes);
    let mix = crosses.map_or(USUAL_MIX, |crosses| crosses.mix);
    let (typical, stay) =
        (weighted.select(&sample(graph.node_count(), TYPICAL_NODES, seed, "typical")), mean_weight(graph));
    let walker =
        |weights| Walker::new(encoders.clone(), weights, metric.clone(), mix, typical.matrix(), stay);
    let network = Network::new(
        encoders.clone(),
        &mut params,
        Inputs::Codes { projected: &projected, mix },
        &weighted,
        seed,
    );
    let trainer = Trainer::new(settings, train, network, params, seed);
    let nearly_whole = 100 * train.edge_count() > 99 * graph.edge_count();
    let structure = nearly_whole.then_some(structure);
    let snapshot = |trained| {
        let plan = Plan::with_network(trained, structure.clone());
        Ok(build(plan, graph, own_code, &Run::new(run.dim, seed))?.vectors)
    };
    let trained = Training { settings, trainer, search, walker: &walker }.run(run, snapshot)?;
    Ok(Plan::with_network(trained, structure))
}

/// The model, and its vectors for the whole graph.
fn build(plan: Plan, graph: &Graph, own_code: &Arc<OwnCode>, run: &Run) -> Result<Fitted, Error> {
    let (choices, Choice { depth, weights, .. }) = (plan.choices(), plan.choice);
    let structure = match plan.structure {
        _ if weights.structure == 0.0 && own_code.rank() > 0 => Array2::zeros((graph.node_count(), 0)),
        Some(structure) => structure,
        None => coordinates(graph, plan.coordinates, run)?,
    };
    let mut stages = NettentionStages {
        own_code: own_code.clone(),
        walker: plan.walker.map(Arc::new),
        known: Arc::new(KnownNodes::new(graph, structure, run.seed)),
        depth,
        mean_strength: mean_strength(graph),
        weights,
        walk_mean: Array2::zeros((0, 0)),
        projection: Array2::zeros((0, 0)),
    };
    let rows = propagate(&stages, graph, true, run)?;
    stages.fit_head(&rows, run.dim, run.seed)?;
    let vectors = finish_rows(&stages, rows.own.view(), rows.state.view());
    Ok(Fitted { vectors, model: Some(Model::new(stages)), choices })
}
