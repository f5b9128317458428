#![doc = include_str!("../README.md")]

mod adjacency;
mod arrays;
mod attributes;
mod content;
mod detect;
mod dimacs;
mod dl;
mod elements;
mod gexf;
mod gml;
mod graphml;
mod grid;
mod json;
mod linqs;
mod market;
mod mat;
mod matrix;
mod modes;
mod neighbours;
mod node_link;
mod npy;
mod npz;
mod numbers;
mod options;
mod pairs;
mod pajek;
mod scipy;
mod vectors;
mod words;
mod xml;

pub use content::{Content, Naming, StatedGraph};
use detect::Format;
pub use nettention_events::InputError as Error;
use nettention_events::refuse;
pub use nettention_table_formats::Input;
use nettention_table_formats::{self as tables, Clues, StatedTable};
pub use npz::write_graph;
pub use options::Options;
pub use vectors::{VectorFormat, read_vectors, write_vectors};
// For a caller that has told which layout a text or a folder has.
#[doc(hidden)]
pub use {
    grid::Grid,
    linqs::{files as linqs_files, read as read_linqs},
    neighbours::{adjacency_list, two_rows},
};

type Result<T> = std::result::Result<T, Error>;

/// The name of a graph's own attribute matrix.
pub const ATTRIBUTES: &str = "attributes";

/// The name of a graph file's format, and what the file holds.
///
/// # Errors
/// If the file is damaged, has a format that is not read, or is past the limits.
pub fn read<'a>(
    input: &'a Input,
    clues: &dyn Clues,
    options: &Options,
) -> Result<(&'static str, Content<'a>)> {
    let text = || input.text(&options.table);
    let from_arrays = |arrays| matrix::graph(arrays, options);
    let format = Format::of(input)?;
    if matches!(format, Format::GraphMl | Format::Gexf | Format::Gml) {
        // The shortest attribute is a few bytes of text, and takes some thirty when it is read.
        tables::limits::check_parsed(8 * input.bytes.len() as u64, input)?;
    }
    Ok(match format {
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
        Format::Table(tables::Format::Json) => ("JSON", json::graph(input, clues, options)?),
        #[cfg(feature = "parquet")]
        Format::Table(tables::Format::Parquet) => {
            ("Parquet", Content::Table(tables::read_input(input, clues, &options.table)?))
        }
        #[cfg(feature = "xlsx")]
        Format::Table(tables::Format::Xlsx) => {
            let (csv, note) = tables::xlsx::pairs(input, &options.table)?;
            (
                "workbook",
                Content::Text { text: csv.into(), separator: Some(b','), notes: Vec::from_iter(note) },
            )
        }
        Format::Table(_) => {
            ("edge list", Content::Text { text: text()?, separator: None, notes: Vec::new() })
        }
    })
}

/// The format of a file that holds a table and nothing else. Its first bytes are enough.
///
/// # Errors
/// If it is a known format that has no reader.
pub fn table_format(start: &Input) -> Result<Option<tables::Format>> {
    Ok(if let Format::Table(format) = Format::of(start)? { Some(format) } else { None })
}

/// The attributes of nodes: a table, or a matrix.
///
/// # Errors
/// As for [`read`], and if the format holds only graphs.
pub fn node_table(input: &Input, clues: &dyn Clues, options: &tables::Options) -> Result<StatedTable> {
    match Format::of(input)? {
        Format::Table(_) => tables::read_input(input, clues, options),
        Format::Market => matrix::node_table(market::arrays(&input.text(options)?)?),
        Format::Mat => matrix::node_table(mat::arrays(&input.bytes)?),
        Format::Npy => matrix::node_table(npy::arrays(&input.bytes)?),
        Format::Npz => matrix::node_table(npz::arrays(&input.bytes)?),
        _ => refuse!("this format is read as a graph, not as a table"),
    }
}
