//! Telling a file's format.

use nettention_table_formats::{self as tables, Input, refuse_xml};

use crate::{Result, dimacs, dl, gml, npy, pajek, xml};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Table(tables::Format),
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
}

impl Format {
    /// By the first bytes where a format has a signature, and else by the extension.
    pub fn of(input: &Input) -> Result<Self> {
        let (bytes, extension, start) = (&*input.bytes, input.extension.as_str(), input.start());
        let (table, start) = (tables::Format::of(input)?, start.trim_start());
        let starts =
            |word: &str| start.get(..word.len()).is_some_and(|found| found.eq_ignore_ascii_case(word));
        let is_xml = ["<?xml", "<!--", "<!doctype", "<graphml", "<gexf", "<html", "<table ", "<rdf:rdf"]
            .into_iter()
            .any(starts);
        Ok(match extension {
            _ if !matches!(table, tables::Format::Text | tables::Format::Json) => Self::Table(table),
            _ if input.is_zip_with(".npy") || extension == "npz" => Self::Npz,
            _ if bytes.starts_with(npy::MAGIC) || extension == "npy" => Self::Npy,
            _ if bytes.starts_with(b"MATLAB ") && !input.is_text() || extension == "mat" => Self::Mat,
            _ if starts("%%MatrixMarket") || extension == "mtx" => Self::Market,
            _ if is_xml || matches!(extension, "graphml" | "gexf" | "xml") => {
                match xml::root(start).as_deref() {
                    Some("graphml") => Self::GraphMl,
                    Some("gexf") => Self::Gexf,
                    Some(root) => refuse_xml(root)?,
                    // Its reader says what is wrong.
                    None if extension == "gexf" => Self::Gexf,
                    None => Self::GraphMl,
                }
            }
            _ if table == tables::Format::Json => Self::Table(table),
            _ if gml::starts(start) || extension == "gml" => Self::Gml,
            _ if pajek::starts(start) => Self::Pajek,
            _ if dimacs::starts(start) => Self::Dimacs,
            _ if dl::starts(start) => Self::Dl,
            _ => Self::Table(table),
        })
    }
}
