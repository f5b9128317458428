//! The arrays and JSON that pass between Python and the library.

use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1};
use pyo3::prelude::*;

pub type Matrix<'py> = Bound<'py, PyArray2<f32>>;
/// The first nodes, second nodes and weights of some edges.
pub type Arcs<'py> = (Bound<'py, PyArray1<u32>>, Bound<'py, PyArray1<u32>>, Bound<'py, PyArray1<f32>>);
/// [`Arcs`] as an argument.
pub type GivenArcs<'py> =
    (PyReadonlyArray1<'py, u32>, PyReadonlyArray1<'py, u32>, PyReadonlyArray1<'py, f32>);

pub fn arcs(py: Python<'_>, edges: impl Iterator<Item = (u32, u32, f32)>) -> Arcs<'_> {
    let (sources, targets, weights): (Vec<_>, Vec<_>, Vec<_>) = edges.collect();
    (sources.into_pyarray(py), targets.into_pyarray(py), weights.into_pyarray(py))
}

/// A result with several parts, for Python's `json.loads`.
pub fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("plain data has a JSON form")
}
