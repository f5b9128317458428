//! The formats that vectors are written in.

use std::path::Path;

use nettention_events::{refuse, shown};
use nettention_graph::Ids;

use crate::{Error, Result, npz};

/// A format that vectors are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum VectorFormat {
    /// `.csv`: a header `id,0,1,...`, then one row per node.
    Csv,
    /// `.tsv`: the same with tabs.
    Tsv,
    /// `.parquet`: the same columns.
    #[cfg(feature = "parquet")]
    Parquet,
    /// `.npz`: the arrays `ids` and `vectors`.
    Npz,
    /// `.txt`, `.vec`, `.emb` or `.w2v`: the text format of word2vec.
    Word2Vec,
}

impl VectorFormat {
    /// The format that the extension names.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "csv" => Ok(Self::Csv),
            "tsv" => Ok(Self::Tsv),
            #[cfg(feature = "parquet")]
            "parquet" => Ok(Self::Parquet),
            "npz" => Ok(Self::Npz),
            "txt" | "vec" | "emb" | "w2v" | "word2vec" => Ok(Self::Word2Vec),
            _ => {
                let parquet = if cfg!(feature = "parquet") { " .parquet," } else { "" };
                let problem = format!(
                    "the extension sets the format: .csv, .tsv,{parquet} .npz, or .txt for word2vec text"
                );
                Err(Error::new(problem).within(path.display()))
            }
        }
    }

    /// Refuses ids that the format cannot hold, before the work of making their vectors.
    pub fn check_ids(self, ids: &Ids) -> Result<()> {
        let first = |is_bad: fn(char) -> bool| ids.iter().find(|id| id.is_empty() || id.contains(is_bad));
        match self {
            Self::Npz => npz::check_texts(ids.iter()),
            Self::Word2Vec if let Some(id) = first(|c| c.is_whitespace() || c.is_control()) => {
                refuse!(
                    "word2vec text cannot hold the id {}, since spaces separate its cells; write .csv or .npz",
                    shown(id)
                )
            }
            Self::Csv | Self::Tsv if let Some(id) = first(|c| c == '\0') => {
                refuse!("delimited text cannot hold the id {}; write .parquet", shown(id))
            }
            _ => Ok(()),
        }
    }
}
