//! A model by name, which is loaded when it is first needed.

use std::collections::HashMap;
use std::fmt;
use std::panic::RefUnwindSafe;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use ndarray::{Array2, aview1};
use nettention_encoding::{EncoderFailure, EncoderIdentity, TextEncoder};
use nettention_events::{Observer, Watch};

use crate::Error;
use crate::cache::{self, Cache, Key};
use crate::encoder::Encoder;
use crate::recipe::Frame;
use crate::source::Source;

/// Texts in one file of the cache, and so the most that an interruption loses.
const KEPT_TOGETHER: usize = 8192;
const TOLD_EVERY: usize = 512;

/// A sentence-transformers model. Its clones share the loaded weights.
#[derive(Clone)]
pub struct TextModel {
    name: PathBuf,
    may_download: bool,
    cache: Option<PathBuf>,
    observer: Option<Arc<dyn Observer + Send>>,
    encoder: Arc<OnceLock<Encoder>>,
}

impl TextModel {
    /// The model in a folder, or else the one of that name on Hugging Face: `OWNER/NAME` or `OWNER/NAME@REVISION`.
    /// Nothing is read or downloaded yet.
    pub fn new(name_or_folder: impl Into<PathBuf>) -> Self {
        let usual = || Some(nettention_system::cache_folder()?.join("nettention/texts"));
        let cache = nettention_system::path_variable("NETTENTION_TEXT_CACHE").or_else(usual);
        Self {
            name: name_or_folder.into(),
            may_download: true,
            cache,
            observer: None,
            encoder: Arc::default(),
        }
    }

    /// The same, but only if it is on this machine already.
    pub fn offline(self) -> Self {
        Self { may_download: false, ..self }
    }

    /// The same with its results kept in this folder, or nowhere.
    pub fn cache(self, folder: Option<PathBuf>) -> Self {
        Self { cache: folder, ..self }
    }

    /// The same with an observer, which hears of progress and may stop the work.
    pub fn watched(self, observer: Arc<dyn Observer + Send>) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// A row of unit length for each text. It depends on no other text, and not on the number of threads.
    ///
    /// # Errors
    /// If the model cannot be found or downloaded, is damaged, or is of a kind that this crate does not compute.
    pub fn vectors(&self, texts: &[&str]) -> Result<Array2<f32>, Error> {
        self.vectors_in(&self.encoder()?.recipe.frame, texts)
    }

    fn watch(&self) -> Watch<'_> {
        Watch::new(self.observer.as_deref().map(|observer| observer as _))
    }

    fn vectors_in(&self, frame: &Frame, texts: &[&str]) -> Result<Array2<f32>, Error> {
        let encoder = self.encoder()?;
        let (fingerprint, width) = (&*encoder.fingerprint(frame), encoder.width());
        let cache = self.cache.as_deref().map(|folder| Cache { folder, fingerprint, width });
        let (mut vectors, mut wanted) =
            (Array2::zeros((texts.len(), width)), HashMap::<Key, Vec<usize>>::new());
        texts
            .iter()
            .enumerate()
            .for_each(|(row, text)| wanted.entry(cache::key(text)).or_default().push(row));
        let mut fill = |rows: &[usize], vector: &[f32]| {
            rows.iter().for_each(|&row| vectors.row_mut(row).assign(&aview1(vector)))
        };
        cache.iter().for_each(|cache| cache.take(&mut wanted, |rows, vector| fill(&rows, vector)));

        let mut missing = Vec::from_iter(wanted);
        // Long texts first, so that the time left is never more than it seems.
        missing.sort_unstable_by_key(|(_, rows)| (std::cmp::Reverse(texts[rows[0]].len()), rows[0]));
        for (done, group) in (0..).step_by(KEPT_TOGETHER).zip(missing.chunks(KEPT_TOGETHER)) {
            let mut found = Vec::new();
            for (done, some) in (done..).step_by(TOLD_EVERY).zip(group.chunks(TOLD_EVERY)) {
                self.watch().reach("encoding texts", done, missing.len())?;
                found.extend(
                    encoder.encode(&Vec::from_iter(some.iter().map(|(_, rows)| texts[rows[0]])), frame)?,
                );
            }
            group.iter().zip(found.chunks_exact(width)).for_each(|((_, rows), vector)| fill(rows, vector));
            if let Some(cache) = &cache {
                cache.add(&Vec::from_iter(group.iter().map(|(key, _)| *key)), &found);
                cache::trim(cache.folder, cache::MOST_BYTES);
            }
        }
        Ok(vectors)
    }

    fn encoder(&self) -> Result<&Encoder, Error> {
        if let Some(encoder) = self.encoder.get() {
            return Ok(encoder);
        }
        let loaded = Encoder::load(&Source::of(&self.name, self.may_download)?, &self.watch())?;
        Ok(self.encoder.get_or_init(|| loaded))
    }
}

// A panic leaves it loaded or not, and never in between.
impl RefUnwindSafe for TextModel {}

impl fmt::Debug for TextModel {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("TextModel").field(&self.name).finish()
    }
}

impl TextEncoder for TextModel {
    fn identity(&self) -> Result<EncoderIdentity, EncoderFailure> {
        let encoder = self.encoder()?;
        Ok(EncoderIdentity::new(&encoder.name, &encoder.weights_sha256, encoder.width(), encoder.settings()?))
    }

    fn encode(&self, texts: &[&str], fitted: &EncoderIdentity) -> Result<Vec<f32>, EncoderFailure> {
        let recipe = &self.encoder()?.recipe;
        let frame = if fitted.settings.is_empty() { &recipe.bare_frame } else { &recipe.frame };
        Ok(self.vectors_in(frame, texts)?.into_raw_vec_and_offset().0)
    }
}
