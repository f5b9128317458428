//! One fold: learners, a blend and intervals from the labels that it may see, tried on those that it may not.

use ndarray::{Array2, ArrayView2};

use crate::features::{Features, Neighbours, Origin, is_large};
use crate::learners::{Learners, choose_linear, network_guesses};
use crate::reasons::Shuffles;
use crate::{Error, TargetKind};
use nettention_events::Watch;
use nettention_learn::Blend;
use nettention_learn::Fold;
use nettention_learn::Intervals;
use nettention_learn::Known;
use nettention_learn::matrix::{put_rows, rows_of};
use nettention_learn::{Boosting, Linear, Network, NetworkInputs, Shape};

/// The steps that a trial reports.
pub(crate) const STEPS: usize = 4;

/// What every fold does.
pub(crate) struct Plan<'a> {
    pub features: &'a Features<'a>,
    pub neighbours: &'a Neighbours<'a>,
    pub boosted: &'a [usize],
    pub folds: usize,
    pub boosting: Boosting,
    pub network: Option<Shape>,
    pub watch: &'a Watch<'a>,
}

/// A fold's learners, and their guesses for its hidden labels.
pub(crate) struct Trial {
    pub learners: Learners,
    /// Where the hidden labels stand among all.
    pub places: Vec<u32>,
    /// Each learner's guesses.
    pub each: Vec<Array2<f32>>,
    /// The same when no label at all is visible.
    pub blind: Vec<Array2<f32>>,
    /// The guesses of the fold's own blend.
    pub blended: Array2<f32>,
    /// How many hidden numbers lie within the fold's own intervals.
    pub covered: usize,
    /// The guesses from the nodes' own columns, if they have any.
    pub table_alone: Option<Array2<f32>>,
    pub shuffles: Shuffles,
}

/// The trees' rows for a fold's labels.
struct Rows {
    seen: Array2<f32>,
    hidden: Array2<f32>,
}

impl Plan<'_> {
    pub fn run(&self, known: &Known, number: usize) -> Result<Trial, Error> {
        let (features, watch, kind) = (self.features, self.watch, known.kind);
        let fold = &Fold::new(known, self.folds, number);
        let boosting = Boosting {
            seed: self.boosting.seed.wrapping_mul(31).wrapping_add(number as u64),
            ..self.boosting
        };
        let (train, validation) = (fold.seen.select(&fold.train), fold.seen.select(&fold.validation));
        let (nearby, hidden) = (features.nearby(), &fold.test.nodes);
        let hidden_nearby = nearby.of_others(&fold.seen, hidden)?;
        let rows = Rows {
            seen: features.tree_rows(&fold.seen.nodes, nearby.of_known(&fold.seen)?),
            hidden: features.tree_rows(hidden, hidden_nearby.clone()),
        };
        let (linear, on_validation) = choose_linear(features, fold, self.network.is_some())?;
        let mut on_validation = vec![on_validation];
        watch.step()?;

        let forest = boosting.fit(
            rows.seen.view(),
            &features.weighted_columns(|_| true),
            self.boosted,
            fold,
            watch,
        )?;
        on_validation.push(forest.guess(kind, rows_of(rows.seen.view(), &fold.validation).view()));
        let shuffles = Shuffles::of(&forest, features, rows.hidden.view(), fold, self.folds, boosting.seed);
        watch.step()?;

        let table_alone = self.table_alone(fold, &rows, boosting)?;
        drop(rows);
        watch.step()?;

        let (relations, is_sampled) = (self.neighbours.relations(), is_large(self.neighbours.graph));
        let inputs = NetworkInputs { values: features.inputs.view(), relations, is_sampled };
        let network = self
            .network
            .as_ref()
            .map(|shape| Network::fit(shape, inputs, fold, boosting.seed, watch))
            .transpose()?;
        on_validation.extend(
            network
                .as_ref()
                .map(|network| network_guesses(network, features, &train, &validation.nodes))
                .transpose()?,
        );
        let learners = Learners { linear, forest, network };
        let each = learners.guess(features, &fold.seen, hidden, hidden_nearby.view())?;
        let nothing = known.select(&[]);
        let blind = learners.guess(features, &nothing, hidden, nearby.of_others(&nothing, hidden)?.view())?;
        watch.step()?;

        let blend = Blend::fit(&on_validation, &validation, &fold.seen.prior());
        let (blended, mut covered) = (blend.apply(kind, each.clone()), 0);
        if kind == TargetKind::Number {
            let intervals =
                Intervals::fit(blend.apply(kind, on_validation).into_iter().zip(validation.truth).collect());
            let holds = |&(&guess, truth): &(&f32, &f32)| {
                let [low, high] = intervals.around(guess);
                (low..=high).contains(truth)
            };
            covered = blended.iter().zip(&fold.test.truth).filter(holds).count();
        }
        Ok(Trial {
            learners,
            places: fold.places.clone(),
            each,
            blind,
            blended,
            covered,
            table_alone,
            shuffles,
        })
    }

    /// The same blend of a linear model and trees, on the nodes' own columns.
    fn table_alone(
        &self,
        fold: &Fold,
        rows: &Rows,
        boosting: Boosting,
    ) -> Result<Option<Array2<f32>>, Error> {
        let (own, kind) = (self.features.own(), fold.seen.kind);
        if own.is_empty() {
            return Ok(None);
        }
        let columns = self.features.weighted_columns(|origin| matches!(origin, Origin::Own(_)));
        let boosting = Boosting { rate: boosting.rate.max(0.1), ..boosting };
        let forest = boosting.fit(rows.seen.view(), &columns, self.boosted, fold, self.watch)?;
        let (train, validation) = (fold.seen.select(&fold.train), fold.seen.select(&fold.validation));
        let on_validation = [
            linear_guesses(own, &train, &validation.nodes)?,
            forest.guess(kind, rows_of(rows.seen.view(), &fold.validation).view()),
        ];
        let on_hidden =
            vec![linear_guesses(own, &fold.seen, &fold.test.nodes)?, forest.guess(kind, rows.hidden.view())];
        Ok(Some(Blend::fit(&on_validation, &validation, &fold.seen.prior()).apply(kind, on_hidden)))
    }
}

fn linear_guesses(inputs: ArrayView2<f32>, train: &Known, nodes: &[u32]) -> Result<Array2<f32>, Error> {
    Ok(Linear::fit(inputs, train)?.guess_for(train.kind, inputs, nodes))
}

/// One part of every trial, as a row for each of all the labels.
pub(crate) fn gathered<'a>(
    trials: &'a [Trial],
    known: &Known,
    part: impl Fn(&'a Trial) -> Option<&'a Array2<f32>>,
) -> Option<Array2<f32>> {
    let mut all = Array2::zeros(known.truth.dim());
    for trial in trials {
        put_rows(&mut all, &trial.places, part(trial)?.view());
    }
    Some(all)
}
