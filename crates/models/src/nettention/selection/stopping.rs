//! Trains the tuned preset's network for as long as the validation edges gain.

use ndarray::Array2;
use nettention_store::Damaged;
use nettention_tensor::Params;
use nettention_train::{Learner, Loop, Losses, restore_weights, store_weights};
use serde::{Deserialize, Serialize};

use super::search::{Choice, Search};
use crate::nettention::constants::tuned::{MAX_STEPS, MIN_GAIN, VALIDATE_EVERY};
use crate::nettention::parts::walk_code::WalkCode;
use crate::nettention::settings::Nettention;
use crate::nettention::tied_network::TiedNetwork;
use crate::{Error, Run, Stored};

/// The encoders after some steps, and how to use them.
pub(super) struct Trained {
    pub walk_code: WalkCode,
    pub choice: Choice,
    pub steps: usize,
}

/// The best validation so far.
#[derive(Serialize, Deserialize)]
struct Best {
    steps: usize,
    choice: Choice,
    /// The step and score of the last gain of [`MIN_GAIN`].
    gain: (usize, f32),
    #[serde(rename = "next_look")]
    next_validation: usize,
}

/// Turns the encoders' weights into a part, and finds the best way to use it.
pub(super) struct Validator<'a> {
    pub settings: &'a Nettention,
    /// Absent if there are too few edges to hold any out.
    pub search: Option<Search<'a>>,
    pub walk_code: &'a dyn Fn(Params) -> WalkCode,
    /// Embeds the whole graph, for snapshots.
    pub vectors: &'a dyn Fn(Trained) -> Result<Array2<f32>, Error>,
}

impl Validator<'_> {
    /// At `depth`, if that is given.
    fn validate(&self, weights: Params, steps: usize, depth: Option<usize>) -> Trained {
        let (walk_code, usual) = ((self.walk_code)(weights), Choice::USUAL.overridden(self.settings));
        let choice = self.search.as_ref().map_or(usual, |search| search.choose(&walk_code, depth));
        Trained { walk_code, choice, steps }
    }

    pub fn train(self, network: TiedNetwork, run: &Run) -> Result<Trained, Error> {
        let fixed = self.settings.steps.or(self.search.is_none().then_some(VALIDATE_EVERY));
        let mut training = Training { validator: &self, network, best: None };
        if fixed.is_none() {
            // The first validation chooses the depth, and later ones keep that.
            run.stage("weighing the parts", 0)?;
            let choice = self.validate(training.network.weights(), 0, None).choice;
            let best =
                Best { steps: 0, choice, gain: (0, choice.score), next_validation: next_validation(0) };
            training.best = Some((best, training.network.weights()));
        }
        let stage = fixed.map_or(Loop::up_to("training", MAX_STEPS), |steps| Loop::new("training", steps));
        let done = run.main_loop(stage).run(&mut training)?;
        if let Some((Best { choice, steps, .. }, weights)) = training.best {
            return Ok(Trained { walk_code: (self.walk_code)(weights), choice, steps });
        }
        run.stage("weighing the parts", 0)?;
        let weights = training.network.weights();
        // The search needs the memory that the optimisers and the tape's buffers hold.
        drop(training.network);
        Ok(self.validate(weights, done, None))
    }
}

struct Training<'a, 'n> {
    validator: &'a Validator<'a>,
    network: TiedNetwork<'n>,
    /// With its weights. Absent if the steps are fixed.
    best: Option<(Best, Params)>,
}

impl Learner for Training<'_, '_> {
    type Error = Error;

    fn step(&mut self, step: usize) -> Result<Losses, Error> {
        let (losses, done) = (self.network.step(step)?, step + 1);
        if let Some((best, weights)) = self.best.as_mut().filter(|(best, _)| done >= best.next_validation) {
            let choice =
                self.validator.validate(self.network.weights(), done, Some(best.choice.depth)).choice;
            best.next_validation = next_validation(done);
            if choice.score > best.choice.score {
                (best.steps, best.choice, *weights) = (done, choice, self.network.weights());
            }
            if choice.score >= best.gain.1 + MIN_GAIN {
                best.gain = (done, choice.score);
            }
        }
        Ok(losses)
    }

    /// Whether a validation at `done` came long enough after the last gain.
    fn is_finished(&self, done: usize) -> bool {
        self.best.as_ref().is_some_and(|(best, _)| {
            best.next_validation == next_validation(done)
                && done >= best.gain.0 + VALIDATE_EVERY.max(best.gain.0 / 2)
        })
    }

    fn store(&self, state: &mut Stored) {
        self.network.trainer.store(state);
        state.put_value("best", self.best.as_ref().map(|(best, _)| best));
        self.best.iter().for_each(|(_, weights)| store_weights(state, "best", weights));
    }

    fn restore(&mut self, state: &mut Stored) -> Result<(), Damaged> {
        if let Some((best, weights)) = &mut self.best {
            *best = state.take_value("best")?;
            restore_weights(state, "best", weights)?;
        }
        self.network.trainer.restore(state)
    }

    fn snapshot(&self, done: usize) -> Result<Option<Array2<f32>>, Error> {
        (self.validator.vectors)(self.validator.validate(self.network.weights(), done, None)).map(Some)
    }
}

fn next_validation(done: usize) -> usize {
    done + VALIDATE_EVERY.max(done / 4)
}
