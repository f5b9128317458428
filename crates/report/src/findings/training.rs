//! How the vectors were trained.

use std::path::Path;

use ndarray::ArrayView2;
use serde_json::{Map, Value};

use crate::Report;

/// Attention says something once a weight departs from the even share by this part of it.
const UNEVEN: f32 = 0.25;

impl Report {
    /// Adds a card of the `settings` that are not null, after the `choices` that the method made for the others.
    pub fn describe_settings(&mut self, settings: &Map<String, Value>, choices: &Map<String, Value>) {
        let is_given = |key: &String| settings.get(key).is_some_and(|value| !value.is_null());
        let chosen = choices.iter().filter(|(key, _)| !is_given(key));
        let chosen = chosen
            .map(|(key, value)| vec![key.clone(), format!("{} (chosen for this graph)", spelled(value))]);
        let given = settings.iter().filter(|(key, _)| is_given(key));
        let rows = Vec::from_iter(chosen.chain(given.map(|(key, value)| vec![key.clone(), spelled(value)])));
        if !rows.is_empty() {
            self.add_table("Settings", rows, Vec::new());
        }
    }

    /// [`Self::set_attention`], if it is uneven.
    pub fn describe_attention(&mut self, fields: Vec<String>, weights: ArrayView2<f32>) {
        if is_uneven(weights) {
            self.set_attention(fields, weights);
        }
    }
}

fn is_uneven(attention: ArrayView2<f32>) -> bool {
    attention.iter().any(|weight| (weight * attention.ncols() as f32 - 1.0).abs() > UNEVEN)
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
        assert_eq!(cases.each_ref().map(|case| is_uneven(case.view())), [false, false, true]);
    }
}
