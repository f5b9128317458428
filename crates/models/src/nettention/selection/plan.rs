//! Finds out what a graph's edges follow, and trains what that calls for.

use ndarray::Array2;
use nettention_graph::Graph;
use nettention_projection::dense::sample;
use nettention_tensor::Params;

use super::contrast::{Contrast, Likeness};
use super::pretraining::{Pretrained, pretrain};
use super::search::{Choice, Search, Weights};
use super::stopping::{Trained, Validator};
use super::survey::{Affinities, Survey};
use crate::inputs::mean_weight;
use crate::nettention::constants::search::{RANDOM_EDGES, UNRELATED_ATTRIBUTES};
use crate::nettention::constants::structure::{MOST_COORDINATES, USUAL_COORDINATES};
use crate::nettention::constants::tuned::TYPICAL_NODES;
use crate::nettention::network::encoders::Encoders;
use crate::nettention::parts::own_code::AttributeCoder;
use crate::nettention::parts::walk_code::WalkCode;
use crate::nettention::settings::Nettention;
use crate::nettention::tied_network::{Inputs, Mix, TiedNetwork, start_as_smoothing};
use crate::{Error, Run, Settings};

/// Why no network is trained.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Untrained {
    NoAttributes,
    NoEdges,
    UnrelatedAttributes,
    RandomEdges,
}

impl Untrained {
    pub fn reason(self) -> &'static str {
        match self {
            Self::NoAttributes => "there are no attributes",
            Self::NoEdges => "there are no edges",
            Self::UnrelatedAttributes => "the attributes say nothing of the edges",
            Self::RandomEdges => "the edges follow no pattern",
        }
    }

    fn weights(self) -> Weights {
        let (attribute, structure) = match self {
            Self::NoAttributes => (0.0, 1.0),
            Self::NoEdges => (1.0, 0.0),
            Self::UnrelatedAttributes => UNRELATED_ATTRIBUTES,
            Self::RandomEdges => RANDOM_EDGES,
        };
        Weights { walk: 0.0, attribute, structure, degree: Choice::USUAL.weights.degree * structure }
    }
}

/// What a model is built from.
pub(crate) struct Plan {
    pub walk_code: Result<WalkCode, Untrained>,
    pub choice: Choice,
    pub contrast: Contrast,
    pub steps: usize,
    /// How many structure coordinates to find.
    pub coordinates: usize,
    /// The coordinates, if they need not be found again with the held-out edges.
    pub structure: Option<Array2<f32>>,
    /// Those of all nodes, if they have been found.
    pub own_codes: Option<Array2<f32>>,
}

/// Embeds the whole graph by a plan, for a snapshot.
type Preview<'a> = &'a dyn Fn(Plan) -> Result<Array2<f32>, Error>;

impl Plan {
    /// `width` is the network's.
    pub fn new(
        settings: &Nettention,
        graph: &Graph,
        (coder, width): (&AttributeCoder, usize),
        preview: Preview,
        run: &Run,
    ) -> Result<Self, Error> {
        let untrained = |why, likeness| Ok(Self::untrained(settings, why, likeness, run.dim));
        match (coder.rank(), graph.edge_count()) {
            (0, 0) => return Err(Error::Unsuitable("the graph has neither edges nor attributes".into())),
            (0, _) => return untrained(Untrained::NoAttributes, Likeness::NoAttributes),
            (_, 0) => return untrained(Untrained::NoEdges, Likeness::Unknown),
            _ => {}
        }
        let survey = Survey::of(graph, coder, width, run)?;
        let affinities = survey.affinities(run.seed);
        let likeness = affinities.map_or(Likeness::Unknown, |found| Likeness::Measured {
            plain: found.plain.value,
            linear: found.linear.value,
        });
        let network = Encoders::new(settings.shape(&survey.weighted, width), run.seed);
        let pretrained = pretrain_if_needed(settings, &survey, affinities, &network, run)?;
        match affinities
            .filter(|_| pretrained.is_none())
            .and_then(|affinities| why_untrained(settings, affinities))
        {
            Some(why @ Untrained::RandomEdges) => untrained(why, Likeness::RandomEdges),
            Some(why) => untrained(why, likeness),
            None => train(settings, (survey, likeness), network, pretrained, preview, run),
        }
    }

    fn untrained(settings: &Nettention, why: Untrained, likeness: Likeness, dim: usize) -> Self {
        let weights = why.weights();
        // Two rounds let a new node take the coordinates of nodes two edges away.
        let choice = Choice { depth: 2, weights, score: 0.0 }.overridden(settings);
        let most = if weights.structure > weights.attribute { MOST_COORDINATES } else { USUAL_COORDINATES };
        let coordinates = dim.clamp(USUAL_COORDINATES, most);
        let contrast = Contrast::choose(settings, likeness, choice.weights);
        Self {
            walk_code: Err(why),
            choice,
            contrast,
            steps: 0,
            coordinates,
            structure: None,
            own_codes: None,
        }
    }

    /// The settings that would fix what was chosen.
    pub fn choices(&self) -> Settings {
        let Weights { attribute, structure, degree, .. } = self.choice.weights;
        let rounded = |weight: f32| ((f64::from(weight) * 1e4).round() / 1e4).into();
        let choices = [
            ("steps", self.steps.into()),
            ("depth", self.choice.depth.into()),
            ("attribute_weight", rounded(attribute)),
            ("structure_weight", rounded(structure)),
            ("degree_weight", rounded(degree)),
            ("role_weight", rounded(self.contrast.role)),
            ("neighbour_weight", rounded(self.contrast.neighbour)),
        ];
        choices.into_iter().map(|(key, value)| (key.into(), value)).collect()
    }
}

fn pretrain_if_needed(
    settings: &Nettention,
    survey: &Survey,
    affinities: Option<Affinities>,
    (encoders, params): &(Encoders, Params),
    run: &Run,
) -> Result<Option<Pretrained>, Error> {
    let allowed = settings.pretraining && settings.steps != Some(0);
    let Some(affinities) = affinities.filter(|affinities| allowed && affinities.leaves_edges_unexplained())
    else {
        return Ok(None);
    };
    pretrain(
        survey.train(),
        &survey.weighted,
        (encoders, params.clone()),
        affinities.linear.value.max(0.0),
        run,
    )
}

/// `None` if the attributes bear on the edges, or steps are asked for.
fn why_untrained(settings: &Nettention, affinities: Affinities) -> Option<Untrained> {
    if affinities.relates_attributes_to_edges() || settings.steps.is_some_and(|steps| steps > 0) {
        return None;
    }
    Some(if affinities.structural.is_evident() {
        Untrained::UnrelatedAttributes
    } else {
        Untrained::RandomEdges
    })
}

fn train(
    settings: &Nettention,
    (mut survey, likeness): (Survey, Likeness),
    (encoders, mut params): (Encoders, Params),
    pretrained: Option<Pretrained>,
    preview: Preview,
    run: &Run,
) -> Result<Plan, Error> {
    start_as_smoothing(&encoders, &mut params);
    if let Some(Pretrained { params: found, steps, .. }) = &pretrained {
        run.note(&format!("combinations of fields predict the edges; learned in {steps} steps"))?;
        encoders.copy_attribute_encoder(found, &mut params);
    }
    let mix = pretrained.map_or(Mix::USUAL, |pretrained| pretrained.mix);
    let search = Search::new(settings, &survey)?;
    let nearly_whole = 100 * survey.train().edge_count() > 99 * survey.graph.edge_count();
    let structure = Some(std::mem::take(&mut survey.structure)).filter(|_| nearly_whole);

    let Survey { graph, weighted, metric, own_codes, .. } = &survey;
    let typical = weighted.select(&sample(graph.node_count(), TYPICAL_NODES, run.seed, "typical"));
    let stay = mean_weight(graph);
    let walk_code =
        |weights| WalkCode::new(encoders.clone(), weights, metric.clone(), mix, typical.matrix(), stay);
    let inputs = Inputs { weighted, own_codes, metric, mix };
    let network = TiedNetwork::new(settings, survey.train(), (encoders.clone(), params), inputs, run.seed);
    let plan = |Trained { walk_code, choice, steps }, structure| {
        let contrast = Contrast::choose(settings, likeness, choice.weights);
        let (walk_code, coordinates) = (Ok(walk_code), USUAL_COORDINATES);
        Plan { walk_code, choice, contrast, steps, coordinates, structure, own_codes: None }
    };
    let vectors = &|trained| preview(plan(trained, structure.clone()));
    let trained = Validator { settings, search, walk_code: &walk_code, vectors }.train(network, run)?;
    Ok(Plan { own_codes: Some(survey.own_codes), ..plan(trained, structure) })
}
