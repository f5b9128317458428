//! How well a ranking did on held-out edges, beside simpler ones and chance.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A way to order a source's candidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ranking {
    /// The network that weighs all signals.
    Learned,
    /// The targets with most sources in the asked type.
    Popular,
    /// The same, with each edge counting less as it ages.
    RecentlyPopular,
    /// The source's own targets, the frequent and recent first.
    Repeats,
    /// The sum of `1 / ln(degree)` over common neighbours.
    AdamicAdar,
    /// What goes with the source's targets in other sources' edges.
    ItemNeighbours,
    /// A truncated SVD of the edges.
    Svd,
    /// ComplEx alone.
    Complex,
    /// The likeness of attributes, or of vectors.
    Distance,
}

impl fmt::Display for Ranking {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Learned => "learned ranking",
            Self::Popular => "popular",
            Self::RecentlyPopular => "recently popular",
            Self::Repeats => "the same again",
            Self::AdamicAdar => "Adamic-Adar",
            Self::ItemNeighbours => "item neighbours",
            Self::Svd => "SVD",
            Self::Complex => "ComplEx",
            Self::Distance => "distance alone",
        })
    }
}

/// Which edges were held out for a [`Recall`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Split {
    /// A random tenth.
    Random,
    /// Those after one moment.
    Moment,
    /// The latest of each source's own.
    OwnHistory,
}

/// The share of held-out edges among the best pairs of three rankings, on a graph without a tenth of its edges.
///
/// Neither the scorer nor the vectors saw those edges. The rankings choose from the same candidates.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Precision {
    /// How many of each ranking's pairs were checked: 1,000, 100 or 10, by the number of held-out edges.
    pub top: usize,
    /// The number of nodes whose pairs were ranked: all, or a sample of 100,000.
    pub nodes: usize,
    /// Whether they were a sample.
    #[serde(default)]
    pub sampled: bool,
    /// The number of held-out edges.
    pub held_out: usize,
    /// The learned scorer.
    pub learned: f64,
    /// The sum of `1 / ln(degree)` over common neighbours.
    pub adamic_adar: f64,
    /// The distance of the vectors at unit length; `None` for ready-made ones.
    pub distance: Option<f64>,
    /// Pairs without an edge, drawn at random.
    pub chance: f64,
    /// What ranks the suggestions: the learned scorer, unless another beat it by two standard errors.
    pub used: Ranking,
    /// Never true: a check that vectors could inflate is not given.
    pub inflated: bool,
}

/// How many held-out edges were among each question's first `top` suggestions. Each measure is a mean over the
/// questions that have one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Recall {
    /// Which edges were held out.
    pub split: Split,
    /// The suggestions that count for each question.
    pub top: usize,
    /// The sources, or pairs of a source and a type, that were asked.
    pub questions: usize,
    /// Their held-out edges.
    pub held_out: usize,
    /// The learned ranking, then the simple ones that suit the graph. All choose from the same candidates.
    pub rankings: Vec<RankingRecall>,
    /// The capped recall of targets of the right kind, drawn at random,
    pub chance: f64,
    /// their recall,
    pub chance_uncapped_recall: Option<f64>,
    /// and their precision.
    pub chance_precision: Option<f64>,
    /// What ranks the suggestions: the best of `rankings`, or in a plain graph that of its [`Precision`].
    pub used: Ranking,
    /// Never true: a check that vectors could inflate is not given.
    pub inflated: bool,
}

/// One line of a [`Recall`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RankingRecall {
    /// Whose it is.
    pub ranking: Ranking,
    /// Capped recall: the hits, over the most that `top` suggestions could hit.
    pub recall: f64,
    /// Recall: the hits, over all held-out edges of the question. A ranker of format 1 did not keep it.
    pub uncapped_recall: Option<f64>,
    /// The hits, over `top`. A ranker of format 1 did not keep it.
    pub precision: Option<f64>,
}
