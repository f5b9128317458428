//! The library's errors as ordinary exceptions, with keywords where the command line names flags.

use std::fmt::Display;
use std::io;

use nettention::Error;
use nettention_io::notes::Wording;
use pyo3::exceptions::{PyMemoryError, PyOSError, PyValueError};
use pyo3::prelude::*;

pub fn exception(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let message = error.worded(Wording::Python);
    let refused_by_system = match &error {
        Error::Io(reason) => reason.io_kind(),
        Error::File { reason, .. } => Some(reason.kind()),
        Error::UnknownGraph { .. } => Some(io::ErrorKind::NotFound),
        Error::Memory { .. } => return PyMemoryError::new_err(message),
        Error::Threads(_) => return PyOSError::new_err(message),
        _ => None,
    };
    match refused_by_system {
        Some(kind) => io::Error::new(kind, message).into(),
        None => refusal(|wording| error.worded(wording)),
    }
}

/// A `ValueError` that also holds its message with flags, for the command of `nettention.distributed`.
pub fn refusal(worded: impl Fn(Wording) -> String) -> PyErr {
    let error = invalid(worded(Wording::Python));
    let added = Python::attach(|py| error.value(py).setattr("_with_flags", worded(Wording::CommandLine)));
    added.err().unwrap_or(error)
}

pub fn invalid(problem: impl Display) -> PyErr {
    PyValueError::new_err(nettention_events::brief(&problem.to_string()))
}
