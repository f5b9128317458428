//! The keywords that say how to read a graph.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use nettention::{ReadOptions, TextModel};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::arguments::named;
use crate::error::invalid;
use crate::values::json;

/// Checked keywords. Whatever was fitted has a `read_options` method that adds how its training graph was read.
#[pyclass(frozen, module = "nettention._native")]
pub struct Reading(pub ReadOptions);

#[pymethods]
impl Reading {
    #[new]
    fn new(keywords: &Bound<PyDict>) -> PyResult<Self> {
        read_options(keywords).map(Self)
    }

    /// What was decided for the training graph, as the JSON that the keyword `decisions` takes. It is `null` for
    /// a saved file that holds none.
    fn decisions(&self) -> String {
        json(&self.0.saved_reading)
    }

    /// Refuses edges that are mostly of types which the training graph lacked, given how many are of each.
    fn check_types(&self, counts: Vec<(String, usize)>) -> PyResult<()> {
        let counts = || counts.iter().map(|(name, count)| (&**name, *count));
        self.0
            .saved_reading
            .iter()
            .try_for_each(|saved| saved.check_types(counts()))
            .map_err(crate::error::exception)
    }
}

/// The fields of [`ReadOptions`] by name, and the `decisions` that the parts of a job share.
pub fn read_options(keywords: &Bound<PyDict>) -> PyResult<ReadOptions> {
    let (py, mut plain) = (keywords.py(), Map::new());
    let dumps = py.import("json")?.getattr("dumps")?;
    // NumPy's numbers and truth values become Python's.
    let numpy =
        [("default", py.import("operator")?.call_method1("methodcaller", ("item",))?)].into_py_dict(py)?;
    for (key, value) in keywords {
        let key: String = key.extract()?;
        if !["nodes", "data_dir", "text_model", "decisions"].contains(&&*key) {
            let refusal = |problem: &dyn Display| format!("{key} = {value:?}: {problem}");
            let text = dumps
                .call((&value,), Some(&numpy))
                .map_err(|_| PyTypeError::new_err(refusal(&"not a plain value")))?;
            let value: Value = serde_json::from_str(&text.extract::<String>()?)
                .map_err(|problem| invalid(refusal(&problem)))?;
            // Alone, so that a refusal can name the keyword.
            match ReadOptions::deserialize(json!({ &key: &value })).map_err(|problem| problem.to_string()) {
                Err(problem) if problem.starts_with("invalid type") => {
                    return Err(PyTypeError::new_err(refusal(&problem)));
                }
                checked => checked.map_err(|problem| invalid(refusal(&problem)))?,
            };
            plain.insert(key, value);
        }
    }
    let mut options = ReadOptions::deserialize(Value::Object(plain)).map_err(invalid)?;
    if let Some(nodes) = keywords.get_item("nodes")? {
        options.nodes = named("nodes", &nodes)?;
    }
    if let Some(folder) = keywords.get_item("data_dir")? {
        options.data_dir = named("data_dir", &folder)?;
    }
    if let Some(model) = keywords.get_item("text_model")? {
        options.text_model = Some(Arc::new(TextModel::new(named::<PathBuf>("text_model", &model)?)));
    }
    if let Some(decisions) = keywords.get_item("decisions")? {
        options.saved_reading = Some(serde_json::from_str(&decisions.extract::<String>()?).map_err(invalid)?);
        options.is_part = true;
    }
    Ok(options)
}
