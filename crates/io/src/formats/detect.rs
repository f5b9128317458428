//! Telling a file's format.

use super::{dimacs, dl, gml, npy, pajek, unread, xml};
use crate::Result;
use crate::error::refuse;
use crate::input::Input;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Text,
    Json,
    GraphMl,
    Gexf,
    Gml,
    Pajek,
    Dimacs,
    Dl,
    Market,
    Mat,
    Npy,
    Npz,
    #[cfg(feature = "parquet")]
    Parquet,
    #[cfg(feature = "xlsx")]
    Xlsx,
}

/// The bytes in which a format of text must show itself, after its comments.
const START: usize = 1 << 16;

impl Format {
    /// By the first bytes where a format has a signature, and else by the extension.
    pub fn of(input: &Input) -> Result<Self> {
        let (bytes, extension) = (&*input.bytes, input.extension.as_str());
        let start = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(START)]).0;
        unread::check(input, &start)?;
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
            _ => Self::of_text(start.trim_start(), extension)?,
        })
    }

    fn of_text(start: &str, extension: &str) -> Result<Self> {
        let starts =
            |word: &str| start.get(..word.len()).is_some_and(|found| found.eq_ignore_ascii_case(word));
        let is_xml = ["<?xml", "<!--", "<!doctype", "<graphml", "<gexf", "<html", "<table ", "<rdf:rdf"]
            .into_iter()
            .any(starts);
        let opening = String::from_iter(start.chars().filter(|c| !c.is_whitespace()).take(2));
        Ok(match extension {
            _ if starts("%%MatrixMarket") || extension == "mtx" => Self::Market,
            _ if is_xml || matches!(extension, "graphml" | "gexf" | "xml") => {
                match xml::root(start).as_deref() {
                    Some("graphml") => Self::GraphMl,
                    Some("gexf") => Self::Gexf,
                    Some(root) => unread::refuse_xml(root)?,
                    // Its reader says what is wrong.
                    None if extension == "gexf" => Self::Gexf,
                    None => Self::GraphMl,
                }
            }
            _ if matches!(&*opening, "{\"" | "[{") => Self::Json,
            "json" | "jsonl" | "ndjson" | "cyjs" => Self::Json,
            _ if gml::starts(start) || extension == "gml" => Self::Gml,
            _ if pajek::starts(start) => Self::Pajek,
            _ if dimacs::starts(start) => Self::Dimacs,
            _ if dl::starts(start) => Self::Dl,
            _ => Self::Text,
        })
    }
}
