//! Settings as they are typed and shown.

use anyhow::{Context, Result};
use nettention_models::Settings;
use serde_json::Value;

/// ` KEY=VALUE` for each setting.
pub fn listed(settings: &Settings) -> String {
    settings
        .iter()
        .map(|(key, value)| format!(" {key}={}", value.as_str().map_or(value.to_string(), Into::into)))
        .collect()
}

/// Every way to pick one value for each `KEY=VALUE,...`. A value is JSON, or else text.
pub fn combinations(given: &[String]) -> Result<Vec<Settings>> {
    let mut all = vec![Settings::new()];
    for setting in given {
        let (key, values) =
            setting.split_once('=').with_context(|| format!("--set {setting} is not KEY=VALUE"))?;
        let parse = |text: &str| serde_json::from_str(text).unwrap_or_else(|_| Value::from(text));
        let values: Vec<Value> = serde_json::from_str(&format!("[{values}]"))
            .unwrap_or_else(|_| values.split(',').map(parse).collect());
        anyhow::ensure!(!values.is_empty(), "--set {setting} has no value");
        let with = |earlier: &Settings, value: &Value| {
            earlier.clone().into_iter().chain([(key.into(), value.clone())]).collect()
        };
        all = all.iter().flat_map(|earlier| values.iter().map(|value| with(earlier, value))).collect();
    }
    Ok(all)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_of_values_multiply() {
        let all = combinations(&["a=1,0.5".into(), "b=mlp,true".into(), "c=[1,2]".into()]).unwrap();
        let expected =
            [" a=1 b=mlp c=[1,2]", " a=1 b=true c=[1,2]", " a=0.5 b=mlp c=[1,2]", " a=0.5 b=true c=[1,2]"];
        assert_eq!(all.iter().map(listed).collect::<Vec<_>>(), expected);
        assert!(combinations(&["a".into()]).is_err() && combinations(&["a=".into()]).is_err());
    }
}
