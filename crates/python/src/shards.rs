//! What `nettention.distributed` needs beside the steps of a saved file.

use numpy::{PyReadonlyArray2, PyReadwriteArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::error::{exception, invalid};
use crate::values::GivenArcs;
use crate::work::unwatched;

/// The rows of sums that one thread takes at a time.
const BLOCK: usize = 1024;

/// What a saved file holds.
#[pyfunction]
pub fn saved_kind(path: std::path::PathBuf) -> PyResult<Option<String>> {
    nettention_store::kind_of(&path).map_err(exception)
}

/// For each arc, adds its weight times the state of its second node to the sum of its first. The first nodes ascend.
#[pyfunction]
pub fn add_neighbours(
    py: Python,
    mut sums: PyReadwriteArray2<f32>,
    arcs: GivenArcs,
    states: PyReadonlyArray2<f32>,
    threads: Option<usize>,
) -> PyResult<()> {
    let (rows, columns, weights) = (arcs.0.as_slice()?, arcs.1.as_slice()?, arcs.2.as_slice()?);
    let width = states.shape()[1];
    if sums.shape()[1] != width || !rows.is_sorted() {
        return Err(invalid("the sums must be as wide as the states, and the arcs in row order"));
    }
    let (sums, states) = (sums.as_slice_mut()?, states.as_slice()?);
    unwatched(py, threads, || {
        sums.par_chunks_mut(BLOCK * width.max(1)).enumerate().for_each(|(block, sums)| {
            let first = block * BLOCK;
            let [start, end] =
                [first, first + BLOCK].map(|end| rows.partition_point(|&row| (row as usize) < end));
            for arc in start..end {
                let sum = &mut sums[(rows[arc] as usize - first) * width..][..width];
                let (state, weight) = (&states[columns[arc] as usize * width..][..width], weights[arc]);
                sum.iter_mut().zip(state).for_each(|(sum, state)| *sum += weight * state);
            }
        });
        Ok(())
    })
}
