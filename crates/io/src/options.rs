//! The one list of the options that say how a graph is read.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use nettention_encoding::notes::{Choice, Note};
use nettention_encoding::{DateOrder, DecimalMark, Encoding, FitOptions, Table, TextEncoder};
use nettention_graph::{FieldKind, Repeats};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use crate::reading::Decisions;
use crate::{Layout, Reading, SavedLabels};

#[cfg(feature = "clap")]
const GUESSES: &str = "Reading, where a guess is wrong or unsafe";

/// Attribute tables, and decisions that replace the readers' guesses. The default guesses everything.
///
/// A column is named by its header, in any letter case, or by its position counted from 1. These are also the flags of
/// the command line, through the feature `clap`, and the keywords of Python, through serde.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ReadOptions {
    /// A table of attributes with one row per node; there may be several.
    #[cfg_attr(feature = "clap", arg(long, short, value_name = "FILE"))]
    pub nodes: Vec<PathBuf>,
    /// The table's key column, where that is not plain.
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN"))]
    pub id: Option<String>,
    /// A column to keep for scoring and out of training.
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN"))]
    pub label: Option<String>,
    /// A column, or a database's table, to leave out; there may be several.
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN|TABLE[.COLUMN]"))]
    pub ignore: Vec<String>,
    /// Read a column as numeric, categorical, text or date; there may be several.
    #[cfg_attr(feature = "clap", arg(long = "type", value_name = "COLUMN=KIND", value_parser = column_type))]
    #[serde(deserialize_with = "column_types")]
    pub types: Vec<(String, FieldKind)>,
    /// Leave out all that is dated at this time or later.
    #[cfg_attr(feature = "clap", arg(long, value_name = "DATE"))]
    pub at: Option<String>,
    /// The weight of a pair that several rows join; by default the largest.
    #[cfg_attr(feature = "clap", arg(long, value_name = "max|sum|count", value_parser = repeats))]
    pub repeats: Option<Repeats>,
    /// Keep the direction of edges; by default only if the file says so.
    #[cfg_attr(feature = "clap", arg(long, num_args = 0, default_missing_value = "true"))]
    pub directed: Option<bool>,
    /// The edge list's column of first nodes; in a database, a table or a TABLE.COLUMN of ids.
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN", help_heading = GUESSES))]
    pub source: Option<String>,
    /// The same for the second nodes.
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN", help_heading = GUESSES))]
    pub target: Option<String>,
    /// The edge list's column of weights.
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN", help_heading = GUESSES))]
    pub weight: Option<String>,
    /// Give every edge the weight 1.
    #[cfg_attr(feature = "clap", arg(long, conflicts_with = "weight", help_heading = GUESSES))]
    pub unweighted: bool,
    /// Read negative weights as foes: a relation of their own.
    #[cfg_attr(feature = "clap", arg(long, help_heading = GUESSES))]
    pub signed: bool,
    /// The edge list's column of types; or `file`, for each file's name; or `none`.
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN|file|none", help_heading = GUESSES))]
    pub edge_type: Option<String>,
    /// The edge list's column of times, or `none`; in a database, any number of TABLE.COLUMN or TABLE=none.
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN|none", help_heading = GUESSES))]
    #[serde(deserialize_with = "one_or_more")]
    pub time: Vec<String>,
    /// The key of a database's table; there may be several.
    #[cfg_attr(feature = "clap", arg(long, value_name = "TABLE.A[+B]", help_heading = GUESSES))]
    pub key: Vec<String>,
    /// The table whose ids a column holds, or a new name for ids without a table; there may be several.
    #[cfg_attr(feature = "clap", arg(long, value_name = "TABLE.A[+B]=TABLE|none", help_heading = GUESSES))]
    pub refer: Vec<String>,
    /// How a text file holds its edges.
    #[cfg_attr(feature = "clap", arg(long, value_name = "edges|adjacency-list|matrix", help_heading = GUESSES))]
    #[serde(deserialize_with = "parsed")]
    pub layout: Option<Layout>,
    /// The id of the first row of a matrix without names.
    #[cfg_attr(feature = "clap", arg(long, value_name = "0|1", value_parser = zero_or_one, help_heading = GUESSES))]
    pub count_from: Option<usize>,
    /// The encoding of text files without a byte-order mark, such as windows-1252; by default UTF-8.
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME", help_heading = GUESSES))]
    pub encoding: Option<String>,
    /// The character between cells; a space stands for any run of spaces and tabs.
    #[cfg_attr(feature = "clap", arg(long, value_name = "CHARACTER|tab|space|::", value_parser = separator, help_heading = GUESSES))]
    #[serde(deserialize_with = "named_separator")]
    pub separator: Option<u8>,
    /// The number of title rows to skip.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", help_heading = GUESSES))]
    pub skip_rows: Option<usize>,
    /// The decimal mark in numbers such as 1,234.
    #[cfg_attr(feature = "clap", arg(long, value_name = "point|comma", help_heading = GUESSES))]
    #[serde(deserialize_with = "parsed")]
    pub decimal: Option<DecimalMark>,
    /// The order in dates such as 03/04/2020.
    #[cfg_attr(feature = "clap", arg(long, value_name = "dmy|mdy", help_heading = GUESSES))]
    #[serde(deserialize_with = "parsed")]
    pub date_order: Option<DateOrder>,
    /// The sheet of a workbook.
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME", help_heading = GUESSES))]
    pub sheet: Option<String>,
    /// A folder that holds the wiki data set, which is otherwise downloaded.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FOLDER", help_heading = GUESSES))]
    pub data_dir: Option<PathBuf>,
    /// The first row holds column names.
    #[cfg_attr(feature = "clap", arg(long, num_args = 0, default_missing_value = "true", help_heading = GUESSES))]
    pub header: Option<bool>,
    /// Sources and targets are different things, even where their ids are equal.
    #[cfg_attr(feature = "clap", arg(long, num_args = 0, default_missing_value = "true", help_heading = GUESSES))]
    pub two_mode: Option<bool>,
    /// What a question is about: a database's table or column of ids, whose rows are then nodes, or a kind of node.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub entity: Option<String>,
    /// More attribute tables, which are in memory.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub tables: Vec<Table>,
    /// Keeps the cells of the tables in [`Loaded::table`](crate::Loaded::table), for showing them.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub keep_table: bool,
    /// Keeps each row of the edge lists, with its other columns, in [`Loaded::edge_rows`](crate::Loaded::edge_rows).
    #[cfg_attr(feature = "clap", arg(skip))]
    pub keep_edges: bool,
    /// What encodes each text column beside its words.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub text_model: Option<Arc<dyn TextEncoder>>,
    /// Encodes the attributes as for an earlier graph, instead of fitting a new encoding. Unseen values count as
    /// blank, other columns are ignored, and a missing column is refused.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub saved_encoding: Option<Encoding>,
    /// Reads the edges as for an earlier graph. Its direction, repeats and kinds of node overrule the options.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub saved_reading: Option<Reading>,
    /// Reads the labels as a predictor learned them.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub saved_labels: Option<SavedLabels>,
    /// What the labels are called, if not as their column is. Any column of this name is left out, as a copy.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub label_name: Option<String>,
    /// Whether the input is one part of a graph, so that the mix of its edge types says nothing.
    #[doc(hidden)]
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub is_part: bool,
    /// The edge type that the name or folder of such a part's file gives.
    #[doc(hidden)]
    #[cfg_attr(feature = "clap", arg(skip))]
    pub file_type: Option<String>,
}

impl ReadOptions {
    /// The [`separator`](Self::separator) that stands for `::`. It is ASCII's unit separator.
    pub const DOUBLE_COLON: u8 = nettention_table_formats::Options::DOUBLE_COLON;

    /// Only the options that say how a file is cut into cells, and how those spell numbers and dates.
    pub fn for_files(self) -> Self {
        let Self { encoding, separator, header, skip_rows, sheet, decimal, date_order, .. } = self;
        Self { encoding, separator, header, skip_rows, sheet, decimal, date_order, ..Self::default() }
    }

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

fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(from: D) -> Result<Option<T>, D::Error> {
    String::deserialize(from)?.parse().map(Some).map_err(D::Error::custom)
}

fn one_or_more<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    match serde_json::Value::deserialize(from)? {
        serde_json::Value::String(one) => Ok(vec![one]),
        more => Vec::deserialize(more).map_err(D::Error::custom),
    }
}

fn named_separator<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u8>, D::Error> {
    separator(&String::deserialize(from)?).map(Some).map_err(D::Error::custom)
}

fn column_types<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<(String, FieldKind)>, D::Error> {
    let typed = |(column, kind): (String, String)| Ok((column, field_kind(&kind).map_err(D::Error::custom)?));
    Vec::deserialize(from)?.into_iter().map(typed).collect()
}

#[cfg(feature = "clap")]
fn column_type(text: &str) -> Result<(String, FieldKind), &'static str> {
    let (column, kind) = text.rsplit_once('=').ok_or("expected COLUMN=KIND, such as zip=categorical")?;
    Ok((column.into(), field_kind(kind)?))
}

fn field_kind(text: &str) -> Result<FieldKind, &'static str> {
    match text.trim().to_lowercase().as_str() {
        "numeric" => Ok(FieldKind::Numeric),
        "categorical" => Ok(FieldKind::Categorical),
        "text" => Ok(FieldKind::Text),
        "date" => Ok(FieldKind::Date),
        _ => Err("the kinds are numeric, categorical, text and date"),
    }
}

#[cfg(feature = "clap")]
fn repeats(text: &str) -> Result<Repeats, &'static str> {
    serde_json::from_value(text.trim().to_lowercase().into()).map_err(|_| "expected max, sum or count")
}

#[cfg(feature = "clap")]
fn zero_or_one(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&first| first <= 1).ok_or("expected 0 or 1")
}

/// The value of `--separator`.
pub fn separator(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        b"space" => Ok(b' '),
        b"::" => Ok(ReadOptions::DOUBLE_COLON),
        b"comma" => Ok(b','),
        b"semicolon" => Ok(b';'),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err("expected one ASCII character other than a quote, or tab, space, comma, semicolon or ::"),
    }
}
