//! Which kinds of node are worth grouping. A kind is a position in the graph's names of kinds.

use std::cmp::Reverse;

use nettention_database::Database;
use nettention_graph::Graph;

use crate::words::{ACTORS, plural};

/// The kind that acts: the first of [`lasting_kinds`]. `None` for a graph without kinds.
pub fn acting_kind(graph: &Graph, database: Option<&Database>) -> Option<usize> {
    lasting_kinds(graph, database).first().copied()
}

/// The kinds that are not the events of a `database`, as orders are: tables with their own dates that refer to others.
///
/// The one that acts comes first: one that is called customers, users or the like, or else the one that most edges
/// leave. References lead from what is done to who does it, so in a database it is the one that most edges reach.
pub fn lasting_kinds(graph: &Graph, database: Option<&Database>) -> Vec<usize> {
    let names = graph.kinds().map_or(&[][..], |kinds| kinds.names());
    let actor = |kind: usize| {
        ACTORS.iter().position(|word| plural(&names[kind]).to_lowercase().ends_with(&plural(word)))
    };
    let is_event = |kind: usize| {
        database.and_then(|database| database.named(&names[kind])).is_some_and(|rows| {
            let is_other =
                |table: usize| database.is_some_and(|all| all.tables()[table].name() != rows.name());
            rows.time_column().is_some() && rows.references().iter().any(|link| is_other(link.table))
        })
    };
    let mut ends = vec![0_usize; names.len()];
    for edge in graph.rows().take_while(|_| !names.is_empty()) {
        ends[graph.kind(if database.is_some() { edge.target } else { edge.source })] += 1;
    }
    let mut kinds = Vec::from_iter(0..names.len());
    if !kinds.iter().all(|&kind| is_event(kind)) {
        kinds.retain(|&kind| actor(kind).is_some() || !is_event(kind));
    }
    kinds.sort_by_key(|&kind| (actor(kind).unwrap_or(usize::MAX), Reverse(ends[kind])));
    kinds
}
