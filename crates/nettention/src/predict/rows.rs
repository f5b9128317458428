//! A predictor for a column of a table, and its file.

use std::path::Path;

use nettention_encoding::DecimalMark;
use nettention_events::{Observer, Watch};
use nettention_features::shards::Calendar;
use nettention_io::SavedLabels;
use nettention_predict::{Assessment, Options, RowShard, TargetKind};
use nettention_store::{Format, Stored};
use serde::{Deserialize, Serialize};

use super::{LabelledRows, PredictOptions, Prediction};
use crate::Error;
use crate::forecast::Leak;
use crate::target::{kind_of, target_of};

const FORMAT: Format = Format { kind: "row predictor", version: 1 };

/// Learns a column of a table from its known cells, and fills in the others. A dated row sees only what came before it.
///
/// ```
/// use nettention::{LabelledRows, PredictOptions, ReadOptions, RowSource};
///
/// # std::env::set_current_dir("../..")?;
/// let mut reading = ReadOptions::default();
/// reading.label = Some("payments.fraud".into());
/// let shop = RowSource::Paths(vec!["example/shop".into()]);
/// let payments = LabelledRows::read(&shop, &reading)?.expect("payments are no nodes");
/// let (_, found) = nettention::predict_rows(&payments, &PredictOptions::default().quick(true), None)?;
/// assert!(found.assessment.score.value > 0.7 && found.guessed.contains(&true));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the labels are too few or all alike, if an option names no column or row, or if the observer stops it.
pub fn predict_rows(
    rows: &LabelledRows,
    options: &PredictOptions,
    observer: Option<&dyn Observer>,
) -> Result<(RowPredictor, Prediction), Error> {
    let target = target_of(&rows.labels, options.kind.unwrap_or_else(|| kind_of(&rows.labels)), &[])?;
    let (view, asked) = (rows.opened.database.before(rows.cut_off), asked(rows, options)?);
    let (core, prediction) =
        nettention_predict::RowPredictor::fit(&view, rows.table, &target, &asked, &Watch::new(observer))?;
    let (&PredictOptions { quick, seed, .. }, decimal) = (options, rows.labels.decimal);
    Ok((RowPredictor { core, is_edge_list: rows.is_edge_list, decimal, quick, seed }, prediction))
}

fn asked(rows: &LabelledRows, options: &PredictOptions) -> Result<Options, Error> {
    Ok(options.about(&rows.labels.name, options.of.as_deref().map(|id| rows.find(id)).transpose()?))
}

/// What fills in the same column of tomorrow's tables, without training.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RowPredictor {
    pub(super) core: nettention_predict::RowPredictor,
    pub(super) is_edge_list: bool,
    decimal: Option<DecimalMark>,
    quick: bool,
    seed: u64,
}

impl RowPredictor {
    /// Fills in rows of [`LabelledRows::read_for`]. Of the `options`, it takes `why`, `of` and `allow_drift`.
    ///
    /// # Errors
    /// If a table or column that it reads is absent or has changed, or if the observer stops it.
    pub fn apply(
        &self,
        rows: &LabelledRows,
        options: &PredictOptions,
        observer: Option<&dyn Observer>,
    ) -> Result<Prediction, Error> {
        let target = target_of(&rows.labels, self.core.kind(), self.core.names())?;
        let view = rows.opened.database.before(rows.cut_off);
        Ok(self.core.apply(&view, &target, &asked(rows, options)?, &Watch::new(observer))?)
    }

    /// Lends the predictor at work on one shard's `rows`.
    #[doc(hidden)]
    pub fn on_shard<T>(
        &self,
        rows: &LabelledRows,
        calendar: Calendar,
        work: impl FnOnce(&RowShard) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let target = target_of(&rows.labels, self.core.kind(), self.core.names())?;
        let end =
            Some(calendar.latest).filter(|latest| latest.is_finite()).map_or(f64::INFINITY, f64::next_up);
        work(&RowShard::new(&self.core, &rows.opened.database.before(end), &target, calendar)?)
    }

    /// The learners and their recipe, without how the labels are read.
    #[doc(hidden)]
    pub fn core(&self) -> &nettention_predict::RowPredictor {
        &self.core
    }

    /// The name of the column that it learned.
    pub fn label(&self) -> &str {
        self.core.label().1
    }

    /// The names of its classes or tags; none for a number.
    pub fn names(&self) -> &[String] {
        self.core.names()
    }

    /// The options that would learn it again.
    pub fn options(&self) -> PredictOptions {
        PredictOptions::default().kind(self.core.kind()).quick(self.quick).seed(self.seed)
    }

    /// The score, the reasons and the warnings from when it learned.
    pub fn assessment(&self) -> &Assessment {
        self.core.assessment()
    }

    /// The columns that it leaves out.
    pub fn leaks(&self) -> &[Leak] {
        self.core.leaks()
    }

    pub(super) fn labels(&self) -> SavedLabels {
        let are_tags = self.core.kind() == TargetKind::Tags;
        SavedLabels {
            column: self.label().into(),
            names: self.names().into(),
            are_tags,
            decimal: self.decimal,
        }
    }

    /// Writes one safetensors file, whole or not at all.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(FORMAT.save(path.as_ref(), self)?)
    }

    /// Reads a file that any release saved. It is `None` for a file of another kind, such as a predictor of nodes.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, or comes from a later release.
    pub fn load(path: impl AsRef<Path>) -> Result<Option<Self>, Error> {
        match FORMAT.load(path.as_ref()) {
            Err(nettention_store::Error::Format { reason: crate::FormatError::Kind { .. }, .. }) => Ok(None),
            loaded => Ok(Some(loaded?)),
        }
    }

    /// The bytes of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.encode(self, &Stored::default())
    }

    /// Undoes [`Self::to_bytes`].
    ///
    /// # Errors
    /// If the bytes are of another kind, are damaged, or come from a later release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Ok(FORMAT.decode(bytes).map_err(|reason| Error::Model { path: None, reason })?.0)
    }
}
