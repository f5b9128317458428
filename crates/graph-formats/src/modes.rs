//! The two kinds of node of a two-mode network: the rows and the columns of its matrix.

use nettention_events::{refuse, shown};

use super::content::StatedGraph;
use crate::Result;

/// Gives a graph without nodes its rows, and then its columns.
pub(super) fn name_two_modes<S: AsRef<str>>(
    graph: &mut StatedGraph,
    rows: impl IntoIterator<Item = S>,
    columns: impl IntoIterator<Item = S>,
) -> Result<()> {
    let rows = rows.into_iter().map(|id| ("row", id));
    for ((kind, id), node) in rows.chain(columns.into_iter().map(|id| ("column", id))).zip(0..) {
        if graph.node_of_kind(kind, id.as_ref())? != node {
            refuse!("two {kind}s are called {}", shown(id.as_ref()));
        }
    }
    Ok(())
}
