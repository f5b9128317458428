//! What guesses are made from.

use ndarray::ArrayView2;
use nettention_graph::Graph;

use crate::Error;

/// The values of a numeric or date column. They replace the graph's field of the same name, whose bins have lost
/// the extremes.
#[derive(Clone, Debug, PartialEq)]
pub struct NumberColumn {
    pub(crate) name: String,
    pub(crate) values: Vec<f64>,
}

impl NumberColumn {
    /// One value for each node. A value that is not finite is blank.
    pub fn new(name: impl Into<String>, values: Vec<f64>) -> Self {
        Self { name: name.into(), values }
    }
}

/// Everything that is known of the nodes, apart from the labels.
#[derive(Clone, Copy, Debug)]
pub struct Data<'a> {
    pub(crate) graph: &'a Graph,
    pub(crate) vectors: ArrayView2<'a, f32>,
    pub(crate) numbers: &'a [NumberColumn],
}

impl<'a> Data<'a> {
    /// A graph with its attributes, and a vector for each node that was made without the labels.
    pub fn new(
        graph: &'a Graph,
        vectors: ArrayView2<'a, f32>,
        numbers: &'a [NumberColumn],
    ) -> Result<Self, Error> {
        let nodes = graph.node_count();
        Error::unless_one_a_node("vectors", vectors.nrows(), nodes)?;
        numbers
            .iter()
            .try_for_each(|column| Error::unless_one_a_node("numbers", column.values.len(), nodes))?;
        check_finite(vectors)?;
        Ok(Self { graph, vectors, numbers })
    }

    pub(crate) fn numbers_of(&self, name: &str) -> Option<&'a [f64]> {
        self.numbers.iter().find(|column| column.name == name).map(|column| &column.values[..])
    }
}

pub(crate) fn check_finite(vectors: ArrayView2<f32>) -> Result<(), Error> {
    match vectors.rows().into_iter().position(|row| row.iter().any(|value| !value.is_finite())) {
        Some(node) => Err(Error::NotFinite { what: "vector", node }),
        None => Ok(()),
    }
}
