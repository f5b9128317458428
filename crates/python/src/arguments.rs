//! Python's arguments as the library's, with refusals that name them.

use std::fmt::Display;
use std::num::NonZeroUsize;

use nettention::ReadOptions;
use nettention::cli::{field_kind, separator};
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::invalid;

pub fn named<'py, T: FromPyObjectOwned<'py>>(name: &str, value: &Bound<'py, PyAny>) -> PyResult<T> {
    value.extract().map_err(Into::into).map_err(|error: PyErr| {
        let py = value.py();
        if error.is_instance_of::<PyOverflowError>(py) {
            invalid(format_args!("{name} = {value:?} is out of range"))
        } else {
            PyTypeError::new_err(format!("{name} = {value:?}: {}", error.value(py)))
        }
    })
}

pub fn at_least_one(name: &str, value: &Bound<PyAny>) -> PyResult<usize> {
    let count = NonZeroUsize::new(named(name, value)?);
    count.map(usize::from).ok_or_else(|| invalid(format_args!("{name} = 0 must be at least 1")))
}

fn parsed<T, E: Display>(name: &str, text: &str, parse: impl Fn(&str) -> Result<T, E>) -> PyResult<T> {
    parse(text).map_err(|problem| invalid(format_args!("{name} = {text:?}: {problem}")))
}

/// The keywords of the Python class `ReadOptions`.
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
            "source" => options.source = Some(text()?),
            "target" => options.target = Some(text()?),
            "weight" => options.weight = Some(text()?),
            "unweighted" => options.unweighted = named(key, value)?,
            "encoding" => options.encoding = Some(text()?),
            "separator" => options.separator = Some(parsed(key, &text()?, separator)?),
            "header" => options.header = named(key, value)?,
            "skip_rows" => options.skip_rows = named(key, value)?,
            "decimal" => options.decimal = Some(parsed(key, &text()?, str::parse)?),
            "date_order" => options.date_order = Some(parsed(key, &text()?, str::parse)?),
            "sheet" => options.sheet = Some(text()?),
            "data_dir" => options.data_dir = named(key, value)?,
            _ => return Err(PyTypeError::new_err(format!("unexpected keyword {key:?}"))),
        }
    }
    Ok(options)
}
