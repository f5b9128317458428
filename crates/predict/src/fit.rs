//! Learning a column: features, trials for each fold, then one blend for them all.

use std::ops::ControlFlow;

use nettention_events::{Event, Watch};
use nettention_learn::matrix::put_rows;
use nettention_learn::{Boosting, Known, Unit, stratified};
use rayon::prelude::*;

use crate::data::nodes_of;
use crate::explanation::{Explanation, Scene};
use crate::features::{EdgeRecipe, Neighbours, Recipe, Ties, is_large};
use crate::guard::Guard;
use crate::learners::network_shape;
use crate::predictor::Finish;
use crate::run::Run;
use crate::trial::{Plan, STEPS, Trial, each_learner, gathered};
use crate::tuned::{CONSTANTS, FULL, LARGE, MANY_LABELS, QUICK};
use crate::{
    Answering, Assessment, Data, Error, Guesses, LearnerScore, Predictor, Score, Target, Warning, giveaways,
    without_columns,
};

/// The few things that can be chosen.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The root of every random stream. One seed gives the same bytes at any thread count.
    pub seed: u64,
    /// Leaves out the network, and grows fewer trees on three folds.
    pub quick: bool,
    /// What reasons call the column.
    pub label: String,
    /// Gives each node's guess its three main reasons.
    pub why: bool,
    /// Gives the whole account of this node's guess.
    pub of: Option<u32>,
    /// Columns that are read although they seem to give the label away.
    pub trust: Vec<String>,
    /// Lets a saved predictor go on although a column that mattered has changed.
    pub allow_drift: bool,
}

/// Learns `target` from its known cells, and guesses every cell. The crate's page has an example.
///
/// # Errors
/// If the labels are too few, all alike or not one for each node, if a column to trust is unknown, or if the listener
/// stops it.
pub fn fit(
    data: &Data,
    target: &Target,
    options: Options,
    listener: &(dyn Fn(Event) -> ControlFlow<()> + Sync),
) -> Result<(Predictor, Guesses), Error> {
    let mut warnings = data.giveaways(target, &options.trust)?;
    let (watch, unit, seed, quick) =
        (&Watch::new(Some(&listener)), Unit::of(target), options.seed, options.quick);
    watch.stage("making features", 0)?;
    let left_out = Vec::from_iter(warnings.iter().filter_map(Warning::left_out).map(String::from));
    let graph = without_columns(data.graph, &left_out);
    let (data, kinds) = (&data.of_graph(&graph), data.labelled_kinds(target));
    let (in_order, nodes) = (Known::of(target, &unit), nodes_of(data.graph, &kinds));
    let (known, large) = (stratified(&in_order, seed), is_large(data.graph));

    let mut edges = EdgeRecipe::choose(data, target);
    let totals = edges.totals(data);
    let of_edges = giveaways::of_edges(&edges, &totals, &in_order, &nodes, &options.trust);
    edges.fit(&totals, &Vec::from_iter(of_edges.iter().filter_map(Warning::left_out)));
    warnings.extend(of_edges);
    let neighbours = &Neighbours::new(data.graph, Ties::of(data.graph), !large && !quick);
    let counts = neighbours.counts(CONSTANTS.sampled);
    let features = Recipe::fit(data, neighbours, (edges, &totals), counts.view(), &known, seed)?;

    let (folds, rate, most_trees) = match (quick, large) {
        (true, _) => QUICK,
        (false, true) => LARGE,
        (false, false) if known.len() >= MANY_LABELS.0 => (MANY_LABELS.1, FULL.1, FULL.2),
        (false, false) => FULL,
    };
    let network = (!quick).then(|| network_shape(data.graph, &in_order.nodes));
    let boosting = Boosting { rate, most_trees, seed, growth: Default::default() };
    let plan = Plan { features: &features, neighbours, folds, boosting, network, watch };
    watch.stage("learning the labels", folds * STEPS)?;
    // On a large graph each fold has work for every thread, and needs the memory.
    let numbers = (0..folds).into_par_iter().with_min_len(if large { folds } else { 1 });
    let by_fold = numbers.map(|number| plan.run(&known, number)).collect::<Result<Vec<_>, _>>()?;
    let (trials, mut assessment) = choose(by_fold, &known, target.names(), &unit);
    warnings.extend(giveaways::strong(&features, neighbours, &known, &assessment.score, &options, watch)?);
    warnings.extend(Warning::all(&assessment.score, &known, target.names()));
    assessment.warnings = warnings;

    let each = each_learner(&trials, &known, |trial| &trial.each);
    let finish = Finish::fit(&each, &known);
    let blind_finish = Finish::fit(&each_learner(&trials, &known, |trial| &trial.blind), &known);
    if assessment.answering != Answering::Table {
        assessment
            .learners
            .iter_mut()
            .zip(&finish.blend.weights)
            .for_each(|(learner, &weight)| learner.weight = weight.into());
    }
    let (kind, names, recipe) = (target.kind(), target.names().to_vec(), features.recipe.clone());
    let folds = trials.into_iter().map(|trial| trial.learners).collect();
    let (explanation, guard) = (None, Guard::default());
    let mut predictor = Predictor {
        kind,
        names,
        unit,
        kinds,
        left_out,
        recipe,
        folds,
        finish,
        blind_finish,
        assessment,
        explanation,
        guard,
    };

    let mut run = Run::new(features, counts.into(), known, Some(Vec::new()));
    let mut outputs = run.outputs.to_owned();
    put_rows(&mut outputs, &run.known.nodes, predictor.finish.blend.apply(kind, each).view());
    (run.outputs, run.job) = (outputs.into(), predictor.first_job_for_blanks());
    predictor.complete(&mut run, neighbours, watch)?;

    watch.stage("finding the reasons", 0)?;
    let scene = Scene::new(data, neighbours, &totals, &run, nodes)?;
    let (explanation, reasons, matter) = Explanation::fit(&scene, &predictor, &options, watch)?;
    (predictor.guard, predictor.assessment.reasons) = (Guard::fit(&scene, matter), reasons);
    let mut guesses = predictor.guesses(&run.known, run.outputs.to_owned(), false);
    explanation.explain(&scene, &predictor, target, &options, &mut guesses, watch)?;
    predictor.explanation = Some(explanation);
    Ok((predictor, guesses))
}

/// The trials of the blend, or those of a simple part of it that tested better.
fn choose(
    by_fold: Vec<Vec<Trial>>,
    known: &Known,
    names: &[String],
    unit: &Unit,
) -> (Vec<Trial>, Assessment) {
    let mut lineups = Vec::from_iter(by_fold[0].iter().map(|_| Vec::new()));
    for trials in by_fold {
        lineups.iter_mut().zip(trials).for_each(|(lineup, trial)| lineup.push(trial));
    }
    let mut scores = Vec::from_iter(lineups.iter().map(|trials| Score::of(trials, known, names, unit)));
    let loss = |at: usize| known.loss(gathered(&lineups[at], known, |trial| &trial.blended).view());
    // The blend leans to the linear model already, so a lead of that one in the measure alone is chance.
    let candidates =
        (0..lineups.len()).filter(|&at| lineups[at][0].answering != Answering::Linear || loss(at) < loss(0));
    let best =
        candidates.fold(0, |best, at| if scores[at].merit() > scores[best].merit() { at } else { best });
    let table_alone = lineups
        .iter()
        .zip(&scores)
        .find(|pair| pair.0[0].answering == Answering::Table)
        .map(|pair| pair.1.value);
    let assessment = Assessment {
        check: None,
        score: Score { table_alone, ..scores.swap_remove(best) },
        answering: lineups[best][0].answering,
        learners: LearnerScore::all(&each_learner(&lineups[0], known, |trial| &trial.each), known),
        reasons: Vec::new(),
        warnings: Vec::new(),
    };
    (lineups.swap_remove(best), assessment)
}
