use std::fmt::{Debug, Display};
use std::ops::RangeInclusive;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Error;

/// Settings by name, as `--set`, a TOML file or Python keywords give them.
pub type Settings = serde_json::Map<String, Value>;

/// A named set of defaults.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    /// What works best here.
    #[default]
    Tuned,
    /// The paper, read as literally as it allows.
    Paper,
}

/// Declares a method's settings, each once: its meaning, type, default and, for a number, its range.
///
/// Items after the struct join its [`Configure`].
#[macro_export]
macro_rules! settings {
    (
        $(#[$about:meta])*
        $visibility:vis struct $name:ident {
            $($(#[$meaning:meta])* $key:ident: $type:ty = $default:expr $(, $range:expr)?;)*
        }
        $($more:item)*
    ) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        $visibility struct $name {
            $($(#[$meaning])* $visibility $key: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default,)* }
            }
        }

        impl $crate::Configure for $name {
            fn check(&self) -> Result<(), $crate::Error> {
                $($($crate::within(stringify!($key), self.$key, $range)?;)?)*
                $crate::Configure::check_together(self)
            }

            $($more)*
        }
    };
}

/// A method's settings struct, as [`settings!`] declares it.
pub trait Configure: Serialize + DeserializeOwned + Default + Debug + Send + Sync {
    /// The defaults that the `preset` setting selects, if the method has one.
    fn for_preset(_preset: Preset) -> Self {
        Self::default()
    }

    /// Refuses values out of range with [`Error::Setting`].
    fn check(&self) -> Result<(), Error>;

    /// The end of [`Self::check`], for what no single range says.
    fn check_together(&self) -> Result<(), Error> {
        Ok(())
    }

    /// Every setting with its value.
    fn to_settings(&self) -> Settings {
        match serde_json::to_value(self) {
            Ok(Value::Object(settings)) => settings,
            _ => Settings::new(),
        }
    }

    /// The defaults with `given` laid over them, one key at a time so that a refusal names its key.
    ///
    /// # Errors
    /// [`Error::UnknownSetting`], or [`Error::Setting`] for a value of the wrong type or out of range.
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

/// An [`Error::Setting`].
pub fn refusal(key: &str, value: impl Display, reason: impl Display) -> Error {
    Error::Setting { key: key.into(), value: value.to_string(), reason: reason.to_string() }
}

/// Refuses a setting outside `range`, or one that is not a number. `None` passes.
pub fn within<T: PartialOrd + Display>(
    key: &str,
    value: impl Into<Option<T>>,
    range: RangeInclusive<T>,
) -> Result<(), Error> {
    match value.into().filter(|value| !range.contains(value)) {
        Some(value) => Err(refusal(key, value, format!("must be from {} to {}", range.start(), range.end()))),
        None => Ok(()),
    }
}
