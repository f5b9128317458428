//! The tuned preset's training loop, which goes on while the held-out edges gain.

use nettention_tensor::Params;
use serde::{Deserialize, Serialize};

use super::search::{Choice, Search};
use crate::nettention::parts::walk_code::WalkCode;
use crate::nettention::settings::Nettention;
use crate::nettention::tied_network::TiedNetwork;
use crate::weights::Weights as _;
use crate::{Error, Run, Stored};

/// The fewest steps between two looks at the held-out edges; later looks are a quarter further apart each.
const LOOK_EVERY: usize = 20;
const MAX_STEPS: usize = 3000;
/// A smaller gain in AUC does not pay for more steps.
const WORTHWHILE: f32 = 0.001;

/// The encoders after some steps, and how to use them.
pub(super) struct Trained {
    pub walk_code: WalkCode,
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
    pub network: TiedNetwork<'a>,
    /// Absent if there are too few edges to hold any out.
    pub search: Option<Search<'a>>,
    /// Builds the part from the encoders' weights.
    pub walk_code: &'a dyn Fn(Params) -> WalkCode,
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
            done = self.network.trainer.resume(&mut stored)?;
            if let Some(kept) = stored.take_value::<Option<Best>>("best")? {
                let mut weights = self.network.weights();
                stored.take_params("best", &mut weights)?;
                best = Some((kept, weights));
            }
        }
        if fixed.is_none() && best.is_none() {
            run.stage("weighing the parts", 0)?;
            best = Some(self.first_look());
        }
        run.stage("training", fixed.unwrap_or(0))?;
        run.snapshot(done, || vectors(self.trained(self.network.weights(), done)))?;
        while done < fixed.unwrap_or(MAX_STEPS) && !best.as_ref().is_some_and(|(best, _)| best.is_final(done))
        {
            let losses = self.network.step(done)?;
            done += 1;
            if let Some((best, weights)) = best.as_mut().filter(|(best, _)| done >= best.next_look) {
                self.look(done, best, weights);
            }
            // The last is the critic's.
            let losses = &losses[..losses.len() - usize::from(self.settings.adversarial_weight == 0.0)];
            run.resumable_step(done, losses, || self.checkpoint(done, best.as_ref()))?;
            run.snapshot(done, || vectors(self.trained(self.network.weights(), done)))?;
        }
        let Some((Best { choice, steps, .. }, weights)) = best else {
            run.stage("weighing the parts", 0)?;
            let (weights, Self { settings, network, search, walk_code }) = (self.network.weights(), self);
            // The search needs the memory that the optimisers and the tape's buffers hold.
            drop(network);
            let walk_code = walk_code(weights);
            return Ok(Trained {
                choice: choose(settings, search.as_ref(), &walk_code, None),
                walk_code,
                steps: done,
            });
        };
        Ok(Trained { walk_code: (self.walk_code)(weights), choice, steps })
    }

    fn trained(&self, weights: Params, steps: usize) -> Trained {
        let walk_code = (self.walk_code)(weights);
        Trained { choice: choose(self.settings, self.search.as_ref(), &walk_code, None), walk_code, steps }
    }

    /// It chooses the depth, and later looks keep that.
    fn first_look(&self) -> (Best, Params) {
        let choice = self.trained(self.network.weights(), 0).choice;
        (Best { steps: 0, choice, gain: (0, choice.merit), next_look: next_look(0) }, self.network.weights())
    }

    fn look(&self, done: usize, best: &mut Best, weights: &mut Params) {
        let walk_code = (self.walk_code)(self.network.weights());
        let choice = choose(self.settings, self.search.as_ref(), &walk_code, Some(best.choice.depth));
        best.next_look = next_look(done);
        if choice.merit > best.choice.merit {
            (best.steps, best.choice, *weights) = (done, choice, self.network.weights());
        }
        if choice.merit >= best.gain.1 + WORTHWHILE {
            best.gain = (done, choice.merit);
        }
    }

    fn checkpoint(&self, done: usize, best: Option<&(Best, Params)>) -> Stored {
        let mut stored = self.network.trainer.checkpoint(done);
        stored.put_value("best", best.map(|(best, _)| best));
        best.iter().for_each(|(_, weights)| stored.put_params("best", weights));
        stored
    }
}

impl Best {
    /// Whether the look at `done` came long enough after the last gain to stop.
    fn is_final(&self, done: usize) -> bool {
        self.next_look == next_look(done) && done >= self.gain.0 + LOOK_EVERY.max(self.gain.0 / 2)
    }
}

fn choose(
    settings: &Nettention,
    search: Option<&Search>,
    walk_code: &WalkCode,
    depth: Option<usize>,
) -> Choice {
    search.map_or(Choice::USUAL.overridden(settings), |search| search.choose(walk_code, depth))
}

fn next_look(done: usize) -> usize {
    done + LOOK_EVERY.max(done / 4)
}
