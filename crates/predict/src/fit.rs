//! Learning a column: features, a trial for each fold, then one blend for them all.

use std::ops::ControlFlow;

use ndarray::Array2;
use rayon::prelude::*;

use crate::features::{Neighbours, Recipe, Ties, is_large};
use crate::learners::network_shape;
use crate::predictor::Finish;
use crate::reasons::{giveaways, reasons};
use crate::trial::{Plan, STEPS, Trial, gathered};
use crate::{Assessment, Data, Error, Guesses, LearnerScore, Predictor, Score, Target, Warning};
use nettention_events::{Event, Watch};
use nettention_learn::Boosting;
use nettention_learn::stratified;
use nettention_learn::{Known, Unit};

/// From this many labels on, there are fewer folds, each of which still has enough to learn from.
const MANY_LABELS: usize = 2000;

/// The few things that can be chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The root of every random stream. One seed gives the same bytes at any thread count.
    pub seed: u64,
    /// Leaves out the network, and grows fewer trees on three folds.
    pub quick: bool,
}

/// Learns `target` from its known cells, and guesses every cell.
pub fn fit(
    data: &Data,
    target: &Target,
    options: Options,
    listener: &(dyn Fn(Event) -> ControlFlow<()> + Sync),
) -> Result<(Predictor, Guesses), Error> {
    Error::unless_one_a_node("labels", target.rows(), data.graph.node_count())?;
    target.check()?;
    let (watch, unit, Options { seed, quick }) = (&Watch::new(Some(&listener)), Unit::of(target), options);
    let in_order = Known::of(target, &unit);
    let known = stratified(&in_order, seed);
    watch.stage("making features", 0)?;
    let large = is_large(data.graph);
    let neighbours = &Neighbours::new(data.graph, Ties::of(data.graph), !large && !quick);
    let (recipe, features) = Recipe::fit(data, neighbours, &known, seed)?;

    let (folds, rate, most_trees) = match (quick, large) {
        (true, _) => (3, 0.25, 100),
        (false, true) => (3, 0.1, 1000),
        (false, false) => (if known.len() < MANY_LABELS { 6 } else { 4 }, 0.04, 2000),
    };
    let network = (!quick).then(|| network_shape(data.graph, &in_order.nodes));
    let boosting = Boosting { rate, most_trees, seed, growth: Default::default() };
    let plan =
        Plan { features: &features, neighbours, boosted: &recipe.boosted, folds, boosting, network, watch };
    watch.stage("learning the labels", folds * STEPS)?;
    // On a large graph each fold has work for every thread, and needs the memory.
    let numbers = (0..folds).into_par_iter().with_min_len(if large { folds } else { 1 });
    let trials = numbers.map(|number| plan.run(&known, number)).collect::<Result<Vec<_>, _>>()?;

    let each = each_learner(&trials, &known, |trial| &trial.each);
    let finish = Finish::fit(&each, &known);
    let blind_finish = Finish::fit(&each_learner(&trials, &known, |trial| &trial.blind), &known);
    let score = Score::of(&trials, &known, target.names(), &unit);
    // A column can give the answer away only where the table alone does well.
    let is_suspect =
        score.table_alone.is_some_and(|alone| alone - score.commonest > 0.8 * (1.0 - score.commonest));
    let giveaways = if is_suspect { giveaways(&recipe, &features, &known, seed, watch)? } else { Vec::new() };
    let assessment = Assessment {
        learners: LearnerScore::all(&each, &finish.blend.weights, &known),
        reasons: reasons(
            &Vec::from_iter(trials.iter().map(|trial| &trial.shuffles)),
            &recipe,
            &features,
            &known,
        ),
        warnings: Warning::all(&score, &known, target.names(), giveaways),
        score,
    };
    let unseen = finish.blend.apply(target.kind(), each);
    let folds = trials.into_iter().map(|trial| trial.learners).collect();
    let (kind, names) = (target.kind(), target.names().to_vec());
    let predictor = Predictor { kind, names, unit, recipe, folds, finish, blind_finish, assessment };
    let guesses =
        predictor.guesses(&known, predictor.with_blanks(&features, &known, unseen, false, watch)?, false);
    Ok((predictor, guesses))
}

/// For each learner, its guess of every label from the fold that hid it.
fn each_learner(trials: &[Trial], known: &Known, part: fn(&Trial) -> &[Array2<f32>]) -> Vec<Array2<f32>> {
    (0..).map_while(|learner| gathered(trials, known, |trial| part(trial).get(learner))).collect()
}
