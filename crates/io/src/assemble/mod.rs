//! Ids, edges, joins and labels, to a graph. It opens no file, and guesses no role.

mod assembly;
mod attributes;
mod edges;
mod join;
mod stated;
mod text_edges;
mod weights;

pub(crate) use assembly::Assembly;
pub(crate) use edges::add_table;
pub(crate) use stated::add_graph;
pub(crate) use text_edges::add_text;
