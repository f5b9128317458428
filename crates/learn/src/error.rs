/// Why labels cannot be learned or guessed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// An input does not have one row for each node.
    #[error("there are {rows} {what} for {nodes} nodes")]
    Rows { what: &'static str, rows: usize, nodes: usize },
    /// A vector or a label is NaN or infinite.
    #[error("the {what} of node {node} is not finite")]
    NotFinite { what: &'static str, node: usize },
    /// A label is no position among the names.
    #[error("node {node} has the label {label}, but only {names} labels have names")]
    UnnamedLabel { node: usize, label: u32, names: usize },
    /// The other labels are numbers, or numbers were asked for.
    #[error("the label {column:?} is read as a number, but {value:?} is none; mend or empty that cell")]
    NotANumber { column: String, value: String },
    /// No score could be trusted.
    #[error("only {found} nodes have a label, and at least {least} are needed to learn and check anything")]
    TooFewLabels { found: usize, least: usize },
    /// There is nothing to tell apart.
    #[error("every known label is {value:?}, so there is nothing to learn; label some nodes that differ")]
    Constant { value: String },
    /// The column is more likely a name or a number.
    #[error("there are {found} different labels, and the limit is {limit}")]
    TooManyLabels { found: usize, limit: usize },
    /// The probabilities alone would not fit in memory.
    #[error("{nodes} nodes with {labels} different labels need more than the limit of {limit} probabilities")]
    TooManyProbabilities { nodes: usize, labels: usize, limit: usize },
    /// A linear probe was given a number to learn.
    #[error("the linear probe learns classes or tags, not numbers")]
    NumberForProbe,
    /// A saved predictor was given other inputs than it learned from.
    #[error("the predictor learned from {0}")]
    Unlike(String),
    /// A column that mattered to a saved predictor has changed.
    #[error("the answers rest on the column {column:?}, which now {drift}")]
    Drifted { column: String, drift: crate::Drift },
    /// A column to trust is none of the data's.
    #[error("there is no column {0:?} to trust")]
    NothingToTrust(String),
    /// The parts of a saved predictor do not fit each other.
    #[error("the parts of the predictor do not fit each other")]
    Damaged,
    /// The linear model or a measure refused its input.
    #[error(transparent)]
    Eval(#[from] nettention_eval::Error),
    /// Columns could not be reduced.
    #[error(transparent)]
    Eigen(#[from] nettention_tensor::linalg::EigenError),
    /// The observer asked to stop.
    #[error("interrupted")]
    Interrupted,
}

impl From<nettention_events::Interrupted> for Error {
    fn from(_: nettention_events::Interrupted) -> Self {
        Self::Interrupted
    }
}

impl Error {
    /// Checks that an input has a row for each node.
    pub fn unless_one_a_node(what: &'static str, rows: usize, nodes: usize) -> Result<(), Self> {
        if rows == nodes { Ok(()) } else { Err(Self::Rows { what, rows, nodes }) }
    }
}
