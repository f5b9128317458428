//! Ids, edges, joins and labels, to a graph. It opens no file, and knows no format but rows of text.

mod assembly;
mod attributes;
mod cells;
mod damaged_ids;
mod edge_rows;
mod edge_types;
mod edges;
mod finish;
mod join;
mod keys;
mod kinds;
mod labels;
mod numbering;
mod stacking;
mod stated;
mod text_edges;
mod values;
mod weights;

pub(crate) use assembly::Assembly;
pub(crate) use edge_rows::EdgeRowsBuilder;
pub(crate) use edges::add_table;
pub(crate) use keys::{given_ids, key_and_prefix};
pub(crate) use stated::add_graph;
pub(crate) use text_edges::add_text;
pub(crate) use weights::checked_weight;
