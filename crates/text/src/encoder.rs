//! A loaded model: texts to tokens to vectors.

use std::collections::BTreeMap;
use std::path::PathBuf;

use ndarray::{Array1, ArrayView2, Axis, s};
use nettention_events::Watch;
use rayon::prelude::*;
use sha2::{Digest, Sha256};
use tokenizers::{EncodeOptions, Override, Tokenizer, TruncationParams};

use crate::Error;
use crate::bert::{Bert, spans};
use crate::recipe::{Frame, Pooling, Recipe};
use crate::source::Source;
use crate::weights::{WEIGHTS, Weights, hexadecimal};

/// Enough to use each weight often, and few enough for the activations to stay in the processor's cache.
const BATCH_TOKENS: usize = 256;
/// A text is cut to this many bytes a token before it is tokenised, so that a huge cell costs no time.
const BYTES_A_TOKEN: usize = 100;
/// Its tokens tell tokenizers apart, where their files also differ by who saved them. Saved files hold their hash.
const PROBE: &str = "The Café's 12 [MASK] STRAẞE, 東京 Москва!";

pub(crate) struct Encoder {
    pub name: String,
    pub weights_sha256: String,
    /// A hash of its files.
    fingerprint: String,
    pub recipe: Recipe,
    tokenizer: Tokenizer,
    tokenizer_file: PathBuf,
    bert: Bert,
}

impl Encoder {
    pub fn load(source: &Source, watch: &Watch) -> Result<Self, Error> {
        let recipe = Recipe::read(source, watch)?;
        let read = |file| {
            let path = source.file(file, watch)?;
            let bytes = std::fs::read(&path).map_err(|reason| Error::file(&path, reason))?;
            Ok::<_, Error>((path, bytes))
        };
        let ((tokenizer_file, tokenizer), (path, weights)) = (read("tokenizer.json")?, read(WEIGHTS)?);
        let weights_sha256 = hexadecimal(&Sha256::digest(&weights));
        let all = Sha256::new().chain_update(format!("{weights_sha256}{recipe:?}")).chain_update(&tokenizer);
        Ok(Self {
            name: source.name(),
            fingerprint: hexadecimal(&all.finalize()[..12]),
            weights_sha256,
            tokenizer: tokenizers::from_bytes(&tokenizer)
                .map_err(|why| Error::damaged(&tokenizer_file, why))?,
            tokenizer_file,
            bert: Bert::load(&Weights::new(&weights, &path)?, &recipe.sizes)?,
            recipe,
        })
    }

    pub fn width(&self) -> usize {
        self.recipe.sizes.hidden_size
    }

    /// A hash of all that the vectors in this frame depend on.
    pub fn fingerprint(&self, frame: &Frame) -> String {
        hexadecimal(&Sha256::digest(format!("{}{frame:?}", self.fingerprint))[..12])
    }

    /// What else than the weights decides a text's vector, in words for a message. Saved files hold them.
    pub fn settings(&self) -> Result<BTreeMap<String, String>, Error> {
        let Recipe { sizes, frame, pools_prompt, lower_case, pooling, .. } = &self.recipe;
        let pooling = match pooling {
            Pooling::Mean => "mean",
            Pooling::First => "CLS",
            Pooling::Largest => "max",
        };
        let without = if *pools_prompt || frame.prompt.is_empty() { "" } else { " without the prompt" };
        let probe =
            self.tokens(PROBE, &Frame { prompt: String::new(), most_tokens: sizes.max_position_embeddings })?;
        let probe = Vec::from_iter(probe.into_iter().flat_map(u32::to_le_bytes));
        let settings = [
            ("pooling", format!("{pooling}{without}")),
            ("prompt", frame.prompt.clone()),
            ("length", frame.most_tokens.to_string()),
            ("lower case", lower_case.to_string()),
            ("tokenizer", hexadecimal(&Sha256::digest(probe)[..6])),
            ("layers", sizes.num_hidden_layers.to_string()),
            ("heads", sizes.num_attention_heads.to_string()),
            ("epsilon", sizes.layer_norm_eps.to_string()),
        ];
        Ok(settings.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }

    /// A unit row for each text.
    pub fn encode(&self, texts: &[&str], frame: &Frame) -> Result<Vec<f32>, Error> {
        let tokens = texts.par_iter().map(|text| self.tokens(text, frame)).collect::<Result<Vec<_>, _>>()?;
        // The prompt alone ends in a closing token, which is not among those that start a text.
        let is_pooled = self.recipe.pools_prompt || frame.prompt.is_empty();
        let skipped = if is_pooled { 0 } else { self.tokens("", frame)?.len() - 1 };
        let (mut batches, mut held) = (Vec::<Vec<&[u32]>>::new(), 0);
        for text in &tokens {
            held += text.len();
            match batches.last_mut().filter(|_| held <= BATCH_TOKENS) {
                Some(batch) => batch.push(text),
                None => {
                    batches.push(vec![text]);
                    held = text.len();
                }
            }
        }
        Ok(batches
            .par_iter()
            .with_max_len(1)
            .map(|batch| self.pooled(batch, skipped))
            .collect::<Vec<_>>()
            .concat())
    }

    fn tokens(&self, text: &str, frame: &Frame) -> Result<Vec<u32>, Error> {
        let (text, most_tokens) = (text.trim(), frame.most_tokens);
        let text = &text[..text.floor_char_boundary(most_tokens.saturating_mul(BYTES_A_TOKEN))];
        let text = format!("{}{text}", frame.prompt);
        let text = if self.recipe.lower_case { text.trim().to_lowercase() } else { text.trim().into() };
        let mut options = EncodeOptions::default();
        (options.padding, options.truncation) = (Override::Off, TruncationParams::new(most_tokens).into());
        let found = self.tokenizer.encode(text, &options).wait();
        let found = found.map_err(|reason| Error::file(&self.tokenizer_file, reason))?;
        let tokens = Vec::from_iter(found.iter().flat_map(|text| text.ids()).copied());
        if !self.bert.can_read(&tokens) {
            return Err(Error::file(&self.tokenizer_file, "its tokens do not fit the model's weights"));
        }
        Ok(tokens)
    }

    /// A mean or a maximum leaves the first `skipped` tokens out.
    fn pooled(&self, texts: &[&[u32]], skipped: usize) -> Vec<f32> {
        let rows = self.bert.forward(texts);
        let rows =
            ArrayView2::from_shape((rows.len() / self.width(), self.width()), &rows).expect("whole rows");
        let pool = |span| {
            let rows: ArrayView2<f32> = rows.slice(s![span, ..]);
            let pooled = rows.slice(s![skipped.min(rows.nrows() - 1).., ..]);
            let vector: Array1<f32> = match self.recipe.pooling {
                Pooling::Mean => pooled.sum_axis(Axis(0)),
                Pooling::First => rows.row(0).to_owned(),
                Pooling::Largest => pooled.fold_axis(Axis(0), f32::MIN, |a, b| a.max(*b)),
            };
            let length = vector.dot(&vector).sqrt().max(f32::MIN_POSITIVE);
            vector / length
        };
        spans(texts).flat_map(pool).collect()
    }
}
