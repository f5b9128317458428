//! The constants of fitting, by learner. Those that move a score were chosen on the known labels of the tasks in
//! `docs/results.md`, on seeds from 100 up; the others bound time and memory. Nothing that was saved depends on them.

pub mod linear {
    /// The inverse penalty of the papers' protocol, for rows of about unit length.
    pub const C: f64 = 10.0;
    /// More labels than this are thinned.
    pub const MOST_ROWS: usize = 50_000;
}

pub mod boosting {
    /// The trees learn the commonest classes or tags alone, since each costs a tree a round.
    pub const MOST_BOOSTED: usize = 24;
    /// The most labels that train a forest, and that validate it.
    pub const MOST_ROWS: usize = 100_000;
    pub const MOST_VALIDATED: usize = 10_000;
    /// The shares of the rows and of the columns that each tree sees.
    pub const ROW_SHARE: f32 = 0.7;
    pub const COLUMN_SHARE: f32 = 0.16;
    /// The least that a leaf may hold, in typical rows.
    pub const SMALLEST_LEAF: f32 = 10.0;
    /// A tree sees at least about this many columns.
    pub const FEWEST_COLUMNS: f32 = 12.0;
    /// The penalty on a leaf's value, in typical rows.
    pub const PENALTY: f32 = 20.0;
    /// From so many rows on, a tree is worth growing on several threads.
    pub const PARALLEL_ROWS: usize = 10_000;
    /// Boosting ends when rounds whose rates add up to this have brought nothing.
    pub const PATIENCE: f32 = 1.2;
}

pub mod network {
    /// Adam's rate and weight decay, and the dropout after each round.
    pub const RATE: f32 = 0.015;
    pub const DECAY: f32 = 0.001;
    pub const DROPOUT: f32 = 0.15;
    /// Without it the network learns each node's label by heart from its vector, before it finds any rule.
    pub const INPUT_DROPOUT: f32 = 0.25;
    /// The share of the training labels that each step hides and learns.
    pub const HIDDEN_SHARE: f32 = 0.3;
    /// The weight of the past in the running mean of the weights, which is what is validated and kept.
    pub const MEMORY: f32 = 0.85;
    /// The most labels that one sampled batch learns, and that validate it.
    pub const MOST_CENTRES: usize = 384;
    pub const MOST_VALIDATED: usize = 2000;
    /// The most steps, those between validations, and those without a gain: on the whole graph, and on samples.
    pub const WHOLE_STEPS: (usize, usize, usize) = (250, 5, 25);
    pub const SAMPLED_STEPS: (usize, usize, usize) = (600, 40, 120);
    /// The neighbours that a node of a sampled batch keeps, over all relations.
    pub const FAN_OUT: usize = 10;
}

pub mod blend {
    /// The most outputs of all the labels that a blend is fitted to.
    pub const MOST_VALUES: usize = 100_000;
    /// The weights that are tried are multiples of one over this: for up to three learners, and for more.
    pub const PARTS: [usize; 2] = [10, 4];
    /// Before any label is seen, the first learner alone is `e` to this power times as likely as any blend without it.
    pub const LEANING: f64 = 3.0;
    /// How far the logarithm of a slope is expected to lie from 0.
    pub const SLOPE_SPREAD: f64 = 0.7;
}

pub mod intervals {
    /// The share of the truths that lie beyond each end.
    pub const TAIL: f64 = 0.1;
    /// Errors often grow with the guess, so guesses are cut into bands of at least this many.
    pub const BAND: usize = 150;
    pub const MOST_BANDS: usize = 10;
}

pub mod labels {
    /// One in so many of a fold's labels validates the learners, and does not train them.
    pub const VALIDATE_EVERY: usize = 6;
    /// Labels have a long tail where the 99th centile of their sizes is this many times the median. For a log-normal
    /// that is a spread of 1.3, past which a few labels would decide all of a squared error.
    pub const LONG_TAIL: f64 = 20.0;
}
