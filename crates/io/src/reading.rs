//! How a graph was read, so that later files can be read alike.

use std::str::FromStr;

use nettention_database::Schema;
use nettention_encoding::fold;
use nettention_graph::{Graph, Repeats};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::{listed, refuse, shown};

/// How delimited text holds its edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Layout {
    /// One edge a row.
    Edges,
    /// A node and all its neighbours a row, in cells of their own or in one cell.
    AdjacencyList,
    /// One row for each source and one column for each target.
    Matrix,
}

impl FromStr for Layout {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match &*fold(name) {
            "edges" => Ok(Self::Edges),
            "adjacency-list" | "adjacency_list" => Ok(Self::AdjacencyList),
            "matrix" => Ok(Self::Matrix),
            _ => refuse!("{} is not one of edges, adjacency-list, matrix", shown(name)),
        }
    }
}

/// The columns that edges were read from. Each is a header, or a position from 1 where there is no header.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EdgeColumnNames {
    /// The first nodes.
    pub source: Option<String>,
    /// The second nodes.
    pub target: Option<String>,
    /// The weights.
    pub weight: Option<String>,
    /// The times.
    pub time: Option<String>,
    /// The edge types.
    #[serde(rename = "type")]
    pub edge_type: Option<String>,
}

/// The decisions of one reading that a model depends on. It can be saved with serde.
///
/// The default stands for a saved file that holds no decisions. It gets the plain view: undirected ties between one
/// kind of node.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading(pub(crate) Option<Decisions>);

impl Reading {
    /// What a graph itself shows.
    pub(crate) fn of(graph: &Graph) -> Self {
        Self(Some(Decisions::of(graph)))
    }

    /// Refuses edges that are mostly of types which were not read before. `counts` has the edges of each type.
    ///
    /// # Errors
    /// The error names the known and the unknown types.
    pub fn check_types<'a>(&self, counts: impl IntoIterator<Item = (&'a str, usize)>) -> Result<(), Error> {
        let Some(known) = self.0.as_ref().map(|saved| &saved.types).filter(|types| !types.is_empty()) else {
            return Ok(());
        };
        let (old, new): (Vec<_>, Vec<_>) =
            counts.into_iter().partition(|(name, _)| known.iter().any(|known| known == name));
        let [old_edges, new_edges] = [&old, &new].map(|types| types.iter().map(|pair| pair.1).sum::<usize>());
        if new_edges <= old_edges {
            return Ok(());
        }
        let (new, known) = (listed(new.iter().map(|pair| pair.0)), listed(known));
        refuse!(
            "{new_edges} of {} edges are of types that the model has not seen: {new}; it knows {known}",
            old_edges + new_edges
        )
    }

    /// The schema of the database that was read, if one was.
    pub fn schema(&self) -> Option<&Schema> {
        Some(&self.0.as_ref()?.database.as_ref()?.schema)
    }

    /// Whether it is the default.
    pub fn is_plain(&self) -> bool {
        self.0.is_none()
    }
}

/// The tables of a graph that came from a database.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedDatabase {
    pub schema: Schema,
    /// Those whose rows are nodes.
    pub entities: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Decisions {
    pub directed: bool,
    pub signed: bool,
    pub unweighted: bool,
    /// Whether a weight of 0 is the lowest rating or amount.
    pub keeps_zeros: bool,
    #[serde(default)]
    pub zero_places: u8,
    #[serde(default)]
    pub unrated: Option<i16>,
    /// Whether a column marked the rows that are no edges.
    #[serde(default)]
    pub has_marks: bool,
    pub repeats: Repeats,
    pub layout: Option<Layout>,
    pub count_from: Option<usize>,
    pub columns: EdgeColumnNames,
    /// Whether `columns` are headers, and not positions.
    pub has_header: bool,
    pub has_types: bool,
    /// Their names, which the first formats did not keep.
    #[serde(default)]
    pub types: Vec<String>,
    pub has_times: bool,
    /// Whether each file was an edge type.
    pub has_file_types: bool,
    /// The kinds of node; none where there is one.
    pub kinds: Vec<String>,
    /// The kinds of all sources and of all targets, if there are such.
    pub end_kinds: Option<[String; 2]>,
    /// Whether ids are `KIND:ID`.
    pub is_prefixed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub database: Option<SavedDatabase>,
}

impl Decisions {
    pub fn of(graph: &Graph) -> Self {
        Self {
            directed: graph.is_directed(),
            signed: graph.is_signed(),
            repeats: graph.repeats(),
            has_types: !graph.edge_types().is_empty(),
            has_times: graph.has_times(),
            kinds: graph.kinds().map(|kinds| kinds.names().to_vec()).unwrap_or_default(),
            types: graph.edge_types().into_iter().map(String::from).collect(),
            is_prefixed: graph.kinds().is_some_and(|kinds| kinds.is_prefixed()),
            ..Self::default()
        }
    }
}
