use std::path::PathBuf;
use std::sync::Arc;

use nettention_encoding::notes::{Choice, Note};
use nettention_encoding::{DateOrder, DecimalMark, Encoding, FitOptions, Table, TextEncoder};
use nettention_graph::{FieldKind, Repeats};

use crate::reading::Decisions;
use crate::{Layout, Reading};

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
    /// What encodes each text column beside its words.
    pub text_model: Option<Arc<dyn TextEncoder>>,
    /// The edge list's column of first nodes.
    pub source: Option<String>,
    /// The edge list's column of second nodes.
    pub target: Option<String>,
    /// The edge list's column of weights.
    pub weight: Option<String>,
    /// Gives every edge the weight 1.
    pub unweighted: bool,
    /// Lets weights be negative. Such edges are a relation of their own, and no ties.
    pub signed: bool,
    /// Whether edges have a direction. By default only if the file says so.
    pub directed: Option<bool>,
    /// Whether sources and targets are different things, even where their ids are equal.
    pub two_mode: Option<bool>,
    /// The edge list's column of types; or `none`; or `file`, for the name of each file.
    pub edge_type: Option<String>,
    /// The edge list's column of times, or `none`.
    pub time: Option<String>,
    /// The weight of a pair of nodes that several rows join. By default the largest.
    pub repeats: Option<Repeats>,
    /// How delimited text holds its edges.
    pub layout: Option<Layout>,
    /// The id of the first row of a matrix without names: 0 or 1.
    pub count_from: Option<usize>,
    /// The encoding of text files without a byte-order mark, such as `windows-1252`. The default is UTF-8.
    pub encoding: Option<String>,
    /// The ASCII character between cells. A space stands for any run of spaces and tabs, and
    /// [`Self::DOUBLE_COLON`] for `::`.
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
    /// Reads the edges as for an earlier graph. Its direction, repeats and kinds of node overrule the options.
    pub saved_reading: Option<Reading>,
}

impl ReadOptions {
    /// The [`separator`](Self::separator) that stands for `::`. It is ASCII's unit separator.
    pub const DOUBLE_COLON: u8 = 0x1f;

    /// Whether the graph is for a saved file that holds no decisions.
    pub(crate) fn wants_plain_view(&self) -> bool {
        self.saved_reading.as_ref().is_some_and(|reading| reading.0.is_none())
    }

    pub(crate) fn saved_decisions(&self) -> Option<&Decisions> {
        self.saved_reading.as_ref()?.0.as_ref()
    }

    /// The options with the decisions of the saved reading, and a warning for each that it overrules.
    pub(crate) fn settled(&self) -> (Self, Vec<Note>) {
        let mut settled = self.clone();
        if let Some(saved) = self.saved_decisions() {
            (settled.directed, settled.repeats) = (Some(saved.directed), Some(saved.repeats));
            settled.two_mode =
                if saved.kinds.is_empty() { Some(false) } else { saved.end_kinds.as_ref().map(|_| true) };
            settled.signed |= saved.signed;
            settled.unweighted |= saved.unweighted && self.weight.is_none();
            settled.layout = self.layout.or(saved.layout);
            settled.count_from = self.count_from.or(saved.count_from);
        } else if self.wants_plain_view() {
            (settled.directed, settled.repeats) = (Some(false), Some(Repeats::Max));
            (settled.two_mode, settled.signed) = (self.two_mode.filter(|two_mode| !two_mode), false);
        }
        let overruled = [
            self.directed
                .filter(|_| self.directed != settled.directed)
                .map(|on| Choice::Switch("directed", on)),
            self.two_mode
                .filter(|_| self.two_mode != settled.two_mode)
                .map(|on| Choice::Switch("two_mode", on)),
            self.repeats.filter(|_| self.repeats != settled.repeats).map(|_| Choice::Any("repeats")),
            (self.signed && !settled.signed).then_some(Choice::Switch("signed", true)),
        ];
        let warn = |choice| {
            Note::warning("edges are read as they were for the model").advise([choice], "has no effect")
        };
        (settled, overruled.into_iter().flatten().map(warn).collect())
    }

    /// The part that concerns the encoding of columns.
    pub(crate) fn fit_options(&self) -> FitOptions {
        let mut options = FitOptions::default();
        options.types.clone_from(&self.types);
        options.text_model.clone_from(&self.text_model);
        (options.decimal, options.date_order) = (self.decimal, self.date_order);
        options
    }
}
