//! Fitting the members of an ensemble, and what joins them.

use ndarray::Array2;
use nettention_events::Watch;
use rayon::prelude::*;

use super::member::{Member, Repeat};
use super::tuned::*;
use super::{Ensemble, Problem, interval};
use crate::matrix::{column_means, rows_of, thinned};
use crate::squash::Squash;
use crate::{
    Amounts, Blend, Boosting, Error, Fold, Growth, Intervals, Known, Linear, Network, NetworkInputs, Shape,
    TargetKind,
};

/// How one member is fitted.
#[derive(Clone)]
pub(super) struct Plan {
    pub name: &'static str,
    pub is_simple: bool,
    pub learner: Learner,
    columns: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Learner {
    Linear,
    /// With the number of rounds, once a validation has chosen it.
    Trees(Option<usize>),
    Network,
}

pub(super) struct Fitter<'a> {
    pub problem: Problem<'a>,
    pub amounts: Option<Amounts>,
    /// Whether a few amounts would decide a squared error, so that only the trees can learn them.
    is_long_tailed: bool,
    /// The outputs that trees learn.
    boosted: Vec<usize>,
    pub watch: &'a Watch<'a>,
}

/// How to learn numbers that are never much below zero, and are often zero or have a long tail.
fn amounts(problem: &Problem, known: &Known) -> Option<Amounts> {
    let (zero, one) = (problem.unit.output(0.0), problem.unit.output(problem.unit.spread));
    let mean = |of: &dyn Fn(f32) -> f32| {
        known.truth.iter().map(|&truth| f64::from(of(truth))).sum::<f64>() / known.len() as f64
    };
    let is_amount = known.kind == TargetKind::Number
        && problem.unit.is_linear()
        && mean(&|truth| (zero - truth).max(0.0)) < 0.1 * mean(&|truth| truth - zero)
        && (mean(&|truth| f32::from(truth == zero)) > MANY_ZEROS || mean(&|truth| truth.powi(3)) > SKEWED);
    let level = problem.levels.first().map(|&column| (column, (one - zero) / problem.unit.spread as f32));
    let mean = mean(&|truth| truth - zero) as f32;
    is_amount.then_some(Amounts { zero, mean, least: LEAST_LEVEL * mean, level })
}

impl<'a> Fitter<'a> {
    pub fn new(problem: Problem<'a>, seen: &Known, watch: &'a Watch<'a>) -> Self {
        let (amounts, cubes) =
            (amounts(&problem, seen), seen.truth.iter().map(|&truth| f64::from(truth).powi(3)));
        let is_long_tailed = amounts.is_some() && cubes.sum::<f64>() > LONG_TAILED * seen.len() as f64;
        Self { problem, amounts, is_long_tailed, boosted: seen.boosted_outputs(), watch }
    }

    /// The trees come first, since the columns that they find useful are those of the other learners.
    pub fn try_out(&self, train: &[u32], validation: &[u32]) -> Result<(Vec<Plan>, Vec<Member>), Error> {
        let Problem { features, simple, quick, .. } = self.problem;
        let plan = |name, is_simple, learner, columns: &[usize]| Plan {
            name,
            is_simple,
            learner,
            columns: columns.into(),
        };
        let mut plans =
            vec![plan("trees", false, Learner::Trees(None), &Vec::from_iter(0..features.ncols()))];
        if !simple.is_empty() && simple.len() < features.ncols() {
            plans.push(plan("simple linear", true, Learner::Linear, simple));
            plans.push(plan("simple trees", true, Learner::Trees(None), simple));
        }
        self.watch.stage(
            "trying the learners",
            plans.len() + if self.is_long_tailed { 0 } else { 2 - usize::from(quick) },
        )?;
        let fit = |plans: &[Plan]| {
            plans.par_iter().map(|plan| self.member(plan, train, validation)).collect::<Result<Vec<_>, _>>()
        };
        let mut members = fit(&plans)?;
        let mut useful = Vec::new();
        for (plan, member) in plans.iter_mut().zip(&members) {
            let Member::Trees { forest, means } = member else { continue };
            let rounds = forest.trees.nrows() / self.boosted.len().max(1);
            plan.learner = Learner::Trees(Some(((MORE_TREES * rounds as f32) as usize).max(FEWEST_TREES)));
            if !plan.is_simple {
                let sample = rows_of(features, &self.problem.known.select(&thinned(train, BACKGROUND)).nodes);
                let uses = forest.uses(means.view(), sample.view());
                useful = plan.columns.clone();
                useful.sort_by(|&a, &b| uses[b].total_cmp(&uses[a]));
                plan.columns = useful[..useful.len().min(TREE_COLUMNS)].into();
            }
        }
        if self.is_long_tailed {
            return Ok((plans, members));
        }
        useful.truncate(DENSE_COLUMNS);
        let mut dense = vec![plan("linear", false, Learner::Linear, &useful)];
        dense.extend((!quick).then(|| plan("network", false, Learner::Network, &useful)));
        members.extend(fit(&dense)?);
        plans.extend(dense);
        // A blend leans to its first learner, which should be the steadiest.
        let first =
            plans.iter().position(|plan| plan.learner == Learner::Linear).expect("there is a linear one");
        plans.swap(0, first);
        members.swap(0, first);
        Ok((plans, members))
    }

    /// `train` and `validation` are positions in the problem's `known`.
    pub fn member(&self, plan: &Plan, train: &[u32], validation: &[u32]) -> Result<Member, Error> {
        let Problem { features, known, seed, quick, topics, levels, .. } = self.problem;
        let (train_end, end) = (train.len() as u32, (train.len() + validation.len()) as u32);
        let (seen, test) = (known.select(&[train, validation].concat()), known.select(&[]));
        let fold = Fold {
            seen,
            train: (0..train_end).collect(),
            validation: (train_end..end).collect(),
            test,
            places: Vec::new(),
        };
        let squash = |factor: f32| {
            let bent = plan.columns.iter().map(|&column| (column, true));
            let columns = Vec::from_iter(bent.chain(levels.iter().map(|&column| (column, false))));
            Squash::fit(features, &fold.seen.nodes[..train.len()], &columns, factor)
        };
        let member = match plan.learner {
            Learner::Linear => {
                let squash = squash((plan.columns.len().max(1) as f32).sqrt().recip());
                Member::Linear {
                    linear: Linear::with(squash.apply(features).view(), &known.select(train), C)?,
                    squash,
                }
            }
            Learner::Network => {
                let (squash, shape) =
                    (squash(1.0), Shape { width: NETWORK.0, rounds: NETWORK.1, neighbour_gain: 1.0 });
                let values = squash.apply(features);
                let inputs = NetworkInputs { values: values.view(), relations: &[], is_sampled: true };
                Member::Network { network: Network::fit(&shape, inputs, &fold, seed, self.watch)?, squash }
            }
            Learner::Trees(rounds) => {
                let (rate, most_trees) = if quick { QUICK_FOREST } else { FOREST };
                let deepest = if plan.is_simple { SIMPLE_DEEPEST } else { DEEPEST };
                let growth = Growth {
                    deepest,
                    smallest_leaf: SMALLEST_LEAF,
                    rounds,
                    amounts: self.amounts,
                    is_parallel: true,
                    ..Growth::default()
                };
                let alike = |column: usize| {
                    plan.columns.iter().filter(|&&other| topics[other] == topics[column]).count()
                };
                let columns = Vec::from_iter(
                    plan.columns.iter().map(|&column| (column, (alike(column) as f32).powf(-0.25))),
                );
                let boosting =
                    Boosting { rate, most_trees: most_trees * self.boosted.len().min(3), seed, growth };
                let forest = boosting.fit_rows(
                    features,
                    &columns,
                    &self.boosted,
                    &known.select(train),
                    &known.select(validation),
                    self.watch,
                )?;
                let background = rows_of(features, &thinned(&fold.seen.nodes[..train.len()], BACKGROUND));
                Member::Trees { means: forest.branch_means(background.view()).into(), forest }
            }
        };
        self.watch.step()?;
        Ok(member)
    }

    pub fn repeat(&self, known: &Known) -> Option<Member> {
        let Problem { features, unit, last_answer, .. } = self.problem;
        let line = [unit.output(0.0), (unit.output(unit.spread) - unit.output(0.0)) / unit.spread as f32];
        Some(Member::Repeat(Repeat::fit(features, known, last_answer?, line)))
    }

    pub fn guesses(&self, members: &[Member], some: &Known) -> Result<Vec<Array2<f32>>, Error> {
        let rows = rows_of(self.problem.features, &some.nodes);
        members.iter().map(|member| member.guess(some.kind, some.outputs(), rows.view())).collect()
    }

    /// A few huge errors are little evidence, however many examples lie beside them.
    pub fn blend(&self, guesses: &[Array2<f32>], unseen: &Known, seen: &Known) -> Blend {
        let moment = |power: i32| {
            unseen.truth.iter().zip(&guesses[0]).map(|(a, b)| f64::from(a - b).powi(power)).sum::<f64>()
        };
        let independent = if unseen.kind == TargetKind::Number {
            3.0 * moment(2).powi(2) / moment(4).max(1e-30)
        } else {
            f64::MAX
        };
        let rare = column_means(unseen.truth.view())
            .iter()
            .fold(0.5, |least: f32, &share| least.min(share.abs().max(1e-3)));
        let most = if unseen.is_binary() { MOST_EVIDENCE * 0.5 / f64::from(rare) } else { MOST_EVIDENCE };
        let blend = Blend::weighing(guesses, unseen, &seen.prior(), independent.min(most));
        // Guesses that fell short show that a few large amounts grew. The learners are then fitted to those very
        // examples, so a stretch would count that growth twice.
        if self.is_long_tailed { blend.unstretched() } else { blend }
    }

    pub fn ensemble(&self, members: Vec<Member>, blend: Option<Blend>, intervals: Intervals) -> Ensemble {
        let (Problem { known, features, .. }, amounts) = (self.problem, self.amounts);
        Ensemble {
            kind: known.kind,
            width: features.ncols(),
            members,
            blend,
            intervals,
            amounts,
            usual: known.prior(),
        }
    }

    pub fn intervals(&self, guesses: &Array2<f32>, unseen: &Known) -> Intervals {
        let bend = |value: f32| self.amounts.map_or(value, |amounts| amounts.bent(value));
        let pairs = guesses.iter().zip(&unseen.truth).map(|(&guess, &truth)| (bend(guess), bend(truth)));
        Intervals::fit(if unseen.kind == TargetKind::Number { pairs.collect() } else { Vec::new() })
    }

    pub fn covered(&self, intervals: &Intervals, guesses: &Array2<f32>, tested: &Known) -> usize {
        let holds = |&(&guess, &truth): &(&f32, &f32)| {
            let [low, high] = interval(intervals, self.amounts.as_ref(), guess);
            (low - 1e-5..=high + 1e-5).contains(&truth)
        };
        guesses.iter().zip(&tested.truth).filter(holds).count()
    }
}
