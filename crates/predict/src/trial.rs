//! One fold: learners, a blend and intervals from the labels that it may see, tried on those that it may not.

use ndarray::{Array2, s};
use nettention_events::Watch;
use nettention_learn::matrix::{put_rows, rows_of};
use nettention_learn::{Blend, Boosting, Fold, Intervals, Known, Linear, Network, NetworkInputs, Shape};

use crate::features::{Features, Neighbours, Origin, is_large};
use crate::learners::{Learners, Question, choose_linear, step};
use crate::{Answering, Error, TargetKind};

/// The steps that a fold reports.
pub(crate) const STEPS: usize = 4;

/// What every fold does.
pub(crate) struct Plan<'a> {
    pub features: &'a Features<'static>,
    pub neighbours: &'a Neighbours<'a>,
    pub folds: usize,
    pub boosting: Boosting,
    pub network: Option<Shape>,
    pub watch: &'a Watch<'a>,
}

/// Some of a fold's learners, and their guesses for its test labels.
pub(crate) struct Trial {
    pub answering: Answering,
    pub learners: Learners,
    /// Where the test labels stand among all.
    pub places: Vec<u32>,
    /// Each learner's guesses.
    pub each: Vec<Array2<f32>>,
    /// The same when no label at all is visible.
    pub blind: Vec<Array2<f32>>,
    /// The guesses of the fold's own blend.
    pub blended: Array2<f32>,
    /// How many test numbers lie within the fold's own intervals.
    pub covered: usize,
}

impl Plan<'_> {
    /// A trial for each way of answering: the blend, the linear model, and the table if there is one.
    pub fn run(&self, known: &Known, number: usize) -> Result<Vec<Trial>, Error> {
        let (&Self { features, neighbours, watch, .. }, kind) = (self, known.kind);
        let (fold, recipe) = (&Fold::new(known, self.folds, number), &features.recipe);
        let seed = self.boosting.seed.wrapping_mul(31).wrapping_add(number as u64);
        let (train, validation) = (fold.seen.select(&fold.train), fold.seen.select(&fold.validation));
        let rows = features.tree_rows(&fold.seen.nodes, features.near_known(neighbours, &fold.seen)?);
        let (linear, of_linear) = choose_linear(features, fold, self.network.is_some())?;
        watch.step()?;

        let trees = |rate: f32, is_wanted: fn(Origin) -> bool| {
            let (boosting, columns) =
                (Boosting { seed, rate, ..self.boosting }, recipe.weighted_columns(is_wanted));
            let forest = boosting.fit(rows.view(), &columns, &recipe.boosted, fold, watch)?;
            let guesses = forest.guess(kind, rows_of(rows.view(), &fold.validation).view());
            watch.step().map(|()| (Some(forest), guesses)).map_err(Error::from)
        };
        let (forest, of_trees) = trees(self.boosting.rate, |_| true)?;
        let own = features.own();
        let table = match own.is_empty() {
            true => watch.step().map(|()| None)?,
            false => {
                let (forest, of_trees) =
                    trees(self.boosting.rate.max(0.1), |origin| matches!(origin, Origin::Own(_)))?;
                let of_linear = Linear::fit(own, &train)?.guess_for(kind, own, &validation.nodes);
                let linear = widened(Linear::fit(own, &fold.seen)?, features.inputs.ncols());
                Some((
                    Answering::Table,
                    Learners { linear, forest, network: None },
                    vec![of_linear, of_trees],
                ))
            }
        };
        drop(rows);

        let (relations, is_sampled) = (neighbours.relations(), is_large(neighbours.graph));
        let inputs = NetworkInputs { values: features.inputs.view(), relations, is_sampled };
        let network =
            self.network.map(|shape| Network::fit(&shape, inputs, fold, seed, watch)).transpose()?;
        let mut of_all = vec![of_linear.clone(), of_trees];
        if let Some(network) = &network {
            of_all.push(
                neighbours
                    .run(|round, held| step(network, features, &train, &validation.nodes, round, held))?,
            );
        }
        let alone = Learners { linear: linear.clone(), forest: None, network: None };
        let lineups = [
            (Answering::Blend, Learners { linear, forest, network }, of_all),
            (Answering::Linear, alone, vec![of_linear]),
        ];

        let (nodes, nothing) = (&fold.test.nodes, known.select(&[]));
        let nearby = [
            features.near_others(neighbours, &fold.seen, nodes)?,
            features.near_others(neighbours, &nothing, nodes)?,
        ];
        let test = |(answering, learners, on_validation): (Answering, Learners, Vec<Array2<f32>>)| {
            let guess = |visible, at: usize| {
                learners.guess(features, neighbours, Question { visible, nodes, nearby: nearby[at].view() })
            };
            let (each, blind) = (guess(&fold.seen, 0)?, guess(&nothing, 1)?);
            let blend = Blend::fit(&on_validation, &validation, &fold.seen.prior());
            let (blended, mut covered) = (blend.apply(kind, each.clone()), 0);
            if kind == TargetKind::Number {
                let pairs =
                    blend.apply(kind, on_validation).into_iter().zip(validation.truth.iter().copied());
                let intervals = Intervals::fit(pairs.collect());
                let holds = |&(&guess, truth): &(&f32, &f32)| {
                    let [low, high] = intervals.around(guess);
                    (low..=high).contains(truth)
                };
                covered = blended.iter().zip(&fold.test.truth).filter(holds).count();
            }
            Ok(Trial { answering, learners, places: fold.places.clone(), each, blind, blended, covered })
        };
        let trials = lineups.into_iter().chain(table).map(test).collect();
        watch.step()?;
        trials
    }
}

/// A model of the first inputs, as one of all `width`.
fn widened(linear: Linear, width: usize) -> Linear {
    let mut weights = Array2::zeros((width, linear.weights.ncols()));
    weights.slice_mut(s![..linear.weights.nrows(), ..]).assign(&linear.weights.0);
    Linear { weights: weights.into(), ..linear }
}

/// One part of every fold's trial, as a row for each of all the labels.
pub(crate) fn gathered(
    trials: &[Trial],
    known: &Known,
    part: impl Fn(&Trial) -> &Array2<f32>,
) -> Array2<f32> {
    let mut all = Array2::zeros(known.truth.dim());
    trials.iter().for_each(|trial| put_rows(&mut all, &trial.places, part(trial).view()));
    all
}

/// For each learner, its guess of every label from the fold that tested it.
pub(crate) fn each_learner(
    trials: &[Trial],
    known: &Known,
    part: fn(&Trial) -> &[Array2<f32>],
) -> Vec<Array2<f32>> {
    (0..trials[0].each.len()).map(|learner| gathered(trials, known, |trial| &part(trial)[learner])).collect()
}
