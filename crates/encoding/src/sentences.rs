//! Text columns as the vectors of a pretrained encoder.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::panic::RefUnwindSafe;

use nettention_graph::Sparse;
use nettention_table::SparseRows;
use serde::{Deserialize, Serialize};

use crate::{Column, Error, FitOptions};

/// Why a [`TextEncoder`] could not work.
pub type EncoderFailure = Box<dyn std::error::Error + Send + Sync>;

/// Turns texts into vectors. The crate `nettention-text` has one.
pub trait TextEncoder: Debug + Send + Sync + RefUnwindSafe {
    /// What tells it from others.
    fn identity(&self) -> Result<EncoderIdentity, EncoderFailure>;
    /// A row of unit length for each text, one after the other, as they were for the encoding that recorded `fitted`.
    fn encode(&self, texts: &[&str], fitted: &EncoderIdentity) -> Result<Vec<f32>, EncoderFailure>;
}

/// What an [`Encoding`](crate::Encoding) records of its text encoder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EncoderIdentity {
    /// What a user would call it.
    pub name: String,
    /// The hash of its weights.
    pub sha256: String,
    /// The width of its vectors.
    pub width: usize,
    /// What else its vectors depend on, such as the pooling, by name. Encodings of version 2 recorded none.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub settings: BTreeMap<String, String>,
}

impl EncoderIdentity {
    /// From its parts.
    pub fn new(
        name: impl Into<String>,
        sha256: impl Into<String>,
        width: usize,
        settings: BTreeMap<String, String>,
    ) -> Self {
        Self { name: name.into(), sha256: sha256.into(), width, settings }
    }

    /// The vectors of a column's cells; none for a blank one.
    pub(crate) fn encode(&self, column: &Column, options: &FitOptions) -> Result<Sparse, Error> {
        let refusal = |problem: String| Error::OtherEncoder { wanted: Box::new(self.clone()), problem };
        let encoder = options.text_model.as_ref().ok_or_else(|| refusal("none was given".into()))?;
        let found = encoder.identity().map_err(|reason| refusal(reason.to_string()))?;
        if (&found.sha256, found.width) != (&self.sha256, self.width) {
            return Err(refusal(format!("the weights of {} here have {:.12}", found.name, found.sha256)));
        }
        for (name, was) in &self.settings {
            if let Some(is) = found.settings.get(name).filter(|&is| is != was) {
                return Err(refusal(format!(
                    "its {name} was {was:?}, and that of {} here is {is:?}",
                    found.name
                )));
            }
        }
        let cells = Vec::from_iter((0..column.rows()).map(|row| column.cell(row)));
        let texts = Vec::from_iter(cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty()));
        let vectors = encoder.encode(&texts, self).map_err(Error::encoder)?;
        let (mut rows, mut vectors) =
            (SparseRows::with_capacity(cells.len(), vectors.len()), vectors.chunks(self.width));
        for cell in &cells {
            let vector = if cell.trim().is_empty() { None } else { vectors.next() };
            vector.into_iter().flatten().enumerate().for_each(|(at, &value)| rows.push(at, value));
            rows.end_row();
        }
        Ok(rows.finish(self.width))
    }
}
