//! The training loop of every neural method but NETTENTION: progress, snapshots and checkpoints.

use ndarray::Array2;
use nettention_nn::Init;
use nettention_random::{Stream, stream};
use nettention_tensor::{Group, Params, Tape, Var};
use nettention_train::{Descent, Optimiser};

use crate::weights::Weights as _;
use crate::{Error, Run, Stored};

/// Layers bound to one graph.
pub trait Trainable: Send + Sync {
    /// One step's loss. `rng` depends on the seed and the step alone, which makes a run resumable.
    fn loss<'a>(&'a self, tape: &mut Tape<'a>, rng: &mut Stream) -> Var;

    /// One row per node.
    fn vectors<'a>(&'a self, tape: &mut Tape<'a>) -> Var;
}

/// A network with its weights.
pub struct Trainer<N> {
    network: N,
    params: Params,
    group: Group,
}

impl<N: Trainable> Trainer<N> {
    pub fn new(run: &Run, build: impl FnOnce(&mut Init) -> N) -> Self {
        let mut params = Params::new();
        let group = params.group();
        let network = build(&mut Init::new(&mut params, group, &mut stream(run.seed, "weights", 0)));
        Self { network, params, group }
    }

    /// Trains with Adam at a constant rate, and returns the vectors.
    pub fn adam(self, run: &Run, steps: usize, rate: f64, weight_decay: f64) -> Result<Array2<f32>, Error> {
        let adam = |group| Optimiser::adam(group, rate as f32).with_weight_decay(weight_decay as f32);
        self.train(run, steps, adam, |_| rate as f32)
    }

    /// Trains at the rate that `schedule` gives for each step, and returns the vectors.
    pub fn train(
        mut self,
        run: &Run,
        steps: usize,
        optimiser: impl FnOnce(Group) -> Optimiser,
        schedule: impl Fn(usize) -> f32,
    ) -> Result<Array2<f32>, Error> {
        let (mut optimiser, mut first) = (optimiser(self.group), 0);
        if let Some(mut state) = run.resumed()? {
            first = state.take_value("done")?;
            state.take_params("weights", &mut self.params)?;
            state.take_moments(&self.params, &mut optimiser)?;
        }
        run.stage("training", steps)?;
        run.snapshot(first, || self.vectors())?;
        for step in first..steps {
            optimiser.set_rate(schedule(step));
            // From inside the pool, an op's fork and join needs no sleeping thread to be woken.
            let loss = rayon::scope(|_| {
                let mut tape = Tape::new(&self.params, &[self.group]);
                let loss = self.network.loss(&mut tape, &mut stream(run.seed, "step", step as u64));
                Descent::of(tape, loss, "training", step)?.apply(&mut self.params, [&mut optimiser])
            })?;
            run.resumable_step(step + 1, &[("loss", loss)], || {
                let mut state = Stored::default();
                state.put_value("done", step + 1);
                state.put_params("weights", &self.params);
                state.put_moments(&self.params, &optimiser);
                state
            })?;
            run.snapshot(step + 1, || self.vectors())?;
        }
        self.vectors()
    }

    fn vectors(&self) -> Result<Array2<f32>, Error> {
        let mut tape = Tape::new(&self.params, &[]);
        let vectors = self.network.vectors(&mut tape);
        finite(tape.value(vectors).to_owned())
    }
}

/// Refuses vectors that a last step or an extreme setting has pushed out of range.
pub fn finite(vectors: Array2<f32>) -> Result<Array2<f32>, Error> {
    if vectors.iter().all(|value| value.is_finite()) {
        return Ok(vectors);
    }
    Err(Error::Unsuitable("the vectors are not finite; try settings nearer to the defaults".into()))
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
