use nettention_graph::Attributes;
use serde::{Deserialize, Serialize};

use super::network::encoders::{Shape, WalkEncoder};
use crate::settings::{Configure, refusal, within};
use crate::{Error, Preset};

/// The most rounds of neighbour averages.
pub(super) const MAX_DEPTH: usize = 64;

/// A setting that is `None` is chosen on held-out edges.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Nettention {
    pub(super) preset: Preset,
    pub(super) steps: Option<usize>,
    pub(super) attention: bool,
    pub(super) walk_encoder: WalkEncoder,
    /// Whether `tuned` may first train the attribute encoder alone, to find combinations of fields.
    pub(super) pretraining: bool,
    /// λ1 of Eq. 12.
    pub(super) locality_weight: f64,
    /// λ2 of Eq. 12.
    pub(super) adversarial_weight: f64,
    /// n_D of Algorithm 1.
    pub(super) critic_steps: usize,
    pub(super) batch: usize,
    pub(super) walk_length: usize,
    /// Of the walk autoencoder, and in `tuned` of the attribute autoencoder too.
    pub(super) learning_rate: f64,
    pub(super) depth: Option<usize>,
    pub(super) attribute_weight: Option<f64>,
    pub(super) structure_weight: Option<f64>,
    pub(super) degree_weight: Option<f64>,
}

impl Default for Nettention {
    fn default() -> Self {
        Self {
            preset: Preset::Tuned,
            steps: None,
            attention: true,
            walk_encoder: WalkEncoder::Lstm,
            pretraining: true,
            locality_weight: 5.0,
            adversarial_weight: 1.0,
            critic_steps: 5,
            batch: 128,
            walk_length: 10,
            // The start is already good, and faster rates learn a small graph's edges by heart.
            learning_rate: 5e-5,
            depth: None,
            attribute_weight: None,
            structure_weight: None,
            degree_weight: None,
        }
    }
}

impl Nettention {
    pub(super) fn shape(&self, attributes: &Attributes, width: usize) -> Shape {
        Shape::new(attributes, width, self.attention, self.walk_encoder)
    }

    /// The weights of the attribute, structure and degree parts.
    pub(super) fn weights(&self) -> [Option<f64>; 3] {
        [self.attribute_weight, self.structure_weight, self.degree_weight]
    }
}

impl Configure for Nettention {
    fn for_preset(preset: Preset) -> Self {
        match preset {
            Preset::Tuned => Self::default(),
            Preset::Paper => Self {
                preset,
                steps: Some(300),
                locality_weight: 1.0,
                batch: 64,
                walk_length: 30,
                learning_rate: 1.0,
                ..Self::default()
            },
        }
    }

    fn check(&self) -> Result<(), Error> {
        within("steps", self.steps.unwrap_or(0), 0, 10_000_000)?;
        within("locality_weight", self.locality_weight, 0.0, 1e6)?;
        within("adversarial_weight", self.adversarial_weight, 0.0, 1e6)?;
        within("critic_steps", self.critic_steps, 1, 100)?;
        within("batch", self.batch, 4, 1024)?;
        within("walk_length", self.walk_length, 2, 100)?;
        within("learning_rate", self.learning_rate, 1e-9, 100.0)?;
        within("depth", self.depth.unwrap_or(1), 1, MAX_DEPTH)?;
        let weights = [
            ("attribute_weight", self.attribute_weight),
            ("structure_weight", self.structure_weight),
            ("degree_weight", self.degree_weight),
        ];
        for (key, weight) in weights {
            within(key, weight.unwrap_or(0.0), 0.0, 100.0)?;
        }
        let mut tuned_only = weights.into_iter().chain([("depth", self.depth.map(|depth| depth as f64))]);
        match (self.preset, tuned_only.find_map(|(key, value)| Some((key, value?)))) {
            (Preset::Paper, Some((key, value))) => Err(refusal(key, value, "only the tuned preset has it")),
            (Preset::Paper, _) if self.steps.is_none() => {
                Err(refusal("steps", "null", "the paper preset needs it"))
            }
            _ => Ok(()),
        }
    }
}
