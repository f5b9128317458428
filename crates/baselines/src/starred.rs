//! DeepWalk*, node2vec* and SDNE*: a method that reads only edges, with the attributes appended.

use ndarray::{Array2, ArrayView2, s};
use nettention_graph::Graph;
use nettention_method::{Configure, require_memory};
use nettention_projection::weighted;
use nettention_tensor::kernel::{for_each_row, normalise};
use serde::{Deserialize, Serialize};

use crate::inputs::require_attributes;
use crate::{Error, Run, Transductive};

/// A method that reads only edges, with the attributes appended.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Starred<M>(pub M);

/// Each node's vector, then its weighted attributes, both at unit length: what the starred methods return.
///
/// # Errors
/// If the graph has no attributes, or `vectors` does not have one row per node.
pub fn append_attributes(vectors: ArrayView2<f32>, graph: &Graph) -> Result<Array2<f32>, Error> {
    let ((rows, dim), nodes) = (vectors.dim(), graph.node_count());
    if rows != nodes {
        return Err(nettention_graph::Error::Rows { rows, nodes }.into());
    }
    require_room(graph, dim)?;
    let attributes = weighted(graph.attributes());
    let mut joined = Array2::zeros((nodes, dim + attributes.cols()));
    joined.slice_mut(s![.., ..dim]).assign(&vectors);
    for_each_row(&mut joined, |node, row| {
        normalise(&mut row[..dim]);
        for (column, &value) in attributes.outer_view(node).expect("one row a node").iter() {
            row[dim + column] = value;
        }
    });
    Ok(joined)
}

fn require_room(graph: &Graph, dim: usize) -> Result<(), Error> {
    require_attributes("a starred method", graph)?;
    require_memory("a starred method", &[(graph.node_count(), 2 * dim), graph.attributes().matrix().shape()])
}

impl<M: Configure> Configure for Starred<M> {
    fn check(&self) -> Result<(), Error> {
        self.0.check()
    }
}

impl<M: Transductive> Transductive for Starred<M> {
    fn learn(&self, graph: &Graph, run: &Run) -> Result<Array2<f32>, Error> {
        require_room(graph, run.dim)?;
        let mut plain_run = *run;
        plain_run.snapshot_every = None;
        let plain = self.0.learn(graph, &plain_run)?;
        let columns = graph.attributes().matrix().cols();
        run.note(&format!("the vectors have {} learned columns, then {columns} attribute columns", run.dim))?;
        append_attributes(plain.view(), graph)
    }
}
