//! Progress, and stopping on request.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::Error;

/// How far the work has come. A listener that answers `Break` ends it with [`Error::Interrupted`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Progress {
    /// A stage of `steps` steps begins; 0 if they are not counted.
    Stage { name: &'static str, steps: usize },
    /// `done` steps of the stage have ended. It is repeated while a long step is under way.
    Step { done: usize },
}

type Listener<'a> = &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync);

/// Counts the steps that several threads end.
pub struct Watch<'a> {
    listener: Listener<'a>,
    done: AtomicUsize,
}

impl<'a> Watch<'a> {
    /// Tells `listener`.
    pub fn new(listener: Listener<'a>) -> Self {
        Self { listener, done: AtomicUsize::new(0) }
    }

    /// Begins a stage.
    pub fn stage(&self, name: &'static str, steps: usize) -> Result<(), Error> {
        self.done.store(0, Ordering::Relaxed);
        self.tell(Progress::Stage { name, steps })
    }

    /// Ends a step.
    pub fn step(&self) -> Result<(), Error> {
        self.done.fetch_add(1, Ordering::Relaxed);
        self.go_on()
    }

    /// Gives the listener a chance to stop the work.
    pub fn go_on(&self) -> Result<(), Error> {
        self.tell(Progress::Step { done: self.done.load(Ordering::Relaxed) })
    }

    fn tell(&self, progress: Progress) -> Result<(), Error> {
        if (self.listener)(progress).is_break() { Err(Error::Interrupted) } else { Ok(()) }
    }
}
