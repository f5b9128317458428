//! Reading a ranker of format 1, which left its settings and blends to the code.

use std::collections::BTreeMap;

use ndarray::Array2;
use serde::Deserialize;
use serde_json::Value;

use crate::detailed::{Complex, Product};
use crate::network::Network;
use crate::odds::Odds;
use crate::settings::Settings;
use crate::{Error, GraphShape, LinkRanker, Precision, Ranking, Recall, VectorOrigin, detailed, plain};

#[derive(Deserialize)]
struct File {
    ranker: Summary,
    nodes: Vec<String>,
    types: Vec<String>,
}

#[derive(Deserialize)]
struct Summary {
    shape: GraphShape,
    seed: u64,
    vectors: VectorOrigin,
    learned: Learned,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Learned {
    Pairs {
        scorer: PairScorer,
        precision: Option<Precision>,
    },
    Targets {
        correction: Option<Network>,
        learned_odds: Odds,
        used_odds: Odds,
        source_odds: Odds,
        recall: Option<Recall>,
        again: bool,
    },
}

#[derive(Deserialize)]
struct PairScorer {
    correction: Option<Network>,
    offset: f32,
}

impl LinkRanker {
    /// From the description and the matrices of such a file. It ranks as it did, but an inflated check is dropped.
    ///
    /// # Errors
    /// [`Error::Damaged`], if they are no ranker's.
    pub fn from_format_1(
        description: Value,
        mut matrices: BTreeMap<String, Array2<f32>>,
    ) -> Result<Self, Error> {
        let File { ranker: Summary { shape, seed, vectors, learned }, nodes, types } =
            serde_json::from_value(description).map_err(|error| Error::Damaged(error.to_string()))?;
        let complex = matrices.remove("node_forms").zip(matrices.remove("type_forms"));
        let complex = complex.map(|(of_nodes, of_types)| {
            (Complex { nodes: of_nodes.into(), types: of_types.into() }, nodes, types)
        });
        let mut ranker =
            Self { settings: Settings::FORMAT_1, complex, ..Self::of_shape(shape, seed, vectors) };
        match learned {
            Learned::Pairs { scorer, precision } => {
                let network = scorer.correction.map(|network| network.widened(plain::COUNT)).transpose();
                let network = network.map_err(|reason| Error::Damaged(reason.into()))?;
                (ranker.scorer.network, ranker.odds) = (network, Odds::shifted(scorer.offset));
                ranker.used = precision.map_or(Ranking::Learned, |precision| precision.used);
                ranker.simple = plain::simple(ranker.used).map(|scorer| (Odds::shifted(0.0), scorer));
                ranker.precision = precision.filter(|precision| !precision.inflated);
            }
            Learned::Targets { correction, learned_odds, used_odds, source_odds, recall, again } => {
                let had_codes =
                    correction.as_ref().is_some_and(|network| network.weighs(Product::Profile.column()));
                ranker.described.extend((had_codes && vectors == VectorOrigin::Absent).then(String::new));
                (ranker.scorer.network, ranker.odds) = (correction, learned_odds);
                (ranker.source_odds, ranker.again) = (Some(source_odds), again);
                if let Some(recall) = recall {
                    ranker.used = recall.used;
                    ranker.simple =
                        detailed::simple(recall.used, recall.split).map(|scorer| (used_odds, scorer));
                    ranker.recall = (!recall.inflated).then_some(recall);
                }
            }
        }
        Ok(ranker)
    }
}
