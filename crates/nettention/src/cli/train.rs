//! The flags that choose and tune a method.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use serde_json::Value;

use crate::{Embedder, Error, Settings};

const LARGEST_CONFIG: u64 = 1 << 20;

/// One method and its settings.
#[derive(clap::Args)]
#[command(next_help_heading = "Training")]
pub struct TrainArgs {
    /// The method; `nettention methods` lists them [default: nettention]
    #[arg(long, short, value_name = "M", value_parser = method_name(), hide_possible_values = true)]
    method: Option<String>,
    #[command(flatten)]
    settings: SettingsArgs,
}

impl TrainArgs {
    /// The checked embedder that the flags describe.
    pub fn embedder(&self) -> anyhow::Result<Embedder> {
        Ok(self.settings.embedders(self.method.as_slice())?.remove(0))
    }

    /// Whether a flag other than the seed is given.
    pub fn is_given(&self) -> bool {
        let SettingsArgs { dim, config, set, .. } = &self.settings;
        self.method.is_some() || dim.is_some() || config.is_some() || !set.is_empty()
    }

    /// The files that it reads.
    pub fn inputs(&self) -> Vec<&Path> {
        self.settings.config.iter().map(PathBuf::as_path).collect()
    }
}

/// What a method is told.
#[derive(clap::Args)]
#[command(next_help_heading = "Training")]
pub struct SettingsArgs {
    /// The width of the vectors [default: 300]
    #[arg(long, short, value_name = "D")]
    dim: Option<usize>,
    /// The same seed gives the same bytes [default: 0]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// A file of KEY = VALUE lines: the method's settings, and method, dim and seed
    #[arg(long, value_name = "FILE.toml")]
    config: Option<PathBuf>,
    /// One of the method's settings, which `nettention methods M` lists; may repeat
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    set: Vec<(String, Value)>,
}

#[derive(Default, serde::Deserialize)]
struct Config {
    method: Option<String>,
    dim: Option<usize>,
    seed: Option<u64>,
    #[serde(flatten)]
    settings: Settings,
}

impl SettingsArgs {
    /// One checked embedder for each of `methods`, or for the default. A setting goes to those that have it.
    pub fn embedders(&self, methods: &[String]) -> anyhow::Result<Vec<Embedder>> {
        let config = match &self.config {
            Some(path) => read_config(path).with_context(|| path.display().to_string())?,
            None => Config::default(),
        };
        let mut shared = Embedder::default();
        shared.method = config.method.unwrap_or(shared.method);
        shared.dim = self.dim.or(config.dim).unwrap_or(shared.dim);
        shared.seed = self.seed.or(config.seed).unwrap_or(shared.seed);
        shared.settings = config.settings;
        shared.settings.extend(self.set.iter().cloned());
        let methods = if methods.is_empty() { std::slice::from_ref(&shared.method) } else { methods };
        share_out(&shared, methods).map_err(|error| self.blame(error))
    }

    /// A fault in the file is bad input, where the same fault in a flag is wrong usage.
    fn blame(&self, error: Error) -> anyhow::Error {
        use nettention_models::Error::{Setting, UnknownSetting};
        let in_flags = match &error {
            Error::Method(Setting { key, .. } | UnknownSetting { key, .. }) => {
                self.set.iter().any(|(given, _)| given == key) || (key == "dim" && self.dim.is_some())
            }
            _ => false,
        };
        match &self.config {
            Some(path) if !in_flags => anyhow!("{}: {error}", path.display()),
            _ => error.into(),
        }
    }
}

fn share_out(shared: &Embedder, methods: &[String]) -> Result<Vec<Embedder>, Error> {
    let defaults = methods.iter().map(|method| Embedder::new(method).checked_settings());
    let defaults = defaults.collect::<Result<Vec<_>, _>>()?;
    let embedder = |(method, own): (&String, &Settings)| {
        let mut embedder = Embedder { method: method.clone(), ..shared.clone() };
        // A key that no method has stays, to be refused.
        embedder
            .settings
            .retain(|key, _| own.contains_key(key) || !defaults.iter().any(|any| any.contains_key(key)));
        embedder.checked_settings().map(|_| embedder)
    };
    methods.iter().zip(&defaults).map(embedder).collect()
}

fn read_config(path: &Path) -> anyhow::Result<Config> {
    let mut text = String::new();
    std::fs::File::open(path)?.take(LARGEST_CONFIG + 1).read_to_string(&mut text)?;
    ensure!(text.len() as u64 <= LARGEST_CONFIG, "a settings file holds at most 1 MiB");
    let config: Config =
        toml::from_str(&text).map_err(|error| anyhow!("{}", error.to_string().trim_end()))?;
    // TOML has no null: this is what became of `nan` or `inf`, and it would pass for "choose for me".
    match config.settings.iter().find(|(_, value)| value.is_null()) {
        Some((key, _)) => Err(anyhow!("setting {key} is not a finite number")),
        None => Ok(config),
    }
}

/// `KEY=VALUE`, where a value is a number, a truth value or a list if it reads as one, and text otherwise.
fn assignment(text: &str) -> Result<(String, Value), String> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE, such as steps=100")?;
    let (key, value) = (key.trim(), value.trim());
    if ["method", "dim", "seed", "threads"].contains(&key) {
        return Err(format!("use --{key} {value}"));
    }
    let value = serde_json::from_str(value)
        .ok()
        .or_else(|| value.parse::<u64>().ok().map(Value::from))
        .or_else(|| value.parse().ok().and_then(serde_json::Number::from_f64).map(Value::Number))
        .or_else(|| value.to_lowercase().parse().ok().map(Value::Bool))
        .unwrap_or_else(|| value.into());
    Ok((key.into(), value))
}

/// The registry's names, for clap's suggestions and for shell completion.
pub fn method_name() -> clap::builder::PossibleValuesParser {
    crate::methods().iter().map(|info| info.name).collect::<Vec<_>>().into()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn values_are_read_as_people_type_them() {
        let cases = [
            ("k=100", json!(100)),
            ("k = .5", json!(0.5)),
            ("k=1e-3", json!(0.001)),
            ("k=False", json!(false)),
            ("k=[32, 16]", json!([32, 16])),
            ("k=paper", json!("paper")),
            ("k=\"paper\"", json!("paper")),
            ("k=nan", json!("nan")),
        ];
        for (text, value) in cases {
            assert_eq!(assignment(text), Ok(("k".into(), value)), "{text}");
        }
        assert!(assignment("steps").is_err());
        assert_eq!(assignment("dim=64"), Err("use --dim 64".into()));
    }
}
