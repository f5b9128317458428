//! Three passes. The first chooses the columns, the rounds and the blend on validation examples. The second learns all
//! that lies before the test, and is scored. The third learns everything.

use ndarray::{Array2, ArrayView2, Axis, concatenate};
use nettention_events::Watch;
use nettention_split::Split;
use rayon::prelude::*;

use super::fitter::{Fitter, Learner, Plan};
use super::member::Member;
use super::tuned::{BACKGROUND, MOST_TRIED};
use super::{Ensemble, Lineup, Tested, blended};
use crate::matrix::{column_means, rows_of, thinned};
use crate::{Blend, Error, Known, Unit};

/// Examples as a matrix, and what is known about its columns.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    /// `[examples, features]`. NaN is blank.
    pub features: ArrayView2<'a, f32>,
    /// The answers. Their nodes are rows of the features, the latest last.
    pub known: &'a Known,
    /// How numbers became the answers.
    pub unit: &'a Unit,
    /// For each column, a number that it shares with those that tell the same thing.
    pub topics: &'a [usize],
    /// The columns of the simple model, if there is one.
    pub simple: &'a [usize],
    /// The column that holds the answer of the window before, if there is one.
    pub last_answer: Option<usize>,
    /// Columns in the unit of the answers. The first is a row's usual level, which trees for amounts multiply.
    pub levels: &'a [usize],
    /// Draws the trees' rows and columns, and starts the network.
    pub seed: u64,
    /// Leaves out the network, and grows fewer trees.
    pub quick: bool,
}

/// The learners of a [`Problem`], tried and tested.
pub struct Trial<'a> {
    fitter: Fitter<'a>,
    plans: Vec<Plan>,
    test: Split,
    /// The validation examples and then the test's, with each planned member's guesses for them.
    unseen: Known,
    guesses: Vec<Array2<f32>>,
    tested: Tested,
    held_out: Vec<Ensemble>,
}

fn team(plans: &[Plan], lineup: Lineup) -> Vec<usize> {
    (0..plans.len())
        .filter(|&at| lineup == Lineup::Blend || lineup == Lineup::Simple && plans[at].is_simple)
        .collect()
}

fn of_team<T: Clone>(all: &[T], team: &[usize]) -> Vec<T> {
    team.iter().map(|&at| all[at].clone()).collect()
}

impl<'a> Trial<'a> {
    /// `choosing` has the examples that train and validate the first pass, and `test` those that train and test the
    /// second. All are positions in the problem's `known`, and no part is empty.
    ///
    /// # Errors
    /// If the observer asks to stop, or a linear model cannot be solved.
    pub fn run(
        problem: Problem<'a>,
        choosing: &Split,
        test: &Split,
        watch: &'a Watch<'a>,
    ) -> Result<Self, Error> {
        let (known, kind) = (problem.known, problem.known.kind);
        let (seen, validation, scored) =
            (known.select(&test.train), known.select(&choosing.validation), known.select(&test.test));
        let fitter = Fitter::new(problem, &seen, watch);
        let (plans, tried) = fitter.try_out(&thinned(&choosing.train, MOST_TRIED), &choosing.validation)?;
        let before = fitter.guesses(&tried, &validation)?;

        watch.stage("testing the learners", plans.len())?;
        let refit = |(plan, tried): (&Plan, &Member)| match plan.learner {
            Learner::Network => watch.step().map(|()| tried.clone()).map_err(Error::from),
            _ => fitter.member(plan, &test.train, &[]),
        };
        let members = plans.par_iter().zip(&tried).map(refit).collect::<Result<Vec<_>, _>>()?;
        let after = fitter.guesses(&members, &scored)?;

        let (mut lineups, mut held_out) = (Vec::new(), Vec::new());
        let mut add = |lineup, members, blend: Option<Blend>, each: [Vec<Array2<f32>>; 2]| {
            let [before, after] = each.map(|each| blended(blend.as_ref(), kind, fitter.amounts, each));
            let intervals = fitter.intervals(&before, &validation);
            lineups.push((lineup, after.clone(), fitter.covered(&intervals, &after, &scored)));
            held_out.push(fitter.ensemble(members, blend, intervals));
        };
        for (lineup, team) in [Lineup::Blend, Lineup::Simple].map(|lineup| (lineup, team(&plans, lineup))) {
            if !team.is_empty() {
                let blend = fitter.blend(&of_team(&before, &team), &validation, &seen);
                add(
                    lineup,
                    of_team(&members, &team),
                    Some(blend),
                    [&before, &after].map(|all| of_team(all, &team)),
                );
            }
        }
        if let Some(repeat) = fitter.repeat(&seen).map(|member| vec![member]) {
            let each = [fitter.guesses(&repeat, &validation)?, fitter.guesses(&repeat, &scored)?];
            add(Lineup::LastAnswer, repeat, None, each);
        }
        let weights = held_out[0].blend.iter().flat_map(|blend| &blend.weights);
        let guesses =
            before.iter().zip(&after).map(|(before, after)| concatenate![Axis(0), *before, *after]).collect();
        let learners = plans
            .iter()
            .zip(after)
            .zip(weights)
            .map(|((plan, guesses), &weight)| (plan.name, guesses, weight));
        let tested = Tested { known: scored, lineups, learners: learners.collect() };
        let unseen = known.select(&[&choosing.validation[..], &test.test].concat());
        Ok(Self { fitter, plans, test: test.clone(), unseen, guesses, tested, held_out })
    }

    /// How the second pass did.
    pub fn tested(&self) -> &Tested {
        &self.tested
    }

    /// The lineups of the second pass, which have seen no example of the test.
    pub fn held_out(&self) -> impl Iterator<Item = (Lineup, &Ensemble)> {
        self.tested.lineups.iter().map(|tested| tested.0).zip(&self.held_out)
    }

    /// Fits one of the tested lineups to all examples.
    ///
    /// # Errors
    /// As [`Self::run`].
    pub fn finish(&self, lineup: Lineup) -> Result<Ensemble, Error> {
        let Self { fitter, plans, test, unseen, .. } = self;
        let (Problem { features, known, .. }, team) = (fitter.problem, team(plans, lineup));
        fitter.watch.stage("learning from all examples", team.len())?;
        let everything = Vec::from_iter(0..known.len() as u32);
        let last = |&at: &usize| match plans[at].learner {
            Learner::Network => fitter.member(&plans[at], &test.train, &test.test),
            _ => fitter.member(&plans[at], &everything, &[]),
        };
        let (members, blend, each) = if team.is_empty() {
            let repeat = Vec::from_iter(fitter.repeat(known));
            (repeat.clone(), None, fitter.guesses(&repeat, unseen)?)
        } else {
            let each = of_team(&self.guesses, &team);
            (
                team.par_iter().map(last).collect::<Result<_, _>>()?,
                Some(fitter.blend(&each, unseen, known)),
                each,
            )
        };
        let intervals = fitter.intervals(&blended(blend.as_ref(), known.kind, fitter.amounts, each), unseen);
        let ensemble = fitter.ensemble(members, blend, intervals);
        let latest = rows_of(features, &thinned(&self.tested.known.nodes, BACKGROUND));
        Ok(Ensemble { usual: column_means(ensemble.guess(latest.view())?.view()), ..ensemble })
    }
}
