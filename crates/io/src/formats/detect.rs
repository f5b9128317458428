//! Telling a file's format.

use super::npy;
use crate::Result;
use crate::error::refuse;
use crate::input::Input;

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
