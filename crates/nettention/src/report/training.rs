//! How the vectors were trained.

use std::path::Path;

use ndarray::Array2;
use nettention_report::Report;
use serde_json::Value;

use crate::{Error, Model, Network, Training};

/// Attention says something once a weight departs from the even share by this part of it.
const UNEVEN: f32 = 0.25;

/// Adds the losses, the settings, and the attention if it is uneven.
pub fn add(
    page: &mut Report,
    network: &Network,
    training: &Training,
    model: Option<&Model>,
) -> Result<(), Error> {
    for curve in &training.losses {
        let is_ambiguous = training.losses.iter().any(|other| other.stage != curve.stage);
        let name = if is_ambiguous { format!("{}: {}", curve.stage, curve.name) } else { curve.name.clone() };
        page.add_curve(name, curve.steps.iter().copied().zip(curve.values.iter().copied()));
    }
    let attention = model.map(|model| model.attention(network)).transpose()?.flatten();
    if let Some(attention) = attention.filter(is_uneven) {
        let fields = network.graph().attributes().fields().iter().map(|field| field.name.clone());
        page.set_attention(fields.collect(), attention.view());
    }
    let settings = settings(training);
    if !settings.is_empty() {
        page.add_table("Settings", settings, Vec::new());
    }
    Ok(())
}

fn is_uneven(attention: &Array2<f32>) -> bool {
    attention.iter().any(|weight| (weight * attention.ncols() as f32 - 1.0).abs() > UNEVEN)
}

fn settings(Training { settings, choices, .. }: &Training) -> Vec<Vec<String>> {
    let is_given = |key: &String| settings.get(key).is_some_and(|value| !value.is_null());
    let chosen = choices.iter().filter(|(key, _)| !is_given(key));
    let chosen =
        chosen.map(|(key, value)| vec![key.clone(), format!("{} (chosen for this graph)", spelled(value))]);
    let given = settings.iter().filter(|(key, _)| is_given(key));
    chosen.chain(given.map(|(key, value)| vec![key.clone(), spelled(value)])).collect()
}

/// A number without the digits that single precision adds, and a path without its folders.
fn spelled(value: &Value) -> String {
    match value {
        Value::Number(number) if number.is_f64() => (number.as_f64().unwrap_or_default() as f32).to_string(),
        Value::String(text) => {
            Path::new(text).file_name().map_or(text.clone(), |name| name.display().to_string())
        }
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn only_uneven_attention_says_something() {
        let cases = [array![[1.0]], array![[0.52, 0.48], [0.5, 0.5]], array![[0.7, 0.3], [0.5, 0.5]]];
        assert_eq!(cases.each_ref().map(is_uneven), [false, false, true]);
    }
}
