//! The keywords that say how to read a graph.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use nettention::cli::{field_kind, separator};
use nettention::graph::Repeats;
use nettention::{ReadOptions, TextModel};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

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
}

fn parsed<T, E: Display>(name: &str, text: &str, parse: impl Fn(&str) -> Result<T, E>) -> PyResult<T> {
    parse(text).map_err(|problem| invalid(format_args!("{name} = {text:?}: {problem}")))
}

fn repeats(name: &str) -> Result<Repeats, serde_json::Error> {
    serde_json::from_value(name.into())
}

/// The keywords of the Python class `ReadOptions`, and two that the package sets itself.
pub fn read_options(keywords: &Bound<PyDict>) -> PyResult<ReadOptions> {
    let mut options = ReadOptions::default();
    for (key, value) in keywords {
        let (key, value) = (&key.extract::<String>()?, &value);
        let text = || named::<String>(key, value);
        match key.as_str() {
            "nodes" => options.nodes = named(key, value)?,
            "id" => options.id = Some(text()?),
            "label" => options.label = Some(text()?),
            "ignore" => options.ignore = named(key, value)?,
            "types" => {
                for (column, kind) in named::<Vec<(String, String)>>(key, value)? {
                    let kind = parsed(&format!("types[{column:?}]"), &kind, field_kind)?;
                    options.types.push((column, kind));
                }
            }
            "text_model" => {
                options.text_model = Some(Arc::new(TextModel::new(named::<PathBuf>(key, value)?)))
            }
            "source" => options.source = Some(text()?),
            "target" => options.target = Some(text()?),
            "weight" => options.weight = Some(text()?),
            "unweighted" => options.unweighted = named(key, value)?,
            "directed" => options.directed = named(key, value)?,
            "two_mode" => options.two_mode = named(key, value)?,
            "edge_type" => options.edge_type = Some(text()?),
            "time" => options.time = Some(text()?),
            "signed" => options.signed = named(key, value)?,
            "repeats" => options.repeats = Some(parsed(key, &text()?, repeats)?),
            "layout" => options.layout = Some(parsed(key, &text()?, str::parse)?),
            "count_from" => options.count_from = named(key, value)?,
            "encoding" => options.encoding = Some(text()?),
            "separator" => options.separator = Some(parsed(key, &text()?, separator)?),
            "header" => options.header = named(key, value)?,
            "skip_rows" => options.skip_rows = named(key, value)?,
            "decimal" => options.decimal = Some(parsed(key, &text()?, str::parse)?),
            "date_order" => options.date_order = Some(parsed(key, &text()?, str::parse)?),
            "sheet" => options.sheet = Some(text()?),
            "data_dir" => options.data_dir = named(key, value)?,
            "keep_table" => options.keep_table = named(key, value)?,
            "decisions" => options.saved_reading = Some(serde_json::from_str(&text()?).map_err(invalid)?),
            _ => return Err(PyTypeError::new_err(format!("unexpected keyword {key:?}"))),
        }
    }
    Ok(options)
}
