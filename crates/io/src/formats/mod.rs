//! Telling a file's format, and handing it to its reader.

pub(crate) mod arrays;
mod graphml;
mod json;
mod linqs;
mod lists;
mod market;
mod mat;
pub(crate) mod matrix;
pub(crate) mod npy;
pub(crate) mod npz;
pub(crate) mod numbers;
#[cfg(feature = "parquet")]
pub(crate) mod parquet;
#[cfg(feature = "xlsx")]
mod xlsx;

use std::path::Path;

use nettention_graph::Ids;

use crate::draft::Draft;
use crate::error::refuse;
use crate::input::Input;
use crate::sheet::Sheet;
use crate::{Loaded, ReadOptions, Result, text};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Text,
    Json,
    GraphMl,
    Market,
    Mat,
    Npy,
    Npz,
    #[cfg(feature = "parquet")]
    Parquet,
    #[cfg(feature = "xlsx")]
    Xlsx,
}

/// The starts and extensions of formats that have no reader, with their names.
const UNREAD: [(&[u8], &str, &str); 14] = [
    (b"\xd0\xcf\x11\xe0", "", "an old or locked Excel workbook"),
    (b"\x89HDF", "h5", "HDF5"),
    (b"ARROW1", "feather", "an Arrow file"),
    (b"SQLite format", "sqlite", "an SQLite database"),
    (b"\xfd7zXZ", "xz", "packed with xz"),
    (b"BZh91AY", "bz2", "packed with bzip2"),
    (b"\x28\xb5\x2f\xfd", "zst", "packed with zstd"),
    (b"\x80\x04\x95", "pkl", "a Python pickle"),
    (b"*Vertices", "", "a Pajek file"),
    (b"graph [", "gml", "GML"),
    (b"digraph ", "dot", "a Graphviz file"),
    (b"<gexf", "gexf", "GEXF"),
    (b"%PDF-", "ods", "a document"),
    (b"\x1f\x8b", "tar", "an archive"),
];

impl Format {
    /// By the first bytes where a format has a signature, and else by the extension.
    pub fn of(input: &Input) -> Result<Self> {
        let (bytes, extension) = (&*input.bytes, input.extension.as_str());
        let start = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start();
        let starts =
            |word: &[u8]| start.get(..word.len()).is_some_and(|found| found.eq_ignore_ascii_case(word));
        let is_unread =
            |known: &&(&[u8], &str, &str)| starts(known.0) || !extension.is_empty() && extension == known.1;
        if let Some((.., name)) = UNREAD.iter().find(is_unread) {
            refuse!("this is {name}, which is not read; save it as CSV, Parquet, xlsx or GraphML");
        }
        let is_zip = bytes.starts_with(b"PK\x03\x04");
        let holds = |name: &str| memchr::memmem::rfind(bytes, name.as_bytes()).is_some();
        Ok(match extension {
            _ if bytes.starts_with(b"PAR1\x15") || extension == "parquet" => {
                #[cfg(not(feature = "parquet"))]
                refuse!("this build has no Parquet reader; turn on the feature `parquet`");
                #[cfg(feature = "parquet")]
                Self::Parquet
            }
            _ if is_zip && extension != "xlsx" && holds(".npy") => Self::Npz,
            _ if is_zip && holds("xl/workbook") || extension == "xlsx" && !input.is_text() => {
                #[cfg(not(feature = "xlsx"))]
                refuse!("this build has no workbook reader; turn on the feature `xlsx`");
                #[cfg(feature = "xlsx")]
                Self::Xlsx
            }
            "npz" => Self::Npz,
            _ if is_zip => refuse!("this is a zip archive; unpack it and name the file inside"),
            _ if bytes.starts_with(npy::MAGIC) || extension == "npy" => Self::Npy,
            _ if bytes.starts_with(b"MATLAB ") && !input.is_text() || extension == "mat" => Self::Mat,
            _ if starts(b"%%MatrixMarket") || extension == "mtx" => Self::Market,
            _ if starts(b"<?xml") || starts(b"<graphml") || matches!(extension, "graphml" | "xml") => {
                Self::GraphMl
            }
            _ if starts(b"{\"") || starts(b"[{") || matches!(extension, "json" | "jsonl" | "ndjson") => {
                Self::Json
            }
            _ => Self::Text,
        })
    }
}

/// Reads a graph from a file or a LINQS folder, with the attribute tables that `options` name.
pub fn read(path: &Path, options: &ReadOptions) -> Result<Loaded> {
    let draft = match linqs::files(path)? {
        Some(files) => linqs::read(path, files, options)?,
        None => Draft { files: vec![path.into()], ..draft(&Input::open(path)?, options)? },
    };
    draft.finish(options)
}

/// Like [`read`], for the content of a file called `name`.
pub fn read_bytes(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Loaded> {
    draft(&Input::new(name, bytes.into())?, options)?.finish(options)
}

fn draft(input: &Input, options: &ReadOptions) -> Result<Draft> {
    let mut draft = Draft::new("edge list", &input.name);
    fill(input, options, &mut draft).map_err(|error| error.within(&input.name))?;
    Ok(draft)
}

fn fill(input: &Input, options: &ReadOptions, draft: &mut Draft) -> Result<()> {
    let outcome;
    (draft.format, outcome) = match Format::of(input)? {
        Format::Text => ("edge list", text::edges(&input.text(options)?, options, draft)),
        Format::GraphMl => ("GraphML", graphml::read(&input.text(options)?, options, draft)),
        Format::Market => ("Matrix Market", market::graph(&input.text(options)?, options, draft)),
        Format::Mat => ("MATLAB", matrix::graph(mat::arrays(&input.bytes)?, options, draft)),
        Format::Npy => ("NumPy", matrix::graph(npy::arrays(&input.bytes)?, options, draft)),
        Format::Npz => ("NumPy", matrix::graph(npz::arrays(&input.bytes)?, options, draft)),
        #[cfg(feature = "parquet")]
        Format::Parquet => {
            ("Parquet", crate::edges::from_table(&parquet::sheet(input)?.table, options, draft))
        }
        #[cfg(feature = "xlsx")]
        Format::Xlsx => ("workbook", xlsx::edges(input, options, draft)),
        Format::Json => refuse!("JSON is read as attributes, with --nodes; save the edges as CSV or GraphML"),
    };
    outcome
}

/// An attribute table. The `ids` of the graph help to tell a header from data.
pub(crate) fn read_sheet(path: &Path, ids: &Ids, options: &ReadOptions) -> Result<Sheet> {
    let input = Input::open(path)?;
    sheet(&input, ids, options).map_err(|error| error.within(&input.name))
}

fn sheet(input: &Input, ids: &Ids, options: &ReadOptions) -> Result<Sheet> {
    match Format::of(input)? {
        Format::Text => text::sheet(&input.name, &input.text(options)?, ids, options),
        Format::Json => json::sheet(input, &input.text(options)?, ids),
        Format::Market => matrix::sheet(input, market::arrays(&input.text(options)?)?),
        Format::Mat => matrix::sheet(input, mat::arrays(&input.bytes)?),
        Format::Npy => matrix::sheet(input, npy::arrays(&input.bytes)?),
        Format::Npz => matrix::sheet(input, npz::arrays(&input.bytes)?),
        #[cfg(feature = "parquet")]
        Format::Parquet => parquet::sheet(input),
        #[cfg(feature = "xlsx")]
        Format::Xlsx => xlsx::sheet(input, ids, options),
        Format::GraphMl => refuse!("XML is read as a graph, not as a table"),
    }
}

/// Runs another crate's decoder, some of which panic on damaged bytes.
#[cfg(any(feature = "parquet", feature = "xlsx"))]
fn guarded<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(decode));
    outcome.unwrap_or_else(|_| Err(crate::Error::damaged("its decoder gave up")))
}
