//! The methods that train one network on one loss.

use ndarray::Array2;
use nettention_method::finite;
use nettention_nn::Init;
use nettention_random::{Stream, stream};
use nettention_store::{Damaged, Stored};
use nettention_tensor::{Group, Params, Tape, Var};
use nettention_train::{Descent, Learner, Loop, Losses, Optimiser, Schedule, restore_weights, store_weights};

use crate::{Error, Run};

/// Layers bound to one graph.
pub trait Network {
    /// One step's loss. `rng` depends on the seed and the step alone, which makes a run resumable.
    fn loss<'a>(&'a self, tape: &mut Tape<'a>, rng: &mut Stream) -> Var;

    /// One row per node.
    fn vectors<'a>(&'a self, tape: &mut Tape<'a>) -> Var;
}

/// A network with its weights.
pub struct Trainer<'a, N> {
    network: N,
    params: Params,
    group: Group,
    run: &'a Run<'a>,
}

impl<'a, N: Network> Trainer<'a, N> {
    pub fn new(run: &'a Run, build: impl FnOnce(&mut Init) -> N) -> Self {
        let mut params = Params::new();
        let group = params.group();
        let network = build(&mut Init::new(&mut params, group, &mut stream(run.seed, "weights", 0)));
        Self { network, params, group, run }
    }

    /// Trains with Adam at a constant rate, and returns the vectors.
    pub fn adam(self, steps: usize, rate: f64, weight_decay: f64) -> Result<Array2<f32>, Error> {
        let adam = |group| Optimiser::adam(group, rate as f32).with_weight_decay(weight_decay as f32);
        self.train(steps, adam, Schedule::Constant)
    }

    /// Returns the vectors.
    pub fn train(
        self,
        steps: usize,
        optimiser: impl FnOnce(Group) -> Optimiser,
        schedule: Schedule,
    ) -> Result<Array2<f32>, Error> {
        let (optimiser, run) = (optimiser(self.group), self.run);
        let peak = optimiser.rate();
        let mut training =
            Training { trainer: self, optimiser, rate: &|step| schedule.rate(peak, step, steps) };
        run.main_loop(Loop::new("training", steps)).run(&mut training)?;
        Ok(training.trainer.vectors())
    }

    fn vectors(&self) -> Array2<f32> {
        let mut tape = Tape::new(&self.params, &[]);
        let vectors = self.network.vectors(&mut tape);
        tape.value(vectors).to_owned()
    }
}

struct Training<'a, N> {
    trainer: Trainer<'a, N>,
    optimiser: Optimiser,
    rate: &'a dyn Fn(usize) -> f32,
}

impl<N: Network> Learner for Training<'_, N> {
    type Error = Error;

    fn step(&mut self, step: usize) -> Result<Losses, Error> {
        let Trainer { network, params, group, run } = &mut self.trainer;
        self.optimiser.set_rate((self.rate)(step));
        let mut tape = Tape::new(params, &[*group]);
        let loss = network.loss(&mut tape, &mut stream(run.seed, "step", step as u64));
        Ok(vec![("loss", Descent::of(tape, loss, "training", step)?.apply(params, [&mut self.optimiser])?)])
    }

    fn store(&self, state: &mut Stored) {
        store_weights(state, "weights", &self.trainer.params);
        self.optimiser.store(state, &self.trainer.params);
    }

    fn restore(&mut self, state: &mut Stored) -> Result<(), Damaged> {
        restore_weights(state, "weights", &mut self.trainer.params)?;
        self.optimiser.restore(state, &self.trainer.params)
    }

    fn snapshot(&self, _done: usize) -> Result<Option<Array2<f32>>, Error> {
        finite(self.trainer.vectors()).map(Some)
    }
}

/// The mean cross-entropy of logits whose target is 1.
pub fn attraction(tape: &mut Tape, logits: Var) -> Var {
    let negated = tape.scale(logits, -1.0);
    tape.mean_softplus(negated)
}

/// Row `i` with row `count + i`, as in a batch that holds the first ends of `count` pairs, then their second ends.
pub fn halves(count: usize) -> Vec<(u32, u32)> {
    (0..count as u32).map(|pair| (pair, count as u32 + pair)).collect()
}

/// Without the batch's mean row.
pub fn centred(tape: &mut Tape, rows: Var) -> Var {
    let mean = tape.column_means(rows);
    let negated = tape.scale(mean, -1.0);
    tape.add_row(rows, negated)
}
