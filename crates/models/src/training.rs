//! The record of a fit.

use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, PoisonError};

use nettention_graph::Graph;
use serde::{Deserialize, Serialize};

use crate::checkpoint::Keeper;
use crate::{Checkpoint, Error, Event, Fitted, Observer, Run, Settings, method};

/// Fits the method called `name` and records how. With a `checkpoint`, a stopped fit resumes to the same bytes.
///
/// ```
/// use nettention_models::{Run, Settings, train};
///
/// let graph = nettention_graph::generate::Planted::default().generate(0).0;
/// let settings = Settings::from_iter([("epochs".into(), 3.into())]);
/// let (_, training) = train("gae", &settings, &graph, &Run::new(8, 0), None)?;
/// assert_eq!(training.losses[0].steps, [1, 2, 3]);
/// # Ok::<(), nettention_models::Error>(())
/// ```
///
/// # Errors
/// Those of [`method()`] and [`Method::fit`](crate::Method::fit), and [`Error::OtherRun`] or [`Error::NotACheckpoint`]
/// if the checkpoint's file is not this run's.
pub fn train(
    name: &str,
    settings: &Settings,
    graph: &Graph,
    run: &Run,
    checkpoint: Option<&Checkpoint>,
) -> Result<(Fitted, Training), Error> {
    let (method, recorder) = (method(name, settings)?, Recorder::new(run.observer));
    let keeper =
        checkpoint.map(|file| Keeper::open(file, (name, &*method), graph, run, &recorder)).transpose()?;
    let mut recorded = run.watched(Some(&recorder));
    recorded.checkpoints = keeper.as_ref().map(|keeper| keeper as _).or(run.checkpoints);
    let fitted = method.fit(graph, &recorded)?;
    let (settings, choices, losses) = (method.settings(), fitted.choices.clone(), recorder.curves());
    Ok((fitted, Training { method: name.into(), dim: run.dim, seed: run.seed, settings, choices, losses }))
}

/// How some vectors or a model were trained.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Training {
    /// The method's name.
    pub method: String,
    /// The width that was asked for.
    pub dim: usize,
    /// The seed.
    pub seed: u64,
    /// Every setting of the method, defaults included.
    pub settings: Settings,
    /// What the method chose for the graph, such as its step count.
    pub choices: Settings,
    /// One curve for each loss of each stage.
    pub losses: Vec<LossCurve>,
}

/// One loss over one stage: every one of the first 500 steps, then a step each time their count grows by 0.2%.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LossCurve {
    /// The stage's name.
    pub stage: String,
    /// The loss's name.
    pub name: String,
    /// Step numbers in ascending order.
    pub steps: Vec<usize>,
    /// The loss after each of those steps.
    pub values: Vec<f32>,
}

/// Keeps the losses among the events that it passes on.
pub(crate) struct Recorder<'a> {
    observer: Option<&'a dyn Observer>,
    record: Mutex<Record>,
}

#[derive(Default)]
struct Record {
    stage: String,
    curves: Vec<LossCurve>,
}

impl Record {
    fn add(&mut self, name: &str, step: usize, value: f32) {
        match self.curves.iter_mut().find(|curve| curve.stage == self.stage && curve.name == name) {
            // This also skips the steps that a resumed run repeats.
            Some(curve) if curve.steps.last().is_some_and(|last| step <= last + last / 500) => {}
            Some(curve) => {
                curve.steps.push(step);
                curve.values.push(value);
            }
            None => {
                let (stage, name) = (self.stage.clone(), name.into());
                self.curves.push(LossCurve { stage, name, steps: vec![step], values: vec![value] });
            }
        }
    }
}

impl<'a> Recorder<'a> {
    pub fn new(observer: Option<&'a dyn Observer>) -> Self {
        Self { observer, record: Mutex::default() }
    }

    pub fn curves(&self) -> Vec<LossCurve> {
        self.record().curves.clone()
    }

    /// Continues the curves of an interrupted run.
    pub fn resume(&self, curves: Vec<LossCurve>) {
        self.record().curves = curves;
    }

    fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Observer for Recorder<'_> {
    fn observe(&self, event: Event) -> ControlFlow<()> {
        match event {
            Event::Stage { name, .. } => self.record().stage = name.into(),
            Event::Step { done, losses } => {
                for &(name, value) in losses.iter().filter(|(_, value)| value.is_finite()) {
                    self.record().add(name, done, value);
                }
            }
            _ => {}
        }
        self.observer.map_or(ControlFlow::Continue(()), |observer| observer.observe(event))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(recorder: &Recorder, steps: std::ops::RangeInclusive<usize>) {
        let _ = recorder.observe(Event::Stage { name: "training", steps: 0 });
        for done in steps {
            let _ = recorder.observe(Event::Step { done, losses: &[("loss", 1.0 / done as f32)] });
        }
    }

    #[test]
    fn a_long_curve_is_thinned_the_same_way_across_a_break() {
        let [whole, before, after] = [(); 3].map(|()| Recorder::new(None));
        record(&whole, 1..=100_000);
        record(&before, 1..=7_777);
        after.resume(before.curves());
        record(&after, 7_000..=100_000);
        assert_eq!(after.curves(), whole.curves());
        let steps = &whole.curves()[0].steps;
        assert!(steps[..500].iter().copied().eq(1..=500));
        assert!(steps.len() < 3_500 && steps[steps.len() - 1] > 99_700, "{} points", steps.len());
    }
}
