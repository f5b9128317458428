//! Applying a predictor: a list of jobs, each of which is some rounds.

use ndarray::Array2;
use nettention_events::Watch;
use nettention_learn::Known;
use nettention_learn::matrix::put_rows;

use crate::features::{Features, Neighbours, Rows};
use crate::learners::{Question, apart};
use crate::rounds::{Ask, Held, Turn};
use crate::{Error, Predictor};

/// A group of known labels that is hidden, or `None` for the blank nodes.
type Group = Option<usize>;

#[derive(Clone, Copy)]
enum Job {
    Roles,
    Aggregates,
    /// The visible labels near some nodes.
    Nearby(Group),
    /// Their guesses by the learners of one fold.
    Guess(Group, usize),
}

/// How far the work on one graph, or on one shard, has come.
pub(crate) struct Run<'a> {
    pub features: Features<'a>,
    /// Those of [`Neighbours::counts`].
    pub counts: Rows<'a>,
    pub known: Known,
    /// The group in which each known label is hidden; `None` if the whole graph has no label.
    pub groups: Option<Vec<usize>>,
    /// The result of the latest [`Job::Nearby`].
    pub nearby: Rows<'a>,
    /// Each learner's guesses for the blank nodes, as a mean over the folds.
    pub means: Rows<'a>,
    /// Every node's blended outputs.
    pub outputs: Rows<'a>,
    pub job: usize,
    pub round: usize,
    pub held: Held,
}

impl<'a> Run<'a> {
    pub fn new(features: Features<'a>, counts: Rows<'a>, known: Known, groups: Option<Vec<usize>>) -> Self {
        let outputs = Array2::zeros((features.inputs.nrows(), known.outputs())).into();
        let [nearby, means] = [(); 2].map(|()| Array2::zeros((0, 0)).into());
        Self { features, counts, known, groups, nearby, means, outputs, job: 0, round: 0, held: Held::new() }
    }

    /// The labels that a group may see, and its nodes.
    fn split(&self, group: Group) -> (Known, Vec<u32>) {
        if let Some((group, groups)) = group.zip(self.groups.as_ref()) {
            let (hidden, visible): (Vec<_>, Vec<_>) =
                (0..self.known.len() as u32).partition(|&row| groups[row as usize] == group);
            return (self.known.select(&visible), self.known.select(&hidden).nodes);
        }
        let mut is_blank = vec![true; self.outputs.nrows()];
        self.known.nodes.iter().for_each(|&node| is_blank[node as usize] = false);
        (self.known.clone(), (0..is_blank.len() as u32).filter(|&node| is_blank[node as usize]).collect())
    }
}

impl Predictor {
    fn jobs(&self, is_blind: bool) -> Vec<Job> {
        let (mut jobs, folds) = (vec![Job::Roles, Job::Aggregates], self.folds.len());
        for group in 0..if is_blind { 0 } else { self.recipe.constants.groups } {
            jobs.extend([Job::Nearby(Some(group)), Job::Guess(Some(group), group % folds)]);
        }
        jobs.push(Job::Nearby(None));
        jobs.extend((0..folds).map(|fold| Job::Guess(None, fold)));
        jobs
    }

    /// Where a run goes on that has its features, and the outputs for its known labels.
    pub(crate) fn first_job_for_blanks(&self) -> usize {
        self.jobs(false).len() - self.folds.len() - 1
    }

    /// Goes on until it needs something of other nodes, or has all outputs.
    pub(crate) fn advance(&self, run: &mut Run) -> Result<Option<Ask>, Error> {
        let jobs = self.jobs(run.groups.is_none());
        while let Some(&job) = jobs.get(run.job) {
            let (visible, nodes) = match job {
                Job::Nearby(group) | Job::Guess(group, _) => run.split(group),
                _ => (run.known.select(&[]), Vec::new()),
            };
            let (features, round, held) = (&run.features, run.round, &mut run.held);
            let turn = match job {
                Job::Roles => self.recipe.roles(run.counts.view(), round, held),
                Job::Aggregates => features.aggregate(round, held),
                Job::Nearby(_) => features.nearby(&visible, &nodes, round, held),
                Job::Guess(_, fold) => {
                    let question = Question { visible: &visible, nodes: &nodes, nearby: run.nearby.view() };
                    self.folds[fold].step(features, question, round, held)?
                }
            };
            match turn {
                Turn::Continue(ask) => {
                    run.round += 1;
                    return Ok(Some(ask));
                }
                Turn::Break(result) => self.keep(run, job, &nodes, result),
            }
            (run.job, run.round, run.held) = (run.job + 1, 0, Held::new());
        }
        Ok(None)
    }

    fn keep(&self, run: &mut Run, job: Job, nodes: &[u32], mut result: Array2<f32>) {
        match job {
            Job::Roles => run.features.put_roles(result),
            Job::Aggregates => run.features.aggregates = result.into(),
            Job::Nearby(_) => run.nearby = result.into(),
            Job::Guess(group, fold) => {
                if group.is_none() {
                    result *= 1.0 / self.folds.len() as f32;
                    if fold > 0 {
                        result += &run.means;
                    }
                    if fold + 1 < self.folds.len() {
                        return run.means = result.into();
                    }
                }
                let each = apart(result.view(), run.known.outputs());
                let blended = self.finish(run.groups.is_none()).blend.apply(self.kind, each);
                let mut outputs = run.outputs.to_owned();
                put_rows(&mut outputs, nodes, blended.view());
                run.outputs = outputs.into();
            }
        }
    }

    /// Runs all that is left in one process.
    pub(crate) fn complete(
        &self,
        run: &mut Run,
        neighbours: &Neighbours,
        watch: &Watch,
    ) -> Result<(), Error> {
        let (first, jobs) = (run.job, self.jobs(run.groups.is_none()).len());
        watch.stage("guessing", jobs - first)?;
        while let Some(ask) = self.advance(run)? {
            run.held.extend(neighbours.answer(ask));
            watch.tell(nettention_events::Event::Step { done: run.job - first, losses: &[] })?;
        }
        Ok(())
    }
}
