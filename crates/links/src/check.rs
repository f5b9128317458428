//! How well a ranking did on hidden edges, beside simpler ones and chance.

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
    /// A blend that was not learned, as there was too little to learn from.
    Fixed,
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
            Self::Fixed => "fixed blend",
        })
    }
}

/// Which edges were hidden for a [`Recall`].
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

/// The share of hidden edges among the best pairs of three rankings, on a graph without a tenth of its edges.
///
/// The scorer did not see those edges, nor did the vectors unless it is `inflated`. The rankings choose from the same
/// candidates.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Precision {
    /// How many of each ranking's pairs were checked: 1,000, 100 or 10, by the number of hidden edges.
    pub top: usize,
    /// The number of nodes whose pairs were ranked: all, or a sample of 100,000.
    pub nodes: usize,
    /// The number of hidden edges.
    pub held_out: usize,
    /// The learned scorer.
    pub learned: f64,
    /// The sum of `1 / ln(degree)` over common neighbours.
    pub adamic_adar: f64,
    /// The distance of the vectors at unit length.
    pub distance: f64,
    /// Pairs without an edge, drawn at random.
    pub chance: f64,
    /// What ranks the suggestions: the learned scorer, unless another beat it by two standard errors.
    pub used: Ranking,
    /// Whether ready-made vectors may have seen the hidden edges.
    pub inflated: bool,
}

/// The check of a graph with direction, kinds, types, signs or times: the share of a source's hidden targets that are
/// among its first `top` suggestions, out of at most `top`, as a mean over sources (and types).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Recall {
    /// Which edges were hidden.
    pub split: Split,
    /// The suggestions that count for each question.
    pub top: usize,
    /// The sources, or pairs of a source and a type, that were asked.
    pub questions: usize,
    /// Their hidden edges.
    pub held_out: usize,
    /// The learned ranking, then the simple ones that suit the graph. All choose from the same candidates.
    pub rankings: Vec<RankingRecall>,
    /// Targets of the right kind, drawn at random.
    pub chance: f64,
    /// The best of `rankings`, which ranks the suggestions.
    pub used: Ranking,
    /// Whether ready-made vectors may have seen the hidden edges.
    pub inflated: bool,
}

/// One line of a [`Recall`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RankingRecall {
    /// Whose it is.
    pub ranking: Ranking,
    /// From 0 to 1.
    pub recall: f64,
}
