//! Bytes to tables, arrays and stated graphs, one file for each format. It gives no column a role.

mod adjacency;
pub(crate) mod arrays;
mod attributes;
mod content;
mod detect;
mod dimacs;
mod dl;
mod elements;
mod gexf;
mod gml;
mod graphml;
#[cfg(any(feature = "parquet", feature = "xlsx"))]
mod guard;
mod json;
pub(crate) mod linqs;
pub(crate) mod lists;
mod market;
mod mat;
pub(crate) mod matrix;
mod modes;
pub(crate) mod npy;
pub(crate) mod npz;
pub(crate) mod numbers;
mod pairs;
mod pajek;
#[cfg(feature = "parquet")]
pub(crate) mod parquet;
mod scipy;
pub(crate) mod text;
mod unread;
mod words;
#[cfg(feature = "xlsx")]
mod xlsx;
mod xml;

pub(crate) use content::{Content, Naming, StatedGraph};
pub(crate) use detect::Format;
use nettention_graph::Ids;

use crate::error::refuse;
use crate::input::Input;
use crate::named_table::NamedTable;
use crate::{ReadOptions, Result};

/// The name of a graph file's format, and what the file holds.
pub(crate) fn graph<'a>(input: &'a Input, options: &ReadOptions) -> Result<(&'static str, Content<'a>)> {
    let (name, text) = (&input.name, || input.text(options));
    let from_arrays = |arrays| matrix::graph(name, arrays, options);
    Ok(match Format::of(input)? {
        Format::Text => ("edge list", Content::Text { text: text()?, separator: None, notes: Vec::new() }),
        Format::GraphMl => ("GraphML", Content::Graph(graphml::read(input, options)?)),
        Format::Gexf => ("GEXF", Content::Graph(gexf::read(input, options)?)),
        Format::Gml => ("GML", Content::Graph(gml::read(input, options)?)),
        Format::Pajek => ("Pajek", Content::Graph(pajek::read(input, options)?)),
        Format::Dimacs => ("DIMACS", Content::Graph(dimacs::read(input, options)?)),
        Format::Dl => ("UCINET DL", Content::Graph(dl::read(input, options)?)),
        Format::Market => ("Matrix Market", Content::Graph(market::graph(&text()?, options)?)),
        Format::Mat => ("MATLAB", from_arrays(mat::arrays(&input.bytes)?)?),
        Format::Npy => ("NumPy", from_arrays(npy::arrays(&input.bytes)?)?),
        Format::Npz => ("NumPy", from_arrays(npz::arrays(&input.bytes)?)?),
        #[cfg(feature = "parquet")]
        Format::Parquet => ("Parquet", Content::Table(parquet::edges(input, options)?)),
        #[cfg(feature = "xlsx")]
        Format::Xlsx => ("workbook", xlsx::edges(input, options)?),
        Format::Json => ("JSON", json::graph(input, options)?),
    })
}

/// An attribute table. The `ids` of the graph help to tell a header from data.
pub(crate) fn node_table(input: &Input, ids: &Ids, options: &ReadOptions) -> Result<NamedTable> {
    match Format::of(input)? {
        Format::Text => text::node_table(&input.name, &input.text(options)?, ids, options),
        Format::Json => json::node_table(input, ids, options),
        Format::Market => matrix::node_table(input, market::arrays(&input.text(options)?)?),
        Format::Mat => matrix::node_table(input, mat::arrays(&input.bytes)?),
        Format::Npy => matrix::node_table(input, npy::arrays(&input.bytes)?),
        Format::Npz => matrix::node_table(input, npz::arrays(&input.bytes)?),
        #[cfg(feature = "parquet")]
        Format::Parquet => parquet::node_table(input, ids, options),
        #[cfg(feature = "xlsx")]
        Format::Xlsx => xlsx::node_table(input, ids, options),
        Format::GraphMl | Format::Gexf | Format::Gml | Format::Pajek | Format::Dimacs | Format::Dl => {
            refuse!("this format is read as a graph, not as a table")
        }
    }
}
