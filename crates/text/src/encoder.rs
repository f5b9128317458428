//! A loaded model: texts to tokens to vectors.

use std::path::PathBuf;

use ndarray::{Array1, ArrayView2, Axis, s};
use rayon::prelude::*;
use sha2::{Digest, Sha256};
use tokenizers::{EncodeOptions, Override, Tokenizer, TruncationParams};

use crate::Error;
use crate::bert::{Bert, spans};
use crate::hub::Source;
use crate::recipe::{Pooling, Recipe};
use crate::watch::Watch;
use crate::weights::{Weights, hexadecimal};

/// Enough to use each weight often, and few enough for the activations to stay in the processor's cache.
const BATCH_TOKENS: usize = 256;
/// A text is cut to this many bytes a token before it is tokenised, so that a huge cell costs no time.
const BYTES_A_TOKEN: usize = 100;

pub(crate) struct Encoder {
    pub name: String,
    pub weights_sha256: String,
    /// A hash of all that its vectors depend on.
    pub fingerprint: String,
    recipe: Recipe,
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
        let ((tokenizer_file, tokenizer), (path, weights)) =
            (read("tokenizer.json")?, read("model.safetensors")?);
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

    /// A unit row for each text.
    pub fn encode(&self, texts: &[&str]) -> Result<Vec<f32>, Error> {
        let tokens = texts.par_iter().map(|text| self.tokens(text)).collect::<Result<Vec<_>, _>>()?;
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
        Ok(batches.par_iter().with_max_len(1).map(|batch| self.pooled(batch)).collect::<Vec<_>>().concat())
    }

    fn tokens(&self, text: &str) -> Result<Vec<u32>, Error> {
        let Recipe { most_tokens, lower_case, .. } = self.recipe;
        let text = text.trim();
        let text = &text[..text.floor_char_boundary(most_tokens.saturating_mul(BYTES_A_TOKEN))];
        let text = if lower_case { text.to_lowercase() } else { text.into() };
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

    fn pooled(&self, texts: &[&[u32]]) -> Vec<f32> {
        let rows = self.bert.forward(texts);
        let rows =
            ArrayView2::from_shape((rows.len() / self.width(), self.width()), &rows).expect("whole rows");
        let pool = |span| {
            let rows: ArrayView2<f32> = rows.slice(s![span, ..]);
            let vector: Array1<f32> = match self.recipe.pooling {
                Pooling::Mean => rows.sum_axis(Axis(0)),
                Pooling::First => rows.row(0).to_owned(),
                Pooling::Largest => rows.fold_axis(Axis(0), f32::MIN, |a, b| a.max(*b)),
            };
            let length = vector.dot(&vector).sqrt().max(f32::MIN_POSITIVE);
            vector / length
        };
        spans(texts).flat_map(pool).collect()
    }
}
