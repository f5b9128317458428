//! The training loop: progress, interruption, early stopping, snapshots and checkpoints.

use ndarray::Array2;
use nettention_events::{Event, Interrupted, Observer, Watch};
use nettention_store::{Damaged, Stored};
use nettention_tensor::{Group, Params, Tape, Var};

use crate::{Descent, Diverged, Optimiser, Schedule};

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The named losses of one step, for the observer.
pub type Losses = Vec<(&'static str, f32)>;

/// Why a [`Loop`] did not reach its end.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A loss or gradient was not finite.
    #[error(transparent)]
    Diverged(#[from] Diverged),
    /// The observer asked to stop.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
    /// A checkpoint could not be read or written.
    #[error("checkpoint: {0}")]
    Checkpoint(#[source] Failure),
    /// A checkpoint does not fit the learner.
    #[error("the saved data is damaged: {0}")]
    Damaged(#[from] Damaged),
}

/// Keeps the state of one run. It is the keeper's job to hand it only to a run of the same data and settings.
pub trait Checkpoints: Sync {
    /// The state to resume from, if there is one.
    ///
    /// # Errors
    /// If it cannot be read.
    fn load(&self) -> Result<Option<Stored>, Failure>;
    /// Whether it is time to save; asked after every step.
    fn is_due(&self) -> bool;
    /// Replaces the kept state.
    ///
    /// # Errors
    /// If it cannot be written.
    fn save(&self, state: &Stored) -> Result<(), Failure>;
}

/// What a [`Loop`] trains. For one loss and one optimiser, [`Loop::minimise`] needs none.
pub trait Learner {
    /// Why a step may fail.
    type Error: From<Error>;

    /// Takes step number `step`, counted from 0. To resume to the same bytes, draw its randomness from that number.
    ///
    /// # Errors
    /// If it fails, as when a loss is not finite.
    fn step(&mut self, step: usize) -> Result<Losses, Self::Error>;

    /// Whether to stop early, after `done` steps.
    fn is_finished(&self, _done: usize) -> bool {
        false
    }

    /// Adds all that the steps change to a checkpoint.
    fn store(&self, _state: &mut Stored) {}

    /// Undoes [`Self::store`].
    ///
    /// # Errors
    /// If a part is missing or unfit.
    fn restore(&mut self, _state: &mut Stored) -> Result<(), Damaged> {
        Ok(())
    }

    /// The vectors that it would give if it ended after `done` steps, if it gives any.
    ///
    /// # Errors
    /// If they cannot be made.
    fn snapshot(&self, _done: usize) -> Result<Option<Array2<f32>>, Self::Error> {
        Ok(None)
    }
}

/// A stage of training. The crate's front page has an example.
#[derive(Clone, Copy)]
pub struct Loop<'a> {
    stage: &'static str,
    steps: usize,
    /// Whether `steps` is worth showing as the stage's length.
    counted: bool,
    schedule: Schedule,
    observer: Option<&'a dyn Observer>,
    checkpoints: Option<&'a dyn Checkpoints>,
    snapshot_every: Option<usize>,
}

impl<'a> Loop<'a> {
    /// A stage of `steps` steps. Its name is for the observer, and for the message if it diverges.
    pub fn new(stage: &'static str, steps: usize) -> Self {
        let schedule = Schedule::Constant;
        Self {
            stage,
            steps,
            counted: true,
            schedule,
            observer: None,
            checkpoints: None,
            snapshot_every: None,
        }
    }

    /// A stage that will mostly stop long before `steps`, so that the observer is told no length.
    pub fn up_to(stage: &'static str, steps: usize) -> Self {
        Self { counted: false, ..Self::new(stage, steps) }
    }

    /// Tells `observer` of the stage and of each step, and stops if it says so.
    pub fn watched(self, observer: Option<&'a dyn Observer>) -> Self {
        Self { observer, ..self }
    }

    /// Moves the rate in [`minimise`](Self::minimise), below that of the optimiser.
    pub fn schedule(self, schedule: Schedule) -> Self {
        Self { schedule, ..self }
    }

    /// Resumes from `checkpoints`, and saves to them when that is due or the observer stops it.
    pub fn resumable(self, checkpoints: Option<&'a dyn Checkpoints>) -> Self {
        Self { checkpoints, ..self }
    }

    /// Shows the observer a [`Learner::snapshot`] at step 0 and after every so many steps.
    pub fn snapshots(self, snapshot_every: Option<usize>) -> Self {
        Self { snapshot_every, ..self }
    }

    /// Trains `learner`, and returns the steps that it has taken, those before a checkpoint included.
    ///
    /// # Errors
    /// Those of its steps, and an [`Error`] if the observer stops it or a checkpoint fails.
    pub fn run<L: Learner>(&self, learner: &mut L) -> Result<usize, L::Error> {
        let (watch, mut done) = (Watch::new(self.observer), self.resume(learner)?);
        watch.stage(self.stage, if self.counted { self.steps } else { 0 }).map_err(Error::from)?;
        loop {
            if self.snapshot_every.is_some_and(|every| done.is_multiple_of(every))
                && let Some(vectors) = learner.snapshot(done)?
            {
                watch.tell(Event::Snapshot { done, vectors: vectors.view() }).map_err(Error::from)?;
            }
            if done >= self.steps || learner.is_finished(done) {
                return Ok(done);
            }
            let losses = learner.step(done)?;
            done += 1;
            let answer = watch.tell(Event::Step { done, losses: &losses });
            if let Some(keeper) = self.checkpoints.filter(|keeper| answer.is_err() || keeper.is_due()) {
                let mut state = Stored::default();
                state.put_value("done", done);
                learner.store(&mut state);
                keeper.save(&state).map_err(Error::Checkpoint)?;
            }
            answer.map_err(Error::from)?;
        }
    }

    fn resume(&self, learner: &mut impl Learner) -> Result<usize, Error> {
        let kept = self.checkpoints.map(Checkpoints::load).transpose().map_err(Error::Checkpoint)?;
        let Some(mut state) = kept.flatten() else { return Ok(0) };
        learner.restore(&mut state)?;
        Ok(state.take_value("done")?)
    }

    /// Lets `optimiser` lower the loss that `loss` builds for each step. It keeps no checkpoints.
    ///
    /// # Errors
    /// [`Error::Diverged`], which leaves the weights of the step before, or [`Error::Interrupted`].
    pub fn minimise(
        &self,
        params: &mut Params,
        optimiser: Optimiser,
        loss: impl FnMut(Step) -> Result<Descent, Diverged>,
    ) -> Result<(), Error> {
        self.minimise_until(params, optimiser, loss, |_, _, _| false)
    }

    /// [`minimise`](Self::minimise) that ends once `is_over` says so. After each step that is given the weights,
    /// the steps so far and the step's loss: it is the place to validate, and to keep the best weights.
    ///
    /// # Errors
    /// Those of [`minimise`](Self::minimise).
    pub fn minimise_until(
        &self,
        params: &mut Params,
        mut optimiser: Optimiser,
        mut loss: impl FnMut(Step) -> Result<Descent, Diverged>,
        mut is_over: impl FnMut(&Params, usize, f32) -> bool,
    ) -> Result<(), Error> {
        let (peak, group) = (optimiser.rate(), optimiser.group());
        let step = |index| {
            optimiser.set_rate(self.schedule.rate(peak, index, self.steps));
            let loss =
                loss(Step { index, params, group, stage: self.stage })?.apply(params, [&mut optimiser])?;
            Ok(is_over(params, index + 1, loss))
        };
        self.resumable(None).run(&mut Until(step, false)).map(drop)
    }
}

/// Steps that each tell whether they were the last.
struct Until<F>(F, bool);

impl<F: FnMut(usize) -> Result<bool, Diverged>> Learner for Until<F> {
    type Error = Error;

    fn step(&mut self, step: usize) -> Result<Losses, Error> {
        self.1 = self.0(step)?;
        Ok(Losses::new())
    }

    fn is_finished(&self, _done: usize) -> bool {
        self.1
    }
}

/// One step of [`Loop::minimise`].
#[derive(Clone, Copy)]
pub struct Step<'a> {
    /// Its number, from 0.
    pub index: usize,
    params: &'a Params,
    group: Group,
    stage: &'static str,
}

impl<'a> Step<'a> {
    /// A tape that trains the optimiser's group.
    pub fn tape(&self) -> Tape<'a> {
        Tape::new(self.params, &[self.group])
    }

    /// Ends the step with `loss`.
    ///
    /// # Errors
    /// If that is not finite.
    pub fn descend(&self, tape: Tape, loss: Var) -> Result<Descent, Diverged> {
        Descent::of(tape, loss, self.stage, self.index)
    }
}
