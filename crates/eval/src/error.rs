/// Why vectors could not be scored.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// The labels do not match the rows.
    #[error("there are {labels} labels for {rows} vectors")]
    Labels { labels: usize, rows: usize },
    /// A model was given vectors of another width than it was fitted on.
    #[error("the vectors have {found} columns, but the classifier was fitted on {expected}")]
    Width { expected: usize, found: usize },
    /// A value is NaN or infinite.
    #[error("the vector in row {row} holds a value that is not finite")]
    NotFinite { row: usize },
    /// There is too little to learn from or to score.
    #[error("scoring needs at least {needed} {what}, but there are {found}")]
    TooFew { what: &'static str, needed: usize, found: usize },
    /// The labels look like names or measurements.
    #[error("the labels have {found} different values; a classifier takes at most {limit}")]
    TooManyClasses { found: usize, limit: usize },
    /// A number is out of range.
    #[error("{name} is {value}, but must be {range}")]
    Range { name: &'static str, value: f64, range: &'static str },
    /// A pair names a row that is not there.
    #[error("a pair names node {node}, but there are {rows} vectors")]
    Node { node: u32, rows: usize },
    /// Most nodes have no vector.
    #[error(
        "only {matched} of the graph's {nodes} nodes have a vector; there is none for the id {missing:?}"
    )]
    Unmatched { matched: usize, nodes: usize, missing: String },
    /// The graph has neither usable labels nor enough edges.
    #[error("nothing to score: {0}")]
    NothingToScore(String),
    /// The observer asked to stop.
    #[error(transparent)]
    Interrupted(#[from] nettention_events::Interrupted),
    /// The solver failed or stopped far from the optimum.
    #[error("{model} failed: {reason}")]
    Solver { model: &'static str, reason: String },
}

pub(crate) fn at_least(needed: usize, found: usize, what: &'static str) -> Result<(), Error> {
    if found < needed { Err(Error::TooFew { what, needed, found }) } else { Ok(()) }
}

pub(crate) fn one_label_a_row(labels: usize, rows: usize) -> Result<(), Error> {
    if labels == rows { Ok(()) } else { Err(Error::Labels { labels, rows }) }
}
