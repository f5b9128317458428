//! Telling a table's format.

use crate::{Input, Result, unread};

/// A format of tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Delimited text, and whatever shows no other format.
    Text,
    /// Records, columns or one of pandas' layouts.
    Json,
    /// Parquet.
    #[cfg(feature = "parquet")]
    Parquet,
    /// An Excel workbook.
    #[cfg(feature = "xlsx")]
    Xlsx,
}

impl Format {
    /// By the first bytes where a format has a signature, and else by the extension.
    ///
    /// # Errors
    /// If it is a known format that has no reader.
    pub fn of(input: &Input) -> Result<Self> {
        let (bytes, extension, start) = (&*input.bytes, input.extension.as_str(), input.start());
        unread::check(input, &start)?;
        let opening = String::from_iter(start.chars().filter(|c| !c.is_whitespace()).take(2));
        Ok(match extension {
            _ if bytes.starts_with(b"PAR1\x15") || extension == "parquet" => {
                #[cfg(not(feature = "parquet"))]
                nettention_events::refuse!("this build has no Parquet reader; turn on the feature `parquet`");
                #[cfg(feature = "parquet")]
                Self::Parquet
            }
            _ if input.is_zip_with("xl/workbook") || extension == "xlsx" && !input.is_text() => {
                #[cfg(not(feature = "xlsx"))]
                nettention_events::refuse!("this build has no workbook reader; turn on the feature `xlsx`");
                #[cfg(feature = "xlsx")]
                Self::Xlsx
            }
            _ if input.is_zip_with("") && !input.is_zip_with(".npy") && extension != "npz" => {
                nettention_events::refuse!("this is a zip archive; unpack it and name the file inside")
            }
            _ if matches!(&*opening, "{\"" | "[{") => Self::Json,
            "json" | "jsonl" | "ndjson" | "cyjs" => Self::Json,
            _ => Self::Text,
        })
    }
}
