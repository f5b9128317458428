use ndarray::Array2;
use nettention_events::Watch;
pub use nettention_events::{Event, Observer};

use crate::settings::within;
use crate::{Error, Stored};

/// What every method is told, whatever its own settings.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Run<'a> {
    /// The width of the vectors, from 1 to 4,096.
    pub dim: usize,
    /// The root of every random stream.
    pub seed: u64,
    /// Who hears of progress, and may stop the run.
    pub observer: Option<&'a dyn Observer>,
    /// Where a long run keeps its state.
    pub checkpoints: Option<&'a dyn Checkpoints>,
    /// Asks for an [`Event::Snapshot`] at step 0 and after every so many steps. It does not change the result.
    pub snapshot_every: Option<usize>,
}

/// Keeps the state of one run. It is the keeper's job to hand it only to a run of the same data and settings.
pub trait Checkpoints: Sync {
    /// The state to resume from, if there is one.
    fn load(&self) -> Result<Option<Stored>, Box<dyn std::error::Error + Send + Sync>>;
    /// Whether it is time to save; asked after every step.
    fn is_due(&self) -> bool;
    /// Replaces the kept state.
    fn save(&self, state: &Stored) -> Result<(), Box<dyn std::error::Error + Send + Sync>>;
}

impl Run<'_> {
    /// A run that nobody watches.
    pub fn new(dim: usize, seed: u64) -> Self {
        Self { dim, seed, observer: None, checkpoints: None, snapshot_every: None }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        within("dim", self.dim, 1, 4096)
    }

    fn emit(&self, event: Event) -> Result<(), Error> {
        Watch::new(self.observer).tell(event).map_err(|_| Error::Interrupted)
    }

    pub(crate) fn stage(&self, name: &str, steps: usize) -> Result<(), Error> {
        self.emit(Event::Stage { name, steps })
    }

    pub(crate) fn step(&self, done: usize, losses: &[(&str, f32)]) -> Result<(), Error> {
        self.emit(Event::Step { done, losses })
    }

    /// Ends a step of a resumable loop: reports it, and saves `state` when that is due or the run must stop.
    pub(crate) fn resumable_step(
        &self,
        done: usize,
        losses: &[(&str, f32)],
        state: impl FnOnce() -> Stored,
    ) -> Result<(), Error> {
        let outcome = self.step(done, losses);
        if let Some(keeper) = self.checkpoints.filter(|keeper| outcome.is_err() || keeper.is_due()) {
            keeper.save(&state()).map_err(Error::Checkpoint)?;
        }
        outcome
    }

    /// The state that [`Self::resumable_step`] last saved.
    pub(crate) fn resumed(&self) -> Result<Option<Stored>, Error> {
        self.checkpoints.map_or(Ok(None), |keeper| keeper.load().map_err(Error::Checkpoint))
    }

    pub(crate) fn note(&self, note: &str) -> Result<(), Error> {
        self.emit(Event::Note(note))
    }

    /// Reports `vectors` if a snapshot is asked for after `done` steps.
    pub(crate) fn snapshot(
        &self,
        done: usize,
        vectors: impl FnOnce() -> Result<Array2<f32>, Error>,
    ) -> Result<(), Error> {
        match self.snapshot_every {
            Some(every) if done.is_multiple_of(every) => {
                self.emit(Event::Snapshot { done, vectors: vectors()?.view() })
            }
            _ => Ok(()),
        }
    }
}
