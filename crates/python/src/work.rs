//! Computing without the GIL.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use nettention::{Error, Event, Observer};
use pyo3::prelude::*;

use crate::error::exception;

const LOOK_EVERY: Duration = Duration::from_millis(100);

/// A `nettention._progress.Progress`, or `None`.
pub type Progress<'py> = Option<Bound<'py, PyAny>>;

/// Each call starts its own threads, since rayon's global pool would hang in a forked child.
fn on_threads<T: Send>(
    threads: Option<usize>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> Result<T, Error> {
    if threads.is_some() {
        return nettention::with_threads(threads, work)?;
    }
    rayon::ThreadPoolBuilder::new()
        .build()
        .map_err(|reason| Error::Threads(reason.to_string()))?
        .install(work)
}

/// Runs work to its end.
pub fn unwatched<T: Send>(
    py: Python,
    threads: Option<usize>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    py.detach(|| on_threads(threads, work)).map_err(exception)
}

/// Runs work on another thread, while this one shows progress and handles signals.
///
/// Ctrl-C returns at once. The work then stops at its next event, so it owns all that it uses.
pub fn watched<T: Send + 'static>(
    py: Python,
    threads: Option<usize>,
    progress: Progress,
    work: impl FnOnce(Option<&dyn Observer>) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    watched_sharing(py, threads, progress, |observer| work(Some(&*observer)))
}

/// [`watched`], for work that keeps its observer.
pub fn watched_sharing<T: Send + 'static>(
    py: Python,
    threads: Option<usize>,
    progress: Progress,
    work: impl FnOnce(Arc<dyn Observer + Send + Sync>) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let watch = Arc::new(Watch::default());
    let (observer, (alive, mut ended)) = (watch.clone(), mpsc::channel::<()>());
    let worker = std::thread::Builder::new().spawn(move || {
        let _alive = alive;
        on_threads(threads, || work(observer))
    })?;
    loop {
        let receiver = &mut ended;
        let has_ended =
            py.detach(move || receiver.recv_timeout(LOOK_EVERY) != Err(RecvTimeoutError::Timeout));
        py.check_signals()
            .and_then(|()| watch.show(progress.as_ref()))
            .inspect_err(|_| watch.is_abandoned.store(true, Relaxed))?;
        if has_ended {
            return worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(exception);
        }
    }
}

#[derive(Default)]
struct Watch {
    is_abandoned: AtomicBool,
    news: Mutex<News>,
}

#[derive(Clone, Default)]
struct News {
    notes: Vec<String>,
    stage: String,
    done: usize,
    steps: usize,
    losses: Vec<(String, f32)>,
}

impl Watch {
    fn news(&self) -> MutexGuard<'_, News> {
        self.news.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn show(&self, progress: Option<&Bound<PyAny>>) -> PyResult<()> {
        let Some(progress) = progress else { return Ok(()) };
        let News { notes, stage, done, steps, losses } = {
            let mut news = self.news();
            let notes = std::mem::take(&mut news.notes);
            News { notes, ..news.clone() }
        };
        for note in notes {
            progress.call_method1("note", (note,))?;
        }
        if !stage.is_empty() {
            progress.call_method1("step", (stage, done, steps, losses))?;
        }
        Ok(())
    }
}

impl Observer for Watch {
    fn observe(&self, event: Event) -> ControlFlow<()> {
        let mut news = self.news();
        match event {
            Event::Stage { name, steps } => {
                (news.stage, news.done, news.steps, news.losses) = (name.into(), 0, steps, Vec::new());
            }
            Event::Step { done, losses } => {
                news.done = done;
                news.losses = losses.iter().map(|&(name, value)| (name.into(), value)).collect();
            }
            Event::Note(note) => news.notes.push(note.into()),
            _ => {}
        }
        if self.is_abandoned.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
