use nettention_graph::Repeats;
use nettention_table::DecimalMark;

/// Decisions that replace the readers' guesses. The default guesses everything.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// How text and tables are read.
    pub table: nettention_table_formats::Options,
    /// The attribute that holds the nodes' ids.
    pub id: Option<String>,
    /// An attribute that must not be taken for the ids.
    pub label: Option<String>,
    /// Arrays beside the pairs that become columns of the edges.
    pub edge_arrays: Vec<String>,
    /// Whether the caller names the ends in a table of edges.
    pub names_ends: bool,
    /// Whether weights will be left out.
    pub unweighted: bool,
    /// Whether edges will have a direction.
    pub directed: Option<bool>,
    /// Whether the rows and the columns of a matrix are different things.
    pub two_mode: Option<bool>,
    /// What will become of repeated pairs.
    pub repeats: Option<Repeats>,
    /// The id of the first row of a matrix without names: 0 or 1.
    pub count_from: Option<usize>,
    /// What `1,234` means in a matrix in text.
    pub decimal: Option<DecimalMark>,
}
