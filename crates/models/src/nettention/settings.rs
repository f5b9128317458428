use nettention_graph::Attributes;
use nettention_method::{refusal, settings};
use serde::{Deserialize, Serialize};

use super::network::encoders::{Shape, WalkEncoder};
use crate::{Error, Preset};

/// The most rounds of neighbour averages.
pub(super) const MAX_DEPTH: usize = 64;

const TUNED_ONLY: [&str; 10] = [
    "attribute_weight",
    "structure_weight",
    "degree_weight",
    "role_weight",
    "neighbour_weight",
    "depth",
    "pretraining",
    "placement",
    "placement_critic",
    "fill_attributes",
];

/// What guesses a node's place from its attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum PlacementMap {
    /// The MLP, which also reads the paper's interaction layer with its attention.
    Encoder,
    Mlp,
    None,
}

/// What the paper's lookup table holds before training.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum TableStart {
    Random,
    /// Each node's own code: its projected attributes, and those of the nodes most like it.
    Attributes,
}

settings! {
    /// A setting that is `None` is chosen on validation edges.
    pub(crate) struct Nettention {
        preset: Preset = Preset::Tuned;
        steps: Option<usize> = None, 0..=10_000_000;
        /// Neither attention nor the critic shows a gain here, so by default they cost no time.
        attention: bool = false;
        walk_encoder: WalkEncoder = WalkEncoder::Lstm;
        /// Whether `tuned` may first train the attribute encoder alone, to find combinations of fields.
        pretraining: bool = true;
        /// λ1 of Eq. 12.
        locality_weight: f64 = 5.0, 0.0..=1e6;
        /// λ2 of Eq. 12.
        adversarial_weight: f64 = 0.0, 0.0..=1e6;
        /// n_D of Algorithm 1.
        critic_steps: usize = 5, 1..=100;
        batch: usize = 128, 4..=1024;
        walk_length: usize = 10, 2..=100;
        /// Of the walk autoencoder, and in `tuned` of the attribute autoencoder too. The start is already good, and
        /// faster rates learn a small graph's edges by heart.
        learning_rate: f64 = 5e-5, 1e-9..=100.0;
        depth: Option<usize> = None, 1..=MAX_DEPTH;
        attribute_weight: Option<f64> = None, 0.0..=100.0;
        structure_weight: Option<f64> = None, 0.0..=100.0;
        degree_weight: Option<f64> = None, 0.0..=100.0;
        role_weight: Option<f64> = None, 0.0..=100.0;
        neighbour_weight: Option<f64> = None, 0.0..=100.0;
        placement: PlacementMap = PlacementMap::Mlp;
        /// The weight of a critic between the placement's guesses and the linked nodes' vectors.
        placement_critic: f64 = 0.0, 0.0..=1e6;
        /// Whether nodes without attributes are moved by a map from their structure coordinates.
        fill_attributes: bool = false;
        /// Only the paper preset has it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        table_start: Option<TableStart> = None;
    }

    fn for_preset(preset: Preset) -> Self {
        match preset {
            Preset::Tuned => Self::default(),
            Preset::Paper => Self {
                preset,
                steps: Some(100),
                attention: true,
                locality_weight: 1.0,
                adversarial_weight: 1.0,
                critic_steps: 2,
                batch: 32,
                walk_length: 30,
                learning_rate: 0.004,
                table_start: Some(TableStart::Attributes),
                ..Self::default()
            },
        }
    }

    fn check_together(&self) -> Result<(), Error> {
        let (given, usual) = (self.to_settings(), Self::default().to_settings());
        match TUNED_ONLY.into_iter().find(|&key| given[key] != usual[key]) {
            _ if self.preset != Preset::Paper => Ok(()),
            Some(key) => Err(refusal(key, &given[key], "only the tuned preset has it")),
            None if self.steps.is_none() => Err(refusal("steps", "null", "the paper preset needs it")),
            None => Ok(()),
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
