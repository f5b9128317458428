//! Progress, and stopping on request.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ndarray::ArrayView2;

/// Something that happened during long work.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Event<'a> {
    /// A stage begins. It takes at most `steps` steps; 0 if it is not counted.
    Stage { name: &'a str, steps: usize },
    /// `done` steps of the stage have ended, the last with these named losses, if any. A long step may repeat it.
    Step { done: usize, losses: &'a [(&'a str, f32)] },
    /// A sentence for the user, such as what a method chose.
    Note(&'a str),
    /// The vectors that a method would return after `done` training steps.
    Snapshot { done: usize, vectors: ArrayView2<'a, f32> },
}

/// Hears [`Event`]s, from any thread. `Break` ends the work, after saving a checkpoint if it keeps one.
pub trait Observer: Sync {
    /// Called often, so it should be quick.
    fn observe(&self, event: Event) -> ControlFlow<()>;
}

impl<F: Fn(Event) -> ControlFlow<()> + Sync> Observer for F {
    fn observe(&self, event: Event) -> ControlFlow<()> {
        self(event)
    }
}

/// The observer asked to stop. It is the one error of every method of [`Watch`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// The worker's side of an [`Observer`]. It counts the steps that several threads end. The default tells nobody.
#[derive(Default)]
pub struct Watch<'a> {
    observer: Option<&'a dyn Observer>,
    done: AtomicUsize,
}

impl<'a> Watch<'a> {
    /// Tells `observer`, if there is one.
    pub fn new(observer: Option<&'a dyn Observer>) -> Self {
        Self { observer, done: AtomicUsize::new(0) }
    }

    /// Who is told.
    pub fn observer(&self) -> Option<&'a dyn Observer> {
        self.observer
    }

    /// Begins a stage of at most `steps` steps; 0 if they are not counted.
    pub fn stage(&self, name: &str, steps: usize) -> Result<(), Interrupted> {
        self.done.store(0, Relaxed);
        self.tell(Event::Stage { name, steps })
    }

    /// Ends one step.
    pub fn step(&self) -> Result<(), Interrupted> {
        self.done.fetch_add(1, Relaxed);
        self.go_on()
    }

    /// For work that keeps its own count: `done` of the stage's `steps` have ended, and 0 begins it.
    pub fn reach(&self, stage: &str, done: usize, steps: usize) -> Result<(), Interrupted> {
        self.done.store(done, Relaxed);
        if done == 0 { self.stage(stage, steps) } else { self.go_on() }
    }

    /// Gives the observer a chance to stop the work within a step.
    pub fn go_on(&self) -> Result<(), Interrupted> {
        self.tell(Event::Step { done: self.done.load(Relaxed), losses: &[] })
    }

    /// Passes on a sentence for the user.
    pub fn note(&self, note: &str) -> Result<(), Interrupted> {
        self.tell(Event::Note(note))
    }

    /// Passes on any event.
    pub fn tell(&self, event: Event) -> Result<(), Interrupted> {
        match self.observer.map(|observer| observer.observe(event)) {
            Some(ControlFlow::Break(())) => Err(Interrupted),
            _ => Ok(()),
        }
    }
}
