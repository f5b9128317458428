//! Python's arguments as the library's, with refusals that name them.

use std::num::NonZeroUsize;

use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;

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
