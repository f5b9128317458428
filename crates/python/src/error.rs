//! The library's errors as ordinary exceptions with the same messages.

use std::fmt::Display;
use std::io;

use nettention::Error;
use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyOSError, PyValueError};

pub fn exception(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let refused_by_system = match &error {
        Error::Io(reason) => reason.io_kind(),
        Error::File { reason, .. } => Some(reason.kind()),
        Error::UnknownGraph { .. } => Some(io::ErrorKind::NotFound),
        Error::Memory { .. } => return PyMemoryError::new_err(error.to_string()),
        Error::Threads(_) => return PyOSError::new_err(error.to_string()),
        _ => None,
    };
    match refused_by_system {
        Some(kind) => io::Error::new(kind, error.to_string()).into(),
        None => invalid(error),
    }
}

pub fn invalid(problem: impl Display) -> PyErr {
    PyValueError::new_err(problem.to_string())
}
