//! The constants of fitting. Those that move a score were chosen on the known labels of the tasks in
//! `docs/results.md`, on seeds from 100 up; the others bound time and memory. Applying reads only [`Constants`], and
//! those from the predictor's file.

use serde::{Deserialize, Serialize};

/// The constants that features are made with.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Constants {
    /// The spread of a rank from -1/2 to 1/2, which standard scores are given too, and that of a role beside them.
    pub spread: f32,
    pub role_spread: f32,
    /// The farthest standard score of a number.
    pub farthest: f64,
    /// Of PageRank.
    pub damping: f32,
    pub page_rank_rounds: usize,
    /// Clustering is measured among this many of a node's neighbours.
    pub sampled: usize,
    /// Labelled nodes are hidden in this many groups, each of which sees the others.
    pub groups: usize,
    /// The most columns whose values pool labels.
    pub most_pools: usize,
    /// Up to this many own values also get their extremes among the neighbours.
    pub few_values: usize,
    /// The columns of the vectors that the trees read.
    pub tree_vectors: usize,
}

impl Constants {
    /// What format 1 left out of its files. These never change.
    pub const fn of_format_1() -> Self {
        Self {
            spread: 0.3,
            role_spread: 0.2,
            farthest: 10.0,
            damping: 0.85,
            page_rank_rounds: 12,
            sampled: 16,
            groups: 7,
            most_pools: 8,
            few_values: 32,
            tree_vectors: 32,
        }
    }

    /// Whether stored ones ask for a sane amount of work.
    pub fn are_sound(&self) -> bool {
        [self.page_rank_rounds, self.sampled, self.groups].iter().all(|count| (1..=100).contains(count))
            && self.farthest > 0.0
    }
}

/// Those of a new predictor.
pub(crate) const CONSTANTS: Constants = Constants::of_format_1();

// Features.

/// Past either size, the network trains on sampled batches and fewer columns are kept.
pub(crate) const MANY_NODES: usize = 60_000;
pub(crate) const MANY_EDGES: usize = 2_000_000;
/// The values a node that columns other than numbers come to, and the same past four times [`MANY_NODES`].
pub(crate) const BUDGET: [usize; 2] = [256, 64];
/// The ranks of a node's numbers lie between so many knots, and those of its edges' totals between so many.
pub(crate) const QUANTILES: [usize; 2] = [256, 48];
/// The most categories, and singular vectors, of one column, and the rows that those vectors come from.
pub(crate) const MOST_CATEGORIES: usize = 32;
pub(crate) const MOST_COMPONENTS: usize = 64;
pub(crate) const MOST_ROWS_FOR_COMPONENTS: usize = 50_000;
/// Rarer relations count only among all the edges. It is even, so that no relation loses its reverse.
pub(crate) const MOST_RELATIONS: usize = 8;
/// The most pairs of a relation and a column of the edges that are totalled, and the same in a large graph.
pub(crate) const MOST_TALLIES: [usize; 2] = [32, 12];
/// The most columns of the edges, the most categories of each, and the rows that tell their types.
pub(crate) const MOST_EDGE_COLUMNS: usize = 24;
pub(crate) const MOST_EDGE_LEVELS: usize = 6;
pub(crate) const TYPING_ROWS: usize = 50_000;

// Learners.

/// The folds, the trees' rate and their most number: when quick, on a large graph, and otherwise.
pub(crate) const QUICK: (usize, f32, usize) = (3, 0.25, 100);
pub(crate) const LARGE: (usize, f32, usize) = (3, 0.1, 1000);
pub(crate) const FULL: (usize, f32, usize) = (6, 0.04, 2000);
/// From this many labels on there are only so many folds, each of which still has enough to learn from.
pub(crate) const MANY_LABELS: (usize, usize) = (2000, 4);
/// The inverse penalty for all of a node's inputs, which are longer than its vector.
pub(crate) const WIDE_C: f64 = 1.0;
/// The log-likelihood that those must gain on the validation labels over the vectors alone.
pub(crate) const WIDE_MARGIN: f64 = 2.0;
/// Of the network's states.
pub(crate) const WIDTH: usize = 32;
/// There are as many rounds as a typical labelled node needs to reach this many others.
pub(crate) const REACH: usize = 400;
pub(crate) const MOST_ROUNDS: usize = 4;
/// Each round past the second needs this many labels.
pub(crate) const LABELS_A_ROUND: usize = 600;
/// Means over many neighbours differ little, and would be learned last.
pub(crate) const NEIGHBOUR_GAIN: f32 = 3.0;

// Warnings.

pub(crate) const FEW_LABELS: usize = 50;
/// A class with fewer members is missing from what trains or validates some fold.
pub(crate) const FEW_MEMBERS: f32 = 5.0;
/// A class with less than this share is rare: accuracy and AUC say little of how well it is found.
pub(crate) const RARE: f64 = 0.1;
/// Shares of the gap between the commonest guess and a perfect score. Where the blend closes the first, a column that
/// alone closes the second gives the label away, and times that close the third make it recent activity.
pub(crate) const SUSPECT: f64 = 0.8;
pub(crate) const GIVEAWAY: f64 = 0.95;
pub(crate) const RECENT: f64 = 0.85;
/// The most nodes on which a column is judged.
pub(crate) const MOST_JUDGED: usize = 6000;
/// A column matters if its effect is this share of the largest.
pub(crate) const MATTERS: f64 = 0.1;
/// Fewer blank nodes than this may all be unusual by chance.
pub(crate) const FEW_ASKED: usize = 20;

// Reasons.

/// The nodes from which the explaining trees learn, and how many with the most unusual answers are added.
pub(crate) const EXPLAINED: (usize, usize) = (2500, 300);
/// The rate, the depth and about the number of those trees.
pub(crate) const EXPLAINING_TREES: (f32, usize, usize) = (0.25, 4, 160);
/// The categories, words or features that reasons can name: of all columns together, and the most of one.
pub(crate) const NAMED_VALUES: (usize, usize) = (64, 24);
/// A node is likened to so many labelled nodes, out of at most so many.
pub(crate) const LOOKALIKES: (usize, usize) = (10, 3000);
/// Lookalikes are a reason only where all else misses this share of the answers' variance.
pub(crate) const MOST_MISSED: f64 = 0.2;
/// The commonest classes, and relations, that reasons tell apart.
pub(crate) const TOLD_CLASSES: usize = 8;
pub(crate) const TOLD_RELATIONS: usize = 4;
