//! What a model's small files say about it.

use std::collections::BTreeMap;
use std::path::Path;

use nettention_events::Watch;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::Error;
use crate::hub::is_plain;
use crate::source::Source;

/// `config.json`.
#[derive(Debug, Deserialize)]
pub(crate) struct Sizes {
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_attention_heads: usize,
    pub num_hidden_layers: usize,
    pub layer_norm_eps: f32,
    pub max_position_embeddings: usize,
}

#[derive(Deserialize)]
struct Architecture {
    model_type: String,
    hidden_act: Option<String>,
    position_embedding_type: Option<String>,
}

/// `sentence_bert_config.json`.
#[derive(Default, Deserialize)]
struct Reading {
    max_seq_length: Option<usize>,
    #[serde(default)]
    do_lower_case: bool,
}

/// `tokenizer_config.json`. Where there is no limit, it holds 1e30.
#[derive(Default, Deserialize)]
struct Tokenising {
    model_max_length: Option<f64>,
}

/// `config_sentence_transformers.json`.
#[derive(Default, Deserialize)]
struct Prompts {
    prompts: Option<BTreeMap<String, Option<String>>>,
    default_prompt_name: Option<String>,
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

/// What the model sees of a text.
#[derive(Debug)]
pub(crate) struct Frame {
    /// It stands before the text.
    pub prompt: String,
    pub most_tokens: usize,
}

#[derive(Debug)]
pub(crate) struct Recipe {
    pub sizes: Sizes,
    pub frame: Frame,
    /// For saved encodings of version 2, which knew no prompt and no tokenizer's length.
    pub bare_frame: Frame,
    /// Whether the prompt's tokens are pooled too.
    pub pools_prompt: bool,
    pub lower_case: bool,
    pub pooling: Pooling,
}

fn parse<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let bytes = std::fs::read(path).map_err(|reason| Error::file(path, reason))?;
    serde_json::from_slice(&bytes).map_err(|reason| Error::damaged(path, reason))
}

struct Files<'a>(&'a Source, &'a Watch<'a>);

impl Files<'_> {
    fn json<T: DeserializeOwned>(&self, file: &str) -> Result<T, Error> {
        parse(&self.0.file(file, self.1)?)
    }

    fn optional_json<T: DeserializeOwned + Default>(&self, file: &str) -> Result<T, Error> {
        self.0.optional_file(file, self.1)?.map_or_else(|| Ok(T::default()), |path| parse(&path))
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

    /// And whether it takes in the prompt.
    fn pooling(&self) -> Result<(Pooling, bool), Error> {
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
        let pooling = match modes.collect::<Vec<_>>()[..] {
            ["mean" | "mean_tokens"] => Pooling::Mean,
            ["cls" | "cls_token"] => Pooling::First,
            ["max" | "max_tokens"] => Pooling::Largest,
            ref modes => return Err(self.unsupported(format!("the pooling {modes:?}"))),
        };
        Ok((pooling, settings.get("include_prompt").is_none_or(|value| *value != false)))
    }

    fn prompt(&self) -> Result<String, Error> {
        let Prompts { prompts, default_prompt_name } =
            self.optional_json("config_sentence_transformers.json")?;
        let Some(name) = default_prompt_name else { return Ok(String::new()) };
        let prompt = prompts.unwrap_or_default().remove(&name).map(Option::unwrap_or_default);
        prompt.ok_or_else(|| self.unsupported(format!("a default prompt {name:?} that it does not list")))
    }
}

impl Recipe {
    /// It refuses an unsupported model before its weights are downloaded.
    pub fn read(source: &Source, watch: &Watch) -> Result<Self, Error> {
        let files = Files(source, watch);
        let (sizes, (pooling, pools_prompt)) = (files.sizes()?, files.pooling()?);
        let Reading { max_seq_length, do_lower_case } = files.optional_json("sentence_bert_config.json")?;
        let length = match max_seq_length {
            None => files
                .optional_json::<Tokenising>("tokenizer_config.json")?
                .model_max_length
                .map(|most| most as usize),
            stated => stated,
        };
        let within = |length: Option<usize>| length.unwrap_or(usize::MAX).min(sizes.max_position_embeddings);
        let frame = Frame { prompt: files.prompt()?, most_tokens: within(length) };
        if frame.most_tokens < 3 {
            return Err(files.unsupported(format!("a length of {} tokens", frame.most_tokens)));
        }
        let bare_frame = Frame { prompt: String::new(), most_tokens: within(max_seq_length) };
        Ok(Self { sizes, frame, bare_frame, pools_prompt, lower_case: do_lower_case, pooling })
    }
}
