//! The arrays, notes and JSON that pass between Python and the library.

use nettention_io::notes::{Level, Note, Wording};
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

/// For each note, whether it is a warning, and its text with keywords and with flags.
pub type Notes = Vec<(bool, String, String)>;

pub fn notes(notes: &[Note]) -> Notes {
    let worded = |Note { level, message, .. }: &Note| {
        (*level == Level::Warning, message.worded(Wording::Python), message.worded(Wording::CommandLine))
    };
    notes.iter().map(worded).collect()
}

/// A result with several parts, for Python's `json.loads`.
pub fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("plain data has a JSON form")
}

pub fn scores(mut scores: nettention::Scores) -> String {
    scores.word_notes(Wording::Python);
    json(&scores)
}
