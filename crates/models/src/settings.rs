use std::fmt::Display;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Error;

/// Settings by name, as `--set`, a TOML file or Python keywords give them.
pub type Settings = serde_json::Map<String, Value>;

/// A named set of defaults.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Preset {
    /// What works best here.
    #[default]
    Tuned,
    /// The paper, read as literally as it allows.
    Paper,
}

/// A method's settings struct.
pub(crate) trait Configure: Serialize + DeserializeOwned + Default {
    /// The defaults that the `preset` setting selects, if the method has one.
    fn for_preset(_preset: Preset) -> Self {
        Self::default()
    }

    /// Refuses values out of range. `fit` calls it first.
    fn check(&self) -> Result<(), Error>;

    fn to_settings(&self) -> Settings {
        match serde_json::to_value(self) {
            Ok(Value::Object(settings)) => settings,
            _ => Settings::new(),
        }
    }

    /// The defaults with `given` laid over them, one key at a time so that a refusal names its key.
    fn from_settings(method: &str, given: &Settings) -> Result<Self, Error> {
        let preset = given.get("preset").and_then(|preset| Preset::deserialize(preset).ok());
        let mut configured = Self::for_preset(preset.unwrap_or_default());
        let mut merged = configured.to_settings();
        for (key, value) in given {
            if merged.insert(key.clone(), value.clone()).is_none() {
                let known: Vec<&str> =
                    merged.keys().filter(|known| *known != key).map(String::as_str).collect();
                let known = if known.is_empty() { "none".into() } else { known.join(", ") };
                return Err(Error::UnknownSetting { method: method.into(), key: key.clone(), known });
            }
            configured = Self::deserialize(&merged).map_err(|reason| refusal(key, value, reason))?;
        }
        configured.check()?;
        Ok(configured)
    }
}

pub(crate) fn refusal(key: &str, value: impl Display, reason: impl Display) -> Error {
    Error::Setting { key: key.into(), value: value.to_string(), reason: reason.to_string() }
}

/// Refuses a setting outside `low..=high`, or one that is not a number.
pub(crate) fn within<T: PartialOrd + Display>(key: &str, value: T, low: T, high: T) -> Result<(), Error> {
    if value >= low && value <= high {
        return Ok(());
    }
    Err(refusal(key, value, format!("must be from {low} to {high}")))
}
