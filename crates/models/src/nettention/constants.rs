//! Every constant with which NETTENTION is fitted, but for the defaults in `settings.rs`.
//!
//! A count that starts "the most" bounds time or memory. The other values were tuned, unless a source is named. A model
//! holds those that `apply` needs, so a change here touches no saved model; it does raise `Method::revision`.

/// The paper's network, in both presets. The paper gives none of these.
pub mod network {
    /// The most fields. Attention is quadratic in them, so adjacent ones are joined past this count.
    pub const MAX_FIELDS: usize = 64;
    /// d_1 of Eq. 13, and h of Eq. 15.
    pub const FIELD_WIDTH: usize = 16;
    pub const HEADS: usize = 4;
    /// How much of a walk's mean survives one more node.
    pub const DECAY: f32 = 0.9;
    /// The length to which each group's gradient is clipped.
    pub const MAX_GRADIENT: f32 = 1.0;
    /// The bound on the critic's weights, and its rate under Adam.
    pub const CRITIC_CLIP: f32 = 0.05;
    pub const CRITIC_RATE: f32 = 1e-4;
}

/// The paper preset.
pub mod paper {
    /// The paper names SGD for its LSTMs alone, so its other weights take Adam at these rates.
    pub const ATTRIBUTE_RATE: f32 = 1e-3;
    pub const TABLE_RATE: f32 = 0.015;
    /// The nodes outside a batch in the sampled softmax of Eq. 5.
    pub const SAMPLED_NODES: usize = 128;
    /// Only the direction of a row of the table counts. A long row turns slowly, and so keeps its attributes.
    pub const START_LENGTH: f32 = 100.0;
    /// The untrained encoder's memory, and the weight of an input in its candidate. Training lengthens the memory.
    pub const DECAY: f32 = 0.6;
    pub const START_GAIN: f32 = 0.15;
    /// The same of the untrained decoder, and the factor of its output layer.
    pub const DECODER_DECAY: f32 = 0.5;
    pub const DECODER_GAIN: f32 = 0.3;
    pub const DECODER_SCALE: f32 = 5.0;
    /// The weight with which a walk stays, beside 1 for a mean edge: only a node without edges notices it.
    pub const STAY: f32 = 1e-12;
}

/// The tuned preset's network, and when its training stops.
pub mod tuned {
    /// The network is as wide as the vectors, within these bounds.
    pub const WIDTHS: std::ops::RangeInclusive<usize> = 64..=512;
    /// The weight of an input in the untrained LSTM's candidate.
    pub const START_GAIN: f32 = 0.3;
    /// Of the contrastive locality loss.
    pub const TEMPERATURE: f32 = 0.2;
    /// The weight of the attribute encoder's output, beside 1 for the projected attributes.
    pub const LEARNED_SHARE: f32 = 0.03;
    /// The most nodes whose mean centres that output.
    pub const TYPICAL_NODES: usize = 2048;
    /// The fewest steps between two validations; later ones are a quarter further apart each.
    pub const VALIDATE_EVERY: usize = 20;
    pub const MAX_STEPS: usize = 3000;
    /// A smaller gain in AUC does not pay for more steps.
    pub const MIN_GAIN: f32 = 0.001;
    /// The most nodes from which the parts' scales and their projection are learned.
    pub const SAMPLE: usize = 16_384;
}

pub mod own_code {
    /// The most training nodes among which attribute neighbours are sought.
    pub const ANCHORS: usize = 4096;
    /// The nearest anchors that join a node's code, and their weight together.
    pub const NEIGHBOURS: usize = 10;
    pub const NEIGHBOURS_WEIGHT: f32 = 2.0;
    /// With fewer anchors for each neighbour, the nearest are not near.
    pub const ANCHORS_PER_NEIGHBOUR: usize = 100;
}

pub mod metric {
    /// The most nodes that it is fitted on.
    pub const SAMPLE: usize = 50_000;
    /// The weight left to a direction that says nothing of the edges, as a share of the best one's.
    pub const FLOOR: f32 = 0.1;
}

pub mod structure {
    /// Coordinates beside useful attributes, and the most without them.
    pub const USUAL_COORDINATES: usize = 64;
    pub const MOST_COORDINATES: usize = 300;
    /// Orthogonalisations in the search for eigenvectors, and the products between two.
    pub const ITERATIONS: usize = 6;
    pub const POWER: usize = 4;
    /// Lifts the spectrum, so that the largest eigenvalues are the positive ones.
    pub const SHIFT: f32 = 0.25;
    /// Of the personalised PageRank that smooths the eigenvectors.
    pub const SMOOTHING_ROUNDS: usize = 8;
    pub const RESTART: f32 = 0.1;
    /// The eigenvector at this rank weighs half as much as the first.
    pub const HALF_RANK: f32 = 48.0;
    /// The most edges by which a model knows its graph, and the one in so many that must still be there.
    pub const PROBES: usize = 1000;
    pub const ONE_PROBE_IN: u8 = 3;
}

/// The degree, role and neighbour parts.
pub mod surroundings {
    /// In multiples of the mean strength: where the degree is cut off, and what is added to it.
    pub const MOST_DEGREE: f32 = 9.0;
    pub const PRIOR_DEGREE: f32 = 0.5;
    pub const ROLE_COLUMNS: usize = 20;
    /// The quantiles of the degree between which a node is shared.
    pub const BANDS: usize = 6;
    /// The commonest kinds of node each get a trait.
    pub const KINDS: usize = 8;
    /// The leading columns of the own code that a node shows, and the columns of the part.
    pub const NEIGHBOUR_RUN: usize = 32;
    pub const NEIGHBOUR_COLUMNS: usize = 32;
    /// In standard deviations, so that a few extreme nodes do not take the leading columns.
    pub const CLIP: f32 = 3.0;
    /// A feature that varies less is not magnified.
    pub const LEAST_SPREAD: f32 = 0.02;
    /// A component's spread counts as this share of the first one's more, which keeps the faintest faint.
    pub const FLOOR: f32 = 0.05;
    /// The role's and the neighbours' weight as a share of the other parts' length, at some affinities of linked
    /// nodes' own codes. It is linear between them.
    pub const BY_AFFINITY: [(f32, f32); 3] = [(0.03, 0.7), (0.06, 0.15), (0.25, 0.0)];
    /// A bound on that share, by the affinity under the metric. Where only a few directions of the attributes follow
    /// the edges, large parts would still cost link AUC.
    pub const BY_LINEAR_AFFINITY: [(f32, f32); 2] = [(0.03, 0.7), (0.045, 0.25)];
    pub const WITHOUT_ATTRIBUTES: f32 = 0.5;
    pub const AMONG_RANDOM_EDGES: f32 = 0.25;
}

/// The map from attributes to the vectors of nodes with few edges.
pub mod placement {
    /// The most nodes to learn from, to validate on and to move towards.
    pub const NODES: usize = 100_000;
    pub const VALIDATION_NODES: usize = 500;
    pub const ANCHORS: usize = 4096;
    /// With fewer nodes to learn from, a guess would be noise.
    pub const FEWEST_NODES: usize = 200;
    pub const HIDDEN: usize = 128;
    /// The interaction layer is far wider than a row has cells, and would drown them at full weight.
    pub const INTERACTION_FACTOR: f32 = 0.3;
    pub const BATCH: usize = 256;
    pub const RATE: f32 = 3e-3;
    /// The share of a row's words that a step sees.
    pub const KEPT: f32 = 0.5;
    pub const VALIDATE_EVERY: usize = 25;
    pub const MAX_STEPS: usize = 600;
    /// It stops after so many steps without this gain in the validation nodes' mean cosine.
    pub const PATIENCE: usize = 150;
    pub const MIN_GAIN: f64 = 0.003;
    /// How far a node without edges moves to its guess and then to the anchors, beside 1 for its own vector.
    pub const GUESS_PULL: f32 = 1.5;
    pub const ANCHOR_PULL: f32 = 0.7;
    /// Of the softmax over the cosines with the anchors.
    pub const TEMPERATURE: f32 = 0.05;
    /// The edges of mean weight at which both pulls have faded to nothing.
    pub const FADE: f32 = 3.0;
}

/// The map from structure coordinates to the vectors of nodes without attributes.
pub mod filling {
    /// The most nodes that its ridge regression reads, and that one's penalty.
    pub const SAMPLE: usize = 50_000;
    pub const RIDGE: f32 = 1.0;
    /// How far a node moves, beside 1 for its own vector.
    pub const WEIGHT: f32 = 0.3;
}

/// The validation edges, and what is read from them.
pub mod validation {
    /// Their share, and the most.
    pub const SHARE: f64 = 0.1;
    pub const MAX_HELD_OUT: usize = 2000;
    /// With fewer edges, a tenth of them would decide by chance.
    pub const MIN_EDGES: usize = 200;
    /// Non-edges cost no training data, so more are drawn than edges.
    pub const NON_EDGES_PER_EDGE: usize = 2;
    /// A smaller affinity does not matter.
    pub const LEAST_AFFINITY: f32 = 0.03;
    /// The most edges on which the own codes' affinity is measured.
    pub const AFFINITY_EDGES: usize = 20_000;
    /// Combinations of fields are sought if the structure shows this much more affinity than the attributes explain.
    pub const UNEXPLAINED: f32 = 0.1;
}

/// The search for the depth and the parts' weights.
pub mod search {
    /// The candidates.
    pub const DEPTHS: [usize; 5] = [2, 4, 6, 8, 10];
    pub const GRID: [f32; 12] = [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.85, 1.0, 1.25, 1.5];
    /// What serves most graphs: the depth, and the attribute, structure and degree weights beside the walk code's 1.
    pub const USUAL: (usize, f32, f32, f32) = (10, 0.7, 0.3, 0.15);
    /// The AUC that a squared weight must earn; the attributes' counts from its usual value.
    pub const ATTRIBUTE_PENALTY: f32 = 0.03;
    pub const STRUCTURE_PENALTY: f32 = 0.008;
    pub const DEGREE_PENALTY: f32 = 0.01;
    /// The AUC that one more round must earn.
    pub const ROUND_PENALTY: f32 = 0.0001;
    /// The attribute and structure weights without a network, where only the edges show a pattern and where nothing does.
    pub const UNRELATED_ATTRIBUTES: (f32, f32) = (0.25, 1.0);
    pub const RANDOM_EDGES: (f32, f32) = (1.0, 0.2);
    /// A larger graph is watched through the validation pairs' nodes and a few neighbours of each.
    pub const WATCHED_NODES: usize = 50_000;
    pub const WATCHED_NEIGHBOURS: usize = 4;
}

/// The search for combinations of fields.
pub mod pretraining {
    /// The most edges to train on, and to validate on.
    pub const EDGES: usize = 200_000;
    pub const VALIDATION_EDGES: usize = 1000;
    /// The share of nodes that it never trains on, so that learning nodes by heart shows no gain.
    pub const UNSEEN: f64 = 0.1;
    pub const BATCH: usize = 128;
    pub const RATE: f32 = 3e-3;
    pub const VALIDATE_EVERY: usize = 50;
    pub const MAX_STEPS: usize = 3000;
    /// Steps without a gain after which it ends: on a plateau, as may follow a first find, and while memorising.
    pub const PATIENCE: [usize; 2] = [800, 150];
    /// The affinity that it must gain over the linear map, and then over its own best.
    pub const MARGIN: f32 = 0.08;
    pub const MIN_GAIN: f64 = 0.005;
    /// A loss this far under chance has left its flat start.
    pub const MEMORISED: f32 = 0.7;
    /// The weight left to the linear map beside what was found.
    pub const PROJECTED_SHARE: f32 = 0.2;
}
