use ndarray::Array2;
use nettention_events::{Event, Observer, Watch};
use nettention_system::memory_limit;
use nettention_train::{Checkpoints, Loop};

use crate::{Error, within};

/// What every method is told, whatever its own settings.
///
/// Each function that tells the observer something fails with [`Error::Interrupted`] if that asks to stop.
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

impl<'a> Run<'a> {
    /// A run that nobody watches.
    pub fn new(dim: usize, seed: u64) -> Self {
        Self { dim, seed, observer: None, checkpoints: None, snapshot_every: None }
    }

    /// The same under `observer`.
    pub fn watched(self, observer: Option<&'a dyn Observer>) -> Self {
        Self { observer, ..self }
    }

    /// Refuses a `dim` out of range, with [`Error::Setting`].
    pub fn check(&self) -> Result<(), Error> {
        within("dim", self.dim, 1..=4096)
    }

    /// Checks the run, and does a method's `work` inside the thread pool, where each of its many small parallel loops
    /// starts without waking a thread.
    pub fn start<T: Send>(&self, work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
        self.check()?;
        rayon::scope(|_| work())
    }

    /// The method's main loop, with this run's observer, checkpoints and snapshots.
    pub fn main_loop(&self, stage: Loop<'a>) -> Loop<'a> {
        stage.watched(self.observer).resumable(self.checkpoints).snapshots(self.snapshot_every)
    }

    /// Begins a stage of at most `steps` steps; 0 if they are not counted.
    pub fn stage(&self, name: &str, steps: usize) -> Result<(), Error> {
        Ok(Watch::new(self.observer).stage(name, steps)?)
    }

    /// Tells that `done` steps of the stage have ended.
    pub fn step(&self, done: usize) -> Result<(), Error> {
        Ok(Watch::new(self.observer).tell(Event::Step { done, losses: &[] })?)
    }

    /// Passes on a sentence for the user.
    pub fn note(&self, note: &str) -> Result<(), Error> {
        Ok(Watch::new(self.observer).note(note)?)
    }
}

/// Refuses vectors that an extreme input or setting has pushed out of range, with [`Error::Unsuitable`].
pub fn finite(vectors: Array2<f32>) -> Result<Array2<f32>, Error> {
    if vectors.fold(true, |all, value| all & value.is_finite()) {
        return Ok(vectors);
    }
    Err(Error::Unsuitable("the vectors are not finite; try settings nearer to the defaults".into()))
}

/// Refuses a run whose matrices, given as rows and columns, would not fit in this machine's memory.
pub fn require_memory(method: &str, matrices: &[(usize, usize)]) -> Result<(), Error> {
    // A system that does not tell its memory sets no limit.
    let Some(limit) = memory_limit() else { return Ok(()) };
    let values: f64 = matrices.iter().map(|&(rows, columns)| rows as f64 * columns as f64).sum();
    if 4.0 * values > limit.bytes as f64 {
        let needed = 4.0 * values / f64::from(1 << 30);
        return Err(Error::Unsuitable(format!(
            "{method} would need about {needed:.1} GiB for this graph and these settings, and {limit}"
        )));
    }
    Ok(())
}
