//! The tuned preset's training loop, which goes on while the held-out edges gain.

use nettention_tensor::Params;
use serde::{Deserialize, Serialize};

use super::knob;
use super::search::{Choice, Search};
use super::settings::Nettention;
use super::trainer::Trainer;
use super::walker::Walker;
use crate::{Error, Run, Stored};

/// The fewest steps between two looks at the held-out edges; later looks are a quarter further apart each.
const LOOK_EVERY: usize = 25;
const MAX_STEPS: usize = 3000;
/// A smaller gain in AUC does not pay for more steps.
const WORTHWHILE: f32 = 0.001;

/// The encoders after some steps, and how to use them.
pub(super) struct Trained {
    pub walker: Walker,
    pub choice: Choice,
    pub steps: usize,
}

/// The best look so far.
#[derive(Serialize, Deserialize)]
struct Best {
    steps: usize,
    choice: Choice,
    /// The step and merit of the last worthwhile gain.
    gain: (usize, f32),
    next_look: usize,
}

pub(super) struct Training<'a> {
    pub settings: &'a Nettention,
    pub trainer: Trainer<'a>,
    /// Absent if there are too few edges to hold any out.
    pub search: Option<Search<'a>>,
    /// Builds a walker from the encoders' weights.
    pub walker: &'a dyn Fn(Params) -> Walker,
}

impl Training<'_> {
    /// `vectors` embeds the whole graph, for snapshots.
    pub fn run(
        mut self,
        run: &Run,
        vectors: impl Fn(Trained) -> Result<ndarray::Array2<f32>, Error>,
    ) -> Result<Trained, Error> {
        let fixed = self.settings.steps.or(self.search.is_none().then_some(LOOK_EVERY));
        let (mut done, mut best) = (0, None);
        if let Some(mut stored) = run.resumed()? {
            done = self.trainer.resume(&mut stored)?;
            if let Some(kept) = stored.take_value::<Option<Best>>("best")? {
                let mut weights = self.weights();
                stored.take_params("best", &mut weights)?;
                best = Some((kept, weights));
            }
        }
        run.stage("training", fixed.unwrap_or(0))?;
        run.snapshot(done, || vectors(self.trained(self.weights(), done)))?;
        while done < fixed.unwrap_or(MAX_STEPS) && !best.as_ref().is_some_and(|(best, _)| best.is_final(done))
        {
            let losses = self.trainer.step(done)?;
            done += 1;
            if fixed.is_none() && done >= best.as_ref().map_or(LOOK_EVERY, |(best, _)| best.next_look) {
                best = Some(self.look(done, best));
            }
            run.resumable_step(done, &losses, || self.checkpoint(done, best.as_ref()))?;
            run.snapshot(done, || vectors(self.trained(self.weights(), done)))?;
        }
        run.stage("weighing the parts", 0)?;
        Ok(match best {
            Some((best, weights)) if best.steps == LOOK_EVERY => {
                Trained { walker: (self.walker)(weights), choice: best.choice, steps: best.steps }
            }
            Some((best, weights)) => self.trained(weights, best.steps),
            None => self.trained(self.weights(), done),
        })
    }

    fn weights(&self) -> Params {
        self.trainer.network.encoders.weights_of(&self.trainer.params)
    }

    fn choose(&self, walker: &Walker, depth: Option<usize>) -> Choice {
        let usual = Choice::USUAL.overridden(self.settings);
        let choice = self.search.as_ref().map_or(usual, |search| search.choose(walker, depth));
        if knob("LOG", 0.0) > 0.0 {
            eprintln!("  {choice:?}");
        }
        choice
    }

    fn trained(&self, weights: Params, steps: usize) -> Trained {
        let walker = (self.walker)(weights);
        Trained { choice: self.choose(&walker, None), walker, steps }
    }

    /// The first look tries every depth, and later ones keep its choice.
    fn look(&self, done: usize, best: Option<(Best, Params)>) -> (Best, Params) {
        let choice =
            self.choose(&(self.walker)(self.weights()), best.as_ref().map(|(best, _)| best.choice.depth));
        let (now, next_look) = ((done, choice.merit), done + LOOK_EVERY.max(done / 4));
        match best {
            Some((best, weights)) if choice.merit <= best.choice.merit => {
                (Best { next_look, ..best }, weights)
            }
            best => {
                let gain = best.map(|(best, _)| best.gain).filter(|gain| choice.merit < gain.1 + WORTHWHILE);
                (Best { steps: done, choice, gain: gain.unwrap_or(now), next_look }, self.weights())
            }
        }
    }

    fn checkpoint(&self, done: usize, best: Option<&(Best, Params)>) -> Stored {
        let mut stored = self.trainer.checkpoint(done);
        stored.put_value("best", best.map(|(best, _)| best));
        best.iter().for_each(|(_, weights)| stored.put_params("best", weights));
        stored
    }
}

impl Best {
    /// Whether the look at `done` came long enough after the last gain to stop.
    fn is_final(&self, done: usize) -> bool {
        let just_looked = self.next_look == done + LOOK_EVERY.max(done / 4);
        just_looked && done >= self.gain.0 + (2 * LOOK_EVERY).max(self.gain.0 / 2)
    }
}
