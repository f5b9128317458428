//! Trains the [`Placement`] on the linked nodes, for as long as held-out ones gain.

use ndarray::Array2;
use nettention_graph::{Attributes, FieldKind, Graph, Sparse};
use nettention_random::{Stream, stream};
use nettention_tensor::Tape;
use nettention_train::{Descent, Optimiser};
use rand::Rng;
use rand::seq::SliceRandom;

use crate::dense::{pick, sample};
use crate::nettention::network::critic::Critic;
use crate::nettention::network::encoders::Shape;
use crate::nettention::parts::guesser::{Guesser, Layers, blanks};
use crate::nettention::parts::placement::Placement;
use crate::nettention::settings::{Nettention, PlacementMap};
use crate::{Error, Run};

const NODES: usize = 100_000;
/// With fewer nodes to learn from, a guess would be noise.
const FEWEST_NODES: usize = 200;
const MOST_HELD_OUT: usize = 500;
const ANCHORS: usize = 4096;
const HIDDEN: usize = 128;
/// The interaction layer is far wider than a row has cells, and would drown them at full weight.
const INTERACTION_FACTOR: f32 = 0.3;
const BATCH: usize = 256;
const RATE: f32 = 3e-3;
/// The share of a row's words that a step sees.
const KEPT: f32 = 0.5;
const CHECK_EVERY: usize = 25;
const MAX_STEPS: usize = 600;
/// It stops after so many steps without a gain of [`WORTHWHILE`] in the held-out nodes' mean cosine.
const PATIENCE: usize = 150;
const WORTHWHILE: f32 = 0.003;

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
    let (held_out, trained) = known.split_at(MOST_HELD_OUT.min(known.len() / 10));
    let (held_rows, held_vectors) = (weighted.select(held_out), pick(vectors.view(), held_out));

    run.stage("learning to place nodes by their attributes", 0)?;
    let (mut lesson, mut gain) = (Lesson::new(settings, weighted, vectors, run), (0, f32::MIN));
    for done in 1..=MAX_STEPS {
        lesson.step(done - 1, trained)?;
        run.step(done, &[])?;
        if done.is_multiple_of(CHECK_EVERY) {
            let cosine =
                (lesson.guesser.guesses(held_rows.matrix()) * &held_vectors).sum() / held_out.len() as f32;
            if cosine >= gain.1 + WORTHWHILE {
                gain = (done, cosine);
            } else if done >= gain.0 + PATIENCE {
                break;
            }
        }
    }
    let anchors = pick(vectors.view(), &known[..known.len().min(ANCHORS)]);
    Ok(Some(Placement::new(lesson.guesser.trained(), anchors, view)))
}

/// A guesser in training.
struct Lesson<'a> {
    guesser: Guesser,
    optimiser: Optimiser,
    /// With its weight in the loss.
    critic: Option<(Critic, f64)>,
    weighted: &'a Attributes,
    vectors: &'a Array2<f32>,
    /// The columns of words and raw matrices. A table's other cells are too few to spare.
    droppable: Vec<bool>,
    rng: Stream,
}

impl<'a> Lesson<'a> {
    fn new(settings: &Nettention, weighted: &'a Attributes, vectors: &'a Array2<f32>, run: &Run) -> Self {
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
        Self { guesser, optimiser, critic, weighted, vectors, droppable, rng }
    }

    /// Raises the cosine between the guesses and the vectors of a batch of `nodes`.
    fn step(&mut self, step: usize, nodes: &[u32]) -> Result<(), Error> {
        let batch: Vec<u32> = nodes.choose_multiple(&mut self.rng, BATCH).copied().collect();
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
        Ok(())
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
