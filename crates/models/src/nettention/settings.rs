use nettention_graph::Attributes;
use serde::{Deserialize, Serialize};

use super::network::encoders::{Shape, WalkEncoder};
use crate::settings::{Configure, refusal, within};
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
pub(super) enum PlacementMap {
    /// The MLP, which also reads the paper's interaction layer with its attention.
    Encoder,
    Mlp,
    None,
}

/// What the paper's lookup table holds before training.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum TableStart {
    Random,
    /// Each node's attributes, projected onto their leading singular vectors.
    Attributes,
}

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
    pub(super) role_weight: Option<f64>,
    pub(super) neighbour_weight: Option<f64>,
    pub(super) placement: PlacementMap,
    /// The weight of a critic between the placement's guesses and the linked nodes' vectors.
    pub(super) placement_critic: f64,
    /// Whether nodes without attributes are moved by a map from their structure coordinates.
    pub(super) fill_attributes: bool,
    /// Only the paper preset has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) table_start: Option<TableStart>,
}

impl Default for Nettention {
    fn default() -> Self {
        Self {
            preset: Preset::Tuned,
            steps: None,
            // Neither attention nor the critic shows a gain here, so they cost no time.
            attention: false,
            walk_encoder: WalkEncoder::Lstm,
            pretraining: true,
            locality_weight: 5.0,
            adversarial_weight: 0.0,
            critic_steps: 5,
            batch: 128,
            walk_length: 10,
            // The start is already good, and faster rates learn a small graph's edges by heart.
            learning_rate: 5e-5,
            depth: None,
            attribute_weight: None,
            structure_weight: None,
            degree_weight: None,
            role_weight: None,
            neighbour_weight: None,
            placement: PlacementMap::Mlp,
            placement_critic: 0.0,
            fill_attributes: false,
            table_start: None,
        }
    }
}

impl Nettention {
    fn check_paper(&self) -> Result<(), Error> {
        let (given, usual) = (self.to_settings(), Self::default().to_settings());
        match TUNED_ONLY.into_iter().find(|&key| given[key] != usual[key]) {
            Some(key) => Err(refusal(key, &given[key], "only the tuned preset has it")),
            None if self.steps.is_none() => Err(refusal("steps", "null", "the paper preset needs it")),
            None => Ok(()),
        }
    }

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
                attention: true,
                locality_weight: 1.0,
                adversarial_weight: 1.0,
                batch: 64,
                walk_length: 30,
                learning_rate: 1.0,
                table_start: Some(TableStart::Attributes),
                ..Self::default()
            },
        }
    }

    fn check(&self) -> Result<(), Error> {
        within("steps", self.steps.unwrap_or(0), 0, 10_000_000)?;
        within("locality_weight", self.locality_weight, 0.0, 1e6)?;
        within("adversarial_weight", self.adversarial_weight, 0.0, 1e6)?;
        within("placement_critic", self.placement_critic, 0.0, 1e6)?;
        within("critic_steps", self.critic_steps, 1, 100)?;
        within("batch", self.batch, 4, 1024)?;
        within("walk_length", self.walk_length, 2, 100)?;
        within("learning_rate", self.learning_rate, 1e-9, 100.0)?;
        within("depth", self.depth.unwrap_or(1), 1, MAX_DEPTH)?;
        let weights = [
            ("attribute_weight", self.attribute_weight),
            ("structure_weight", self.structure_weight),
            ("degree_weight", self.degree_weight),
            ("role_weight", self.role_weight),
            ("neighbour_weight", self.neighbour_weight),
        ];
        for (key, weight) in weights {
            within(key, weight.unwrap_or(0.0), 0.0, 100.0)?;
        }
        if self.preset == Preset::Paper { self.check_paper() } else { Ok(()) }
    }
}
