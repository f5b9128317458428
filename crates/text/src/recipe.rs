//! What a model's small files say about it.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::Error;
use crate::hub::{Source, is_plain};
use crate::watch::Watch;

/// `config.json`.
#[derive(Debug, Deserialize)]
pub(crate) struct Sizes {
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_attention_heads: usize,
    pub num_hidden_layers: usize,
    pub layer_norm_eps: f32,
    max_position_embeddings: usize,
}

#[derive(Deserialize)]
struct Architecture {
    model_type: String,
    hidden_act: Option<String>,
    position_embedding_type: Option<String>,
}

/// `sentence_bert_config.json`.
#[derive(Deserialize)]
struct Reading {
    max_seq_length: Option<usize>,
    #[serde(default)]
    do_lower_case: bool,
}

/// A line of `modules.json`. Its `type` is only compared with the ones that we compute.
#[derive(Deserialize)]
struct Module {
    path: String,
    #[serde(rename = "type")]
    class: String,
}

/// How the vectors of a text's tokens become one.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pooling {
    Mean,
    First,
    Largest,
}

#[derive(Debug)]
pub(crate) struct Recipe {
    pub sizes: Sizes,
    pub most_tokens: usize,
    pub lower_case: bool,
    pub pooling: Pooling,
}

struct Files<'a>(&'a Source, &'a Watch);

impl Files<'_> {
    fn json<T: DeserializeOwned>(&self, file: &str) -> Result<T, Error> {
        let path = self.0.file(file, self.1)?;
        let bytes = std::fs::read(&path).map_err(|reason| Error::file(&path, reason))?;
        serde_json::from_slice(&bytes).map_err(|reason| Error::damaged(&path, reason))
    }

    fn unsupported(&self, what: String) -> Error {
        Error::Unsupported { name: self.0.name(), what }
    }

    fn sizes(&self) -> Result<Sizes, Error> {
        let Architecture { model_type, hidden_act, position_embedding_type } = self.json("config.json")?;
        let choices = [
            ("the architecture", Some(model_type), "bert"),
            ("the activation", hidden_act, "gelu"),
            ("the positions", position_embedding_type, "absolute"),
        ];
        for (what, found, wanted) in choices {
            if let Some(found) = found.filter(|found| found != wanted) {
                return Err(self.unsupported(format!("{what} {found:?}")));
            }
        }
        let sizes: Sizes = self.json("config.json")?;
        let Sizes { hidden_size, intermediate_size, num_attention_heads: heads, .. } = sizes;
        if hidden_size.min(intermediate_size) == 0 || !hidden_size.is_multiple_of(heads) {
            return Err(self.unsupported(format!("{heads} heads on a width of {hidden_size}")));
        }
        Ok(sizes)
    }

    fn pooling(&self) -> Result<Pooling, Error> {
        let modules: Vec<Module> = self.json("modules.json")?;
        let classes = Vec::from_iter(modules.iter().filter_map(|module| module.class.rsplit('.').next()));
        let is_usual =
            matches!(classes[..], ["Transformer", "Pooling"] | ["Transformer", "Pooling", "Normalize"]);
        if !(is_usual && modules[0].path.is_empty() && is_plain(&modules[1].path)) {
            return Err(self.unsupported(format!("the modules {classes:?}")));
        }
        let settings: BTreeMap<String, serde_json::Value> =
            self.json(&format!("{}/config.json", modules[1].path))?;
        let modes = settings.iter().filter_map(|(key, value)| match key.strip_prefix("pooling_mode")? {
            "" => value.as_str(),
            mode => (*value == true).then(|| mode.trim_start_matches('_')),
        });
        match modes.collect::<Vec<_>>()[..] {
            ["mean" | "mean_tokens"] => Ok(Pooling::Mean),
            ["cls" | "cls_token"] => Ok(Pooling::First),
            ["max" | "max_tokens"] => Ok(Pooling::Largest),
            ref modes => Err(self.unsupported(format!("the pooling {modes:?}"))),
        }
    }
}

impl Recipe {
    /// It refuses an unsupported model before its weights are downloaded.
    pub fn read(source: &Source, watch: &Watch) -> Result<Self, Error> {
        let files = Files(source, watch);
        let (sizes, pooling) = (files.sizes()?, files.pooling()?);
        let Reading { max_seq_length, do_lower_case } = files.json("sentence_bert_config.json")?;
        let most_tokens = max_seq_length.unwrap_or(usize::MAX).min(sizes.max_position_embeddings);
        if most_tokens < 3 {
            return Err(files.unsupported(format!("a length of {most_tokens} tokens")));
        }
        Ok(Self { sizes, most_tokens, lower_case: do_lower_case, pooling })
    }
}
