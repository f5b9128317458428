//! The ranker's constants. [`Settings`] shape the signals, so a ranker saves them; the others serve fitting alone.
//!
//! The weights and spans were chosen on held-out edges of ratings, trust, citation and knowledge graphs. The limits on
//! work keep a million users within minutes.

use serde::{Deserialize, Serialize};

/// The suggestions that count for each question of the check.
pub const TOP: usize = 10;
/// With fewer rows, a share of them is too little to learn from or to check on.
pub const FEWEST_ROWS: usize = 200;
/// With fewer questions, nothing is learned, and no simple ranking is preferred.
pub const FEWEST_QUESTIONS: usize = 10;
/// With more rows, one training split is enough.
pub const MOST_ROWS_FOR_TWO_SPLITS: usize = 500_000;
/// The share of the rows that a split holds out, by time and at random.
pub const LATE_SHARE: f32 = 0.15;
pub const RANDOM_SHARE: f32 = 0.1;
/// A split trains on at least this share of the rows.
pub const LEAST_TRAIN: f32 = 0.2;
/// Rows are split as ratings if this share of them join a new pair, and a source has so many on average.
pub const RATINGS: (f32, usize) = (0.9, 3);
/// The share of the nodes that training knows by their attributes alone.
pub const COLD_SHARE: f64 = 0.05;
/// Questions in one split: of a plain graph, and of any other from [`Settings::large`] nodes on.
pub const QUESTIONS: (usize, f64) = (100_000, 10_000.0);
/// Random targets for each question, so that the network also knows pairs that no signal puts forward.
pub const RANDOM_TARGETS: usize = 4;
/// Wrong candidates that are kept of one split of a plain graph.
pub const WRONG_EXAMPLES: usize = 400_000;
/// Bounds on what a held-out edge is worth, by its weight against the mean of its question's.
pub const GAINS: (f32, f32) = (0.2, 2.0);
/// The standard errors by which a simple ranking must lead on the best pairs, as a hundred often differ by chance.
pub const MARGIN: f64 = 2.0;

/// The most candidates that one signal can be asked for: in a plain graph, and in any other.
pub const WIDEST: (usize, usize) = (20_000, 2000);

/// The fixed blends of signals, which the network starts from and which stand in where there is too little to learn
/// from. A ranker saves its own, but files of format 1 mean these: copy them to `format_1` before a change.
pub mod blends {
    use crate::detailed::{Path, Product, Signal};
    use crate::plain::{ADAMIC_ADAR, COSINE, OVER_NEIGHBOURS};

    /// Turns a blend into rough log-odds.
    pub const INTERCEPT: f32 = -5.0;
    pub const PLAIN: [(usize, f32); 2] = [(COSINE, 3.0), (ADAMIC_ADAR, 2.0)];
    /// For a network that learned without vectors. A pair that is as alike as neighbours are keeps its chance.
    pub const READY_MADE: [(usize, f32); 3] =
        [(OVER_NEIGHBOURS[0], 1.5), (OVER_NEIGHBOURS[1], 1.5), (ADAMIC_ADAR, 2.0)];
    /// The weight of the one signal in a plain graph's simple ranking.
    pub const ALONE: f32 = 3.0;
    pub const DETAILED: [(usize, f32); 15] = [
        (Signal::Popular.column(), 0.4),
        (Signal::Recent.column(), 0.4),
        (Signal::Before.column(), 1.0),
        (Signal::Back.column(), 1.0),
        (Signal::BeforeDecayed.column(), 0.5),
        (Signal::Foes.column(), -2.0),
        (Signal::Strength.column(), 1.0),
        (Path::Common.column(), 1.0),
        (Path::Together.column(), 1.0),
        (Path::Peers.column(), 1.0),
        (Path::Hostile.column(), -1.0),
        (Product::Profile.column(), 1.0),
        (Product::Likeness.column(), 1.0),
        (Product::Audience.column(), 1.0),
        (Product::Complex.column(), 1.0),
    ];
    /// The weight of that blend in a simple ranking, where it only breaks ties.
    pub const TIE_BREAK: f32 = 1e-4;
}

/// When a signal is worth giving as a reason. These change no ranking.
pub mod reasons {
    /// The cosine from which two nodes of a plain graph are called alike.
    pub const ALIKE: f32 = 0.5;
    /// The strength of a path, against the question's best, or of a likeness; and the same if nothing else speaks.
    pub const TELLING: (f32, f32) = (0.35, 0.1);
    /// What peers and likenesses count beside item neighbours, which name a target and so tell more.
    pub const PEERS: f32 = 0.5;
    pub const LIKENESS: f32 = 0.8;
    /// ComplEx must give the target a twentieth of its favourite's odds.
    pub const TELLING_COMPLEX: f32 = -3.0;
}

/// The network that corrects the blend.
pub mod network {
    pub const HIDDEN: usize = 48;
    /// Batches that the inputs' means and scales are taken from.
    pub const SAMPLE: usize = 4;
    /// Questions in a batch, and candidates of each: a held-out edge, and others that it should beat.
    pub const BATCH: (usize, usize) = (64, 32);
    /// How often each held-out edge is drawn, within bounds on the steps.
    pub const EPOCHS: usize = 6;
    pub const STEPS: (usize, usize) = (150, 1000);
    /// The most candidates of each, and the most steps, in a plain graph. Its best pairs lead hundreds of thousands, so
    /// a few random ones seldom hold a close rival. Chosen on Cora and Citeseer.
    pub const PLAIN: (usize, usize) = (256, 500);
    pub const RATE: f32 = 0.01;
    /// The weight decay is this over the number of questions.
    pub const DECAY: f32 = 3.0;
}

/// The regressions that turn a ranking's values into chances.
pub mod odds {
    pub const ROWS: usize = 40_000;
    /// The least weight of a candidate's value, so that a better one always scores higher.
    pub const LEAST_SLOPE: f32 = 0.05;
}

/// ComplEx.
pub mod complex {
    /// Complex numbers for each node: as many as keep all nodes within `VALUES`.
    pub const WIDTHS: (usize, usize) = (16, 64);
    pub const VALUES: usize = 16_000_000;
    /// Passes over the edges from a random start, and after more edges were added.
    pub const EPOCHS: (usize, usize) = (12, 5);
    /// Bounds on the steps of one epoch, and on the edges of one step.
    pub const STEPS: (usize, usize) = (12, 800);
    pub const BATCHES: (usize, usize) = (256, 2048);
    /// The softmax runs over all nodes if there are at most this many, and else over as many random ones.
    pub const NEGATIVES: usize = 384;
    pub const RATE: f32 = 0.03;
    pub const PENALTY: f32 = 0.02;
    pub const START: f32 = 0.05;
}

/// A total that the nodes share, and the least and the most that one gets.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Share(u32, u32, u32);

impl Share {
    pub fn of(self, nodes: usize) -> usize {
        (self.0 as usize / nodes.max(1)).max(self.1 as usize).min(self.2 as usize)
    }
}

/// All numbers that the signals and candidates depend on. Each is positive.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Settings {
    /// Vectors that a node of a plain graph is compared with, usually and when more candidates are asked for.
    pub near_compared: (Share, usize),
    /// Its candidates by the cosine, and by common neighbours. Half as many again come by paths of three edges.
    pub by_vector: Share,
    pub by_paths: Share,
    /// A hub gets one candidate by common neighbours for this many of its edges.
    pub edges_a_candidate: usize,
    /// Paths of two edges from all nodes together: at least the first, or the second for each end of an edge.
    pub two_edge_paths: (usize, usize),
    /// A path through a hub goes on to at most this many neighbours on either side of the source in the hub's list.
    pub hub_window: usize,
    /// Third edges that are followed from a node.
    pub third_edges: Share,
    /// Walks that estimate a node's closure, and neighbours that estimate how like them it is.
    pub wedges: Share,
    pub sampled_neighbours: Share,
    /// The neighbours of one end whose attributes the other is compared with, and their values together.
    pub compared_neighbours: (Share, usize),

    /// The next five limits hold from this many nodes on. Below, they grow with the cube root, up to the second times.
    pub large: (f64, f64),
    /// The newest edges of a node that paths follow.
    pub steps: f64,
    /// Targets that are remembered to go with each target.
    pub item_neighbours: f64,
    /// Similar sources whose targets are looked at.
    pub peers: f64,
    /// Candidates that each signal puts forward, and the least of them.
    pub candidates: (f64, usize),
    /// Targets that are compared with every question by inner products, and how many times more with edge types.
    pub compared: (f64, usize),
    /// The ages, as shares of the rows, at which an edge counts 1/e as latest, as recent and as lasting.
    pub spans: [f32; 3],
    /// The same in places of a source's own list, for its last few.
    pub last: f32,
    /// Targets this far apart in a source's history count half as near.
    pub near: f32,
    /// Bounds on a weight over the mean weight of its source.
    pub strengths: (f32, f32),
    /// A target's mean strength counts this many more edges of the usual one.
    pub usual_edges: f32,
    /// Counted as further sources of every target, so that one shared source is weak evidence.
    pub shrinkage: f32,
    /// Pairs of one source's targets that are looked at, for all sources together, and on each side of one at least.
    pub target_pairs: (usize, usize),
    /// The newest sources of a target that are followed, and the newest edges of a node whose ends are summed.
    pub newest: (usize, usize),
    /// Components of the edges, of the attributes and of the vectors.
    pub widths: [usize; 3],
    /// The share of its kind's mean that a code loses. Not all, or equal rows would leave only rounding errors.
    pub centring: f64,
    /// How far a score of ComplEx may lie under the question's best.
    pub complex_range: f32,
    /// The commonest types that are asked of a source without edges.
    pub cold_types: usize,
    /// Between two kinds, negative rows are returns if this share of them have a purchase. Above 1, none ever is.
    pub returns: f32,
}

/// The limits of [`Settings`] on one question, in a graph of some size.
#[derive(Clone, Copy)]
pub struct Budget {
    pub steps: usize,
    pub item_neighbours: usize,
    pub peers: usize,
    pub candidates: usize,
    pub compared: usize,
    pub questions: usize,
}

impl Settings {
    /// Those of a new ranker.
    pub const FITTED: Self = Self { hub_window: 1000, returns: 0.5, ..Self::FORMAT_1 };

    /// Files of format 1 hold no settings and mean these, so change a value in [`Self::FITTED`] alone.
    pub const FORMAT_1: Self = Self {
        near_compared: (Share(100_000_000, 300, 3000), 3000),
        by_vector: Share(1_000_000, 5, 20),
        by_paths: Share(1_000_000, 4, 200),
        edges_a_candidate: 4,
        two_edge_paths: (500_000_000, 32),
        hub_window: 1_000_000_000,
        third_edges: Share(100_000_000, 100, 100_000_000),
        wedges: Share(2_000_000, 8, 32),
        sampled_neighbours: Share(1_000_000, 4, 16),
        compared_neighbours: (Share(1_000_000, 2, 8), 256),
        large: (1e6, 6.0),
        steps: 24.0,
        item_neighbours: 24.0,
        peers: 8.0,
        candidates: (8.0, 10),
        compared: (2000.0, 4),
        spans: [0.02, 0.1, 0.3],
        last: 4.0,
        near: 8.0,
        strengths: (0.1, 2.0),
        usual_edges: 3.0,
        shrinkage: 2.0,
        target_pairs: (60_000_000, 8),
        newest: (2000, 1000),
        widths: [32, 48, 64],
        centring: 0.95,
        complex_range: 20.0,
        cold_types: 8,
        returns: 2.0,
    };

    pub fn budget(&self, nodes: usize) -> Budget {
        let scale = (self.large.0 / nodes.max(1) as f64).cbrt().min(self.large.1).max(1.0);
        let scaled = |least: f64| (least * scale) as usize;
        Budget {
            steps: scaled(self.steps),
            item_neighbours: scaled(self.item_neighbours),
            peers: scaled(self.peers),
            candidates: scaled(self.candidates.0).max(self.candidates.1),
            compared: scaled(self.compared.0 * scale),
            questions: (QUESTIONS.1 / scale) as usize,
        }
    }

    /// Whether saved ones can be worked with.
    pub fn are_sound(&self) -> bool {
        fn is_sound(value: &serde_json::Value) -> bool {
            let number = || value.as_f64().is_some_and(|number| number > 0.0 && number <= 1e9);
            value.as_array().map_or_else(number, |values| values.iter().all(is_sound))
        }
        serde_json::json!(self).as_object().is_some_and(|fields| fields.values().all(is_sound))
    }
}
