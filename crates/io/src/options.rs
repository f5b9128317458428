use std::path::PathBuf;

use nettention_encoding::{DateOrder, DecimalMark, Encoding, FitOptions, Table};
use nettention_graph::FieldKind;

/// Attribute tables, and decisions that replace the readers' guesses. The default guesses everything.
///
/// A column is named by its header, in any letter case, or by its position counted from 1.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Attribute tables, each with one row per node.
    pub nodes: Vec<PathBuf>,
    /// More attribute tables, which are in memory.
    pub tables: Vec<Table>,
    /// Keeps the cells of the tables in [`Loaded::table`](crate::Loaded::table), for showing them.
    pub keep_table: bool,
    /// The key column of the tables.
    pub id: Option<String>,
    /// A column that becomes the labels, and no attribute.
    pub label: Option<String>,
    /// Columns to leave out.
    pub ignore: Vec<String>,
    /// The types of columns.
    pub types: Vec<(String, FieldKind)>,
    /// The edge list's column of first nodes.
    pub source: Option<String>,
    /// The edge list's column of second nodes.
    pub target: Option<String>,
    /// The edge list's column of weights.
    pub weight: Option<String>,
    /// Gives every edge the weight 1.
    pub unweighted: bool,
    /// The encoding of text files without a byte-order mark, such as `windows-1252`. The default is UTF-8.
    pub encoding: Option<String>,
    /// The ASCII character between cells. A space stands for any run of spaces and tabs.
    pub separator: Option<u8>,
    /// Whether the first row holds column names.
    pub header: Option<bool>,
    /// The number of lines above the table.
    pub skip_rows: Option<usize>,
    /// What `1,234` and `1.234` mean.
    pub decimal: Option<DecimalMark>,
    /// What `01/02/2024` means.
    pub date_order: Option<DateOrder>,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
    /// A folder that holds the data sets that are otherwise downloaded.
    pub data_dir: Option<PathBuf>,
    /// Encodes the attributes as for an earlier graph, instead of fitting a new encoding. Unseen values count as
    /// blank, other columns are ignored, and a missing column is refused.
    pub saved_encoding: Option<Encoding>,
}

impl ReadOptions {
    /// The part that concerns the encoding of columns.
    pub(crate) fn fit_options(&self) -> FitOptions {
        let mut options = FitOptions::default();
        options.types.clone_from(&self.types);
        (options.decimal, options.date_order) = (self.decimal, self.date_order);
        options
    }
}
