//! What the caller of a search lends it: a seed, vectors, and an ear for progress.

use ndarray::Array2;
use nettention_graph::Graph;
use serde::{Deserialize, Serialize};

use crate::Error;

/// Hears a stage's name, its steps done and its steps in all. An error ends the search.
pub type Progress<'a> = &'a dyn Fn(&str, usize, usize) -> Result<(), Error>;

/// Where the vectors of a search come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum VectorOrigin {
    /// There are none. Only a graph with direction, kinds, types, signs or times can do without.
    Absent,
    /// They know nothing but the graph that they are asked for, and smaller ones.
    Trained,
    /// They were made before the search, and so may have seen the edges that it hides.
    ReadyMade,
}

pub struct Caller<'a> {
    pub seed: u64,
    pub origin: VectorOrigin,
    pub embed: &'a mut dyn FnMut(&Graph) -> Result<Array2<f32>, Error>,
    pub progress: Progress<'a>,
}
