//! Trains the [`Placement`] on the linked nodes, for as long as the validation nodes gain.

use ndarray::Array2;
use nettention_graph::{Attributes, FieldKind, Graph, Sparse};
use nettention_projection::dense::{pick, sample};
use nettention_random::{Stream, stream};
use nettention_tensor::Tape;
use nettention_train::{Descent, EarlyStopping, Learner, Loop, Losses, Optimiser};
use rand::Rng;
use rand::seq::SliceRandom;

use crate::nettention::constants::placement::*;
use crate::nettention::network::critic::Critic;
use crate::nettention::network::encoders::Shape;
use crate::nettention::parts::guesser::{Guesser, Layers, blanks};
use crate::nettention::parts::placement::Placement;
use crate::nettention::settings::{Nettention, PlacementMap};
use crate::{Error, Run};

/// `None` if it is switched off, or too few nodes have both edges and attributes.
pub(crate) fn train_placement(
    settings: &Nettention,
    view: &Graph,
    weighted: &Attributes,
    vectors: &Array2<f32>,
    run: &Run,
) -> Result<Option<Placement>, Error> {
    let (blank, mut known) =
        (blanks(weighted.matrix()), sample(view.node_count(), NODES, run.seed, "placed nodes"));
    known.retain(|&node| view.degree(node) > 0 && !blank[node as usize]);
    if settings.placement == PlacementMap::None || known.len() < FEWEST_NODES {
        return Ok(None);
    }
    known.shuffle(&mut stream(run.seed, "held-out nodes", 0));
    let mut training = Training::new(settings, weighted, vectors, &known, run);
    Loop::up_to("learning to place nodes by their attributes", MAX_STEPS)
        .watched(run.observer)
        .run(&mut training)?;
    let anchors = pick(vectors.view(), &known[..known.len().min(ANCHORS)]);
    Ok(Some(Placement::new(training.guesser.trained(), anchors, view)))
}

/// A guesser in training.
struct Training<'a> {
    guesser: Guesser,
    optimiser: Optimiser,
    /// With its weight in the loss.
    critic: Option<(Critic, f64)>,
    weighted: &'a Attributes,
    vectors: &'a Array2<f32>,
    train: &'a [u32],
    validation: &'a [u32],
    stopping: EarlyStopping,
    /// The columns of words and raw matrices. A table's other cells are too few to spare.
    droppable: Vec<bool>,
    rng: Stream,
}

impl<'a> Training<'a> {
    /// `known` are the nodes to learn from, in random order.
    fn new(
        settings: &Nettention,
        weighted: &'a Attributes,
        vectors: &'a Array2<f32>,
        known: &'a [u32],
        run: &Run,
    ) -> Self {
        let interaction = (settings.placement == PlacementMap::Encoder)
            .then(|| (Shape { attention: true, ..settings.shape(weighted, HIDDEN) }, INTERACTION_FACTOR));
        let layers = Layers { hidden: HIDDEN, interaction };
        let mut guesser = Guesser::new(layers, weighted.matrix().cols(), run.dim, run.seed);
        let critic = (settings.placement_critic > 0.0).then(|| {
            let rng = &mut stream(run.seed, "placement's critic", 0);
            (Critic::new(&mut guesser.params, run.dim, settings.critic_steps, rng), settings.placement_critic)
        });
        let is_wide = |kind| matches!(kind, FieldKind::Block | FieldKind::Text | FieldKind::Sentence);
        let droppable = weighted
            .fields()
            .iter()
            .flat_map(|field| std::iter::repeat_n(is_wide(field.kind), field.width))
            .collect();
        let (optimiser, rng) = (Optimiser::adam(guesser.group, RATE), stream(run.seed, "placing", 0));
        let (validation, train) = known.split_at(VALIDATION_NODES.min(known.len() / 10));
        let stopping = EarlyStopping::new(PATIENCE, MIN_GAIN);
        Self { guesser, optimiser, critic, weighted, vectors, train, validation, stopping, droppable, rng }
    }

    /// Dropout, which keeps the guesser from learning nodes by heart.
    fn thinned(&mut self, rows: &Sparse) -> Sparse {
        let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
        for row in rows.outer_iterator() {
            for (column, &value) in row.iter() {
                let kept = if self.droppable[column] { KEPT } else { 1.0 };
                if self.rng.r#gen::<f32>() < kept {
                    columns.push(column as u32);
                    values.push(value / kept);
                }
            }
            starts.push(columns.len());
        }
        Sparse::new(rows.shape(), starts, columns, values)
    }
}

impl Learner for Training<'_> {
    type Error = Error;

    /// Raises the cosine between the guesses and the vectors of a batch.
    fn step(&mut self, step: usize) -> Result<Losses, Error> {
        let batch: Vec<u32> = self.train.choose_multiple(&mut self.rng, BATCH).copied().collect();
        let (rows, targets) =
            (self.thinned(self.weighted.select(&batch).matrix()), pick(self.vectors.view(), &batch));
        let mut tape = Tape::new(&self.guesser.params, &[self.guesser.group]);
        let (guesses, wanted) = (self.guesser.forward(&mut tape, &rows), tape.input(&targets));
        let products = tape.mul(guesses, wanted);
        let cosines = tape.sum(products);
        let mut loss = tape.scale(cosines, -1.0 / batch.len() as f32);
        if let Some((critic, weight)) = &self.critic {
            let adversarial = critic.generator_loss(&mut tape, (wanted, guesses), *weight);
            loss = tape.add(loss, adversarial);
        }
        let guesses = tape.value(guesses).to_owned();
        Descent::of(tape, loss, "placement", step)?.apply(&mut self.guesser.params, [&mut self.optimiser])?;
        if let Some((critic, _)) = &mut self.critic {
            critic.train(&mut self.guesser.params, step, |_| (targets.clone(), guesses.clone()))?;
        }
        if (step + 1).is_multiple_of(VALIDATE_EVERY) {
            let guesses = self.guesser.guesses(self.weighted.select(self.validation).matrix());
            let cosine =
                (guesses * pick(self.vectors.view(), self.validation)).sum() / self.validation.len() as f32;
            self.stopping.improves(step + 1, cosine.into());
        }
        Ok(Losses::new())
    }

    fn is_finished(&self, done: usize) -> bool {
        done.is_multiple_of(VALIDATE_EVERY) && self.stopping.is_over(done)
    }
}
